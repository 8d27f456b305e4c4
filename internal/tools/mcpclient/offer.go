package mcpclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/llm"
)

const (
	// With rind's own tools, these two stay under the 128 that services take.
	maxDirect = 40
	maxLoaded = 30
	// maxFound is how many tools one search loads.
	maxFound = 5

	loaderName = "load_mcp_tools"
	// loadedMark starts the first line of the loader's result.
	loadedMark = "Loaded:"
)

// Tools returns what to offer a conversation, in a stable order: at most 40
// tools and, if there are more, one that loads the others, with those that
// history shows it has loaded. History is the only record of that, so it holds
// for one conversation and across restarts.
func (m *Manager) Tools(history []llm.Message) []agent.Tool {
	var lists [][]remoteTool
	m.mu.Lock()
	for _, l := range m.links {
		lists = append(lists, l.tools)
	}
	m.mu.Unlock()
	// Small servers first, so that a huge one doesn't crowd them out.
	sorting.Stable(lists, func(a, b []remoteTool) int { return len(a) - len(b) })
	all := slices.Concat(lists...)

	var tools []agent.Tool
	for _, tool := range all[:min(len(all), maxDirect)] {
		tools = append(tools, tool.Tool)
	}
	if len(all) <= maxDirect {
		return tools
	}
	rest, loaded := all[maxDirect:], loadedIn(history)
	tools = append(tools, loader(rest))
	for _, tool := range rest {
		if slices.Contains(loaded, tool.Name) {
			tools = append(tools, tool.Tool)
		}
	}
	return tools
}

// loadedIn returns the names that the loader has most lately answered with.
func loadedIn(history []llm.Message) []string {
	var names []string
	var calls []llm.ToolCall
	for _, message := range history {
		if message.Role == llm.RoleAssistant {
			calls = message.ToolCalls
		}
		list, ok := strings.CutPrefix(message.Content, loadedMark)
		if !ok || !slices.ContainsFunc(calls, func(c llm.ToolCall) bool { return c.ID == message.ToolCallID && c.Name == loaderName }) {
			continue
		}
		list, _, _ = strings.Cut(list, "\n")
		for name := range strings.FieldsSeq(list) {
			names = append(slices.DeleteFunc(names, func(n string) bool { return n == name }), name)
		}
	}
	return names[max(0, len(names)-maxLoaded):]
}

func loader(rest []remoteTool) agent.Tool {
	var servers []string
	for _, tool := range rest {
		servers = append(servers, tool.server)
	}
	description := fmt.Sprintf("Find and load more MCP tools. %d are not in your list, from: %s. "+
		"Those found can be called from your next step.",
		len(rest), plaintext.Line(strings.Join(slices.Compact(servers), ", "), 400))
	type arguments struct {
		Query string `json:"query" jsonschema:"words for what you need, or exact tool names"`
	}
	return agent.NewTool(loaderName, description, func(_ context.Context, _ *agent.Call, args arguments) (agent.Result, error) {
		found := search(rest, args.Query)
		if len(found) == 0 {
			return agent.Result{}, fmt.Errorf("no tool matches %q; try other words, or names such as: %s", args.Query, names(rest, 100))
		}
		loaded := found[:min(len(found), maxFound)]
		content := loadedMark + " " + names(loaded, maxFound)
		if others := found[len(loaded):]; len(others) > 0 {
			content += "\nAlso matching, to load by name: " + names(others, 30)
		}
		return agent.Result{Content: content, Summary: loadedMark + " " + names(loaded, maxFound)}, nil
	}).With(agent.Traits{Writes: agent.WritesNothing})
}

func names(tools []remoteTool, limit int) string {
	var list []string
	for _, tool := range tools[:min(len(tools), limit)] {
		list = append(list, tool.Name)
	}
	return strings.Join(list, " ")
}

// search returns the tools that the query names, or else those that have its
// words, best first. A word counts for more in a name, and the fewer tools have it.
func search(tools []remoteTool, query string) []remoteTool {
	given := strings.Fields(strings.ReplaceAll(query, ",", " "))
	named := slices.DeleteFunc(slices.Clone(tools), func(t remoteTool) bool { return !slices.Contains(given, t.Name) })
	if len(named) > 0 {
		return named
	}
	scores := map[string]float64{}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(plaintext.Head(query, 500)), isSeparator)
	for _, word := range words {
		hits := map[string]float64{}
		for _, tool := range tools {
			if strings.Contains(strings.ToLower(strings.TrimPrefix(tool.Name, "mcp__")), word) {
				hits[tool.Name] = 3
			} else if strings.Contains(strings.ToLower(tool.Description), word) {
				hits[tool.Name] = 1
			}
		}
		for name, weight := range hits {
			scores[name] += weight / float64(len(hits))
		}
	}
	found := slices.DeleteFunc(slices.Clone(tools), func(t remoteTool) bool { return scores[t.Name] == 0 })
	sorting.Stable(found, func(a, b remoteTool) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	return found
}
