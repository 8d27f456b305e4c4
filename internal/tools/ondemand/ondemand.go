// Package ondemand keeps tools that are seldom needed out of a request until a
// conversation asks for them.
package ondemand

import (
	"context"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

// Tag is among the tags of a tool that is seldom needed.
const Tag = "on-demand"

// LoaderName names the tool that loads them.
const LoaderName = "load_tools"

// Mark returns the tool, tagged as seldom needed.
func Mark(tool agent.Tool) agent.Tool {
	tool.Traits.Tags = append(slices.Clone(tool.Traits.Tags), Tag)
	return tool
}

// Marked reports whether a tool is seldom needed.
func Marked(tool agent.Tool) bool { return slices.Contains(tool.Traits.Tags, Tag) }

// Offer returns the tools to offer after a history. The marked ones join once the
// loader or any of them has been called, all together, since each change of the
// list costs the prompt cache. History is the only record of that, so it holds across restarts.
func Offer(tools []agent.Tool, history []llm.Message) []agent.Tool {
	var common, rare []agent.Tool
	var names []string
	for _, tool := range tools {
		if Marked(tool) {
			rare = append(rare, tool)
			names = append(names, tool.Name)
		} else {
			common = append(common, tool)
		}
	}
	if len(rare) == 0 {
		return common
	}
	common = append(common, loader(strings.Join(names, ", ")))
	wanted := func(call llm.ToolCall) bool { return call.Name == LoaderName || slices.Contains(names, call.Name) }
	if slices.ContainsFunc(history, func(m llm.Message) bool { return slices.ContainsFunc(m.ToolCalls, wanted) }) {
		return append(common, rare...)
	}
	return common
}

func loader(names string) agent.Tool {
	load := func(context.Context, *agent.Call) (agent.Action, error) {
		return agent.Action{Do: func(context.Context) (agent.Result, error) {
			return agent.Result{Content: "These can be called now: " + names, Summary: "Loaded more tools"}, nil
		}}, nil
	}
	return agent.Tool{
		Tool: llm.Tool{Name: LoaderName, Description: "Load these tools: " + names, Schema: []byte(`{"type":"object","properties":{}}`)},
		Plan: load, Traits: agent.Traits{Writes: agent.WritesNothing},
	}
}
