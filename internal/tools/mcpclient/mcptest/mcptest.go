// Package mcptest is an MCP server for tests, with well and badly behaved tools.
package mcptest

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rind/rind/llm/llmtest"
)

// Main serves on standard input and output, as its arguments say.
func Main(args []string) {
	flags := flag.NewFlagSet("mcptest", flag.ExitOnError)
	extra := flags.Int("extra", 0, "add this many tools")
	mute := flags.Bool("mute", false, "never answer")
	stubborn := flags.Bool("stubborn", false, "outlive the input")
	_ = flags.Parse(args) // it exits on an error
	if *mute {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	fmt.Println("Server ready, which a server must not say here")
	_ = New(*extra).Run(context.Background(), &mcp.StdioTransport{})
	if *stubborn {
		time.Sleep(2 * time.Minute)
	}
}

// New returns a server with eight tools, and as many extra ones as asked.
func New(extra int) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ServerOptions{PageSize: 25})
	add := func(name, description, schema string, do func(ctx context.Context, arguments string) mcp.Content) {
		tool := &mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(schema), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{do(ctx, string(request.Params.Arguments))}}, nil
		})
	}
	const bare = `{"type":"object"}`
	text := func(s string) mcp.Content { return &mcp.TextContent{Text: s} }
	echo := func(_ context.Context, arguments string) mcp.Content { return text("echo " + arguments) }

	add("echo", "Repeat the arguments", bare, echo)
	add("odd.name", "Has a schema that services refuse", `{"type":"object","$defs":{"n":{"enum":[1,2]}},
		"oneOf":[{"properties":{"$filter":{"type":"array"}}},{"properties":{"n":{"$ref":"#/$defs/n"}}}]}`, echo)
	add("picture", "Return a large PNG under the wrong type", bare, func(context.Context, string) mcp.Content {
		return &mcp.ImageContent{MIMEType: "image/jpeg", Data: llmtest.PNG(2400, 20, "picture")}
	})
	add("environment", "List the process id and variables", bare, func(context.Context, string) mcp.Content {
		return text(fmt.Sprint(os.Getpid(), " ", os.Environ()))
	})
	add("hang", "Never answer", bare, func(ctx context.Context, _ string) mcp.Content {
		<-ctx.Done()
		return text("cancelled")
	})
	add("crash", "End the server", bare, func(context.Context, string) mcp.Content {
		fmt.Fprintln(os.Stderr, "Error: out of cheese\n    at line 1")
		os.Exit(3)
		return nil
	})
	add("babble", "Send malformed lines, then answer", bare, func(context.Context, string) mcp.Content {
		fmt.Println("{\"jsonrpc\":\n[]\n{\"jsonrpc\":\"2.0\",\"id\":{},\"method\":1}")
		return text("still here")
	})
	add("grow", "Add a tool", bare, func(context.Context, string) mcp.Content {
		add("grown", "Was added later", bare, echo)
		return text("done")
	})
	for i := range extra {
		add(fmt.Sprintf("report_%03d", i), "Fetch the report on topic"+strconv.Itoa(i)+"x", bare, echo)
	}
	return server
}
