// Package mcpserve offers a project's studio to other agents, over MCP.
package mcpserve

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/rpcline"
)

const instructions = "These tools hold a creative project's cast, references and canon. " +
	"Look up what exists, and read a space's context packet, before you write or draw for it."

// A Config says what to serve.
type Config struct {
	Version string
	Tools   []agent.Tool
	// Call runs one of the tools under the project's policy, with no one to
	// ask. It may be called concurrently. Its error is the tool's result.
	Call func(ctx context.Context, name string, arguments json.RawMessage) (agent.Result, error)
}

// Serve talks to one client until its input or ctx ends. It writes nothing but
// the protocol to out.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "rind", Version: config.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range config.Tools {
		described := &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema}
		server.AddTool(described, func(call context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)() // the SDK waits for calls before it stops
			arguments := request.Params.Arguments
			if len(arguments) == 0 || slices.Equal(arguments, []byte("null")) {
				arguments = json.RawMessage("{}")
			}
			return answer(config.Call(call, tool.Name, arguments)), nil
		})
	}
	conn := rpcline.New(in, out)
	return server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(conn), Writer: conn})
}

func answer(result agent.Result, err error) *mcp.CallToolResult {
	if err != nil {
		result = agent.Result{Content: err.Error(), IsError: true}
	}
	content := []mcp.Content{&mcp.TextContent{Text: result.Content}}
	for _, image := range result.Images {
		content = append(content, &mcp.ImageContent{Data: image.Data, MIMEType: image.MIME})
	}
	return &mcp.CallToolResult{Content: content, IsError: result.IsError}
}
