package mcpclient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/llm"
)

const (
	defaultCallSeconds = 300
	maxCallSeconds     = 24 * 60 * 60
	maxName            = 64
	maxDescription     = 2000
	maxResult          = 60_000
	maxImages          = 8
)

// A remoteTool is a server's tool as models get it.
type remoteTool struct {
	agent.Tool
	server string
}

// adapt returns a server's tools in the order of their names, each name once.
func (m *Manager) adapt(l *link, listed []*mcp.Tool) []remoteTool {
	var tools []remoteTool
	for _, tool := range listed {
		schema, renamed := portableSchema(tool.InputSchema)
		description := plaintext.Head(cmp.Or(strings.TrimSpace(tool.Description), tool.Title, tool.Name), maxDescription)
		tools = append(tools, remoteTool{server: l.name, Tool: agent.Tool{
			Tool: llm.Tool{Name: toolName(l.name, tool.Name), Description: description, Schema: schema},
			Plan: func(_ context.Context, call *agent.Call) (agent.Action, error) {
				return m.plan(l, tool.Name, renamed, call.Arguments)
			},
		}})
	}
	sorting.Stable(tools, func(a, b remoteTool) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(tools, func(a, b remoteTool) bool { return a.Name == b.Name })
}

// toolName is mcp__SERVER__TOOL. A name that had to change, or that another
// pair could also spell, ends in a hash of the real ones.
func toolName(server, tool string) string {
	name := "mcp__" + server + "__" + tool
	if len(name) <= maxName && portable(name) == name && !strings.Contains(server+"_", "__") {
		return name
	}
	return hashed(name, server+"\x00"+tool)
}

func hashed(name, identity string) string {
	name = portable(name)
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%s_%x", name[:min(len(name), maxName-9)], sum[:4])
}

func portable(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
}

// plan ignores a server's hint that a tool only reads: consent can't rest on
// the word of what it guards against.
func (m *Manager) plan(l *link, tool string, renamed map[string]string, raw json.RawMessage) (agent.Action, error) {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return agent.Action{}, errors.New("invalid arguments: send a JSON object")
	}
	arguments := map[string]json.RawMessage{}
	for name, value := range given {
		arguments[cmp.Or(renamed[name], name)] = value
	}
	return agent.Action{
		Effect:  policy.External,
		Summary: plaintext.Line(fmt.Sprintf("Call %s on the MCP server %s", tool, l.name), 200),
		Command: tool + " " + compact(arguments),
		Do:      func(ctx context.Context) (agent.Result, error) { return m.call(ctx, l, tool, arguments) },
	}, nil
}

func (m *Manager) call(ctx context.Context, l *link, tool string, arguments map[string]json.RawMessage) (agent.Result, error) {
	limit := time.Duration(cmp.Or(l.server.TimeoutSeconds, defaultCallSeconds) * float64(time.Second))
	session, err := m.session(ctx, l)
	if err == nil {
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		var answer *mcp.CallToolResult
		answer, err = session.CallTool(limited, &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err == nil {
			return convert(answer, l.name+" "+tool), nil
		}
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // the address may hold a key
	}
	switch {
	case ctx.Err() != nil:
		return agent.Result{}, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return agent.Result{}, fmt.Errorf("the MCP server %s gave no answer in %s (its timeout_seconds); "+
			"the call may have had its effect all the same", l.name, limit)
	}
	return agent.Result{}, fmt.Errorf("the MCP server %s: %w", l.name, err)
}

func convert(answer *mcp.CallToolResult, source string) agent.Result {
	result := agent.Result{IsError: answer.IsError}
	var parts []string
	attach := func(data []byte) {
		if len(result.Images) == maxImages {
			parts = append(parts, fmt.Sprintf("[an image was left out: a result holds at most %d]", maxImages))
		} else if preview, err := picture.Preview(data, source); err != nil {
			parts = append(parts, fmt.Sprintf("[an image was left out: %v]", err))
		} else {
			result.Images = append(result.Images, preview)
			parts = append(parts, "[image]")
		}
	}
	hasText := false
	for _, content := range answer.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			parts, hasText = append(parts, c.Text), true
		case *mcp.ImageContent:
			attach(c.Data)
		case *mcp.ResourceLink:
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("[%s](%s) %s", c.Name, c.URI, c.Description)))
		case *mcp.EmbeddedResource:
			switch r := c.Resource; {
			case r == nil:
			case strings.HasPrefix(r.MIMEType, "image/") && r.Blob != nil:
				attach(r.Blob)
			case utf8.Valid(r.Blob):
				parts = append(parts, r.URI+":\n"+r.Text+string(r.Blob))
			default:
				format := cmp.Or(r.MIMEType, "binary data")
				parts = append(parts, fmt.Sprintf("[%s was left out: %d bytes of %s]", r.URI, len(r.Blob), format))
			}
		default:
			parts = append(parts, "[content that is neither text nor an image was left out]")
		}
	}
	// A server that sends text beside structured content says the same in both.
	if answer.StructuredContent != nil && !hasText {
		parts = append(parts, compact(answer.StructuredContent))
	}
	text := strings.Join(parts, "\n")
	result.Content = cmp.Or(plaintext.Head(text, maxResult), "(no output)")
	if len(text) > maxResult {
		result.Content += fmt.Sprintf("\n[%d more bytes were left out; ask for less at a time]", len(text)-maxResult)
	}
	result.Summary = plaintext.Line(result.Content, 100)
	return result
}

// compact encodes a value that came from JSON, as people would write it.
func compact[T any](value T) string {
	line, _ := humanjson.Line(value) // what was decoded always encodes
	return strings.TrimSpace(string(line))
}
