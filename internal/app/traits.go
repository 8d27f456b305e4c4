package app

import (
	"slices"
	"sync"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/shots"
	"github.com/rind/rind/internal/studio/skill"
	"github.com/rind/rind/internal/tools/finish"
	"github.com/rind/rind/internal/tools/showui"
	"github.com/rind/rind/internal/tools/web"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/git"
	"github.com/rind/rind/internal/tools/workspace/search"
	"github.com/rind/rind/internal/tools/workspace/shell"
	"github.com/rind/rind/internal/tools/workspace/todo"
	"github.com/rind/rind/llm"
)

// ToolTraits returns a built-in tool's traits, whether or not it is on offer now.
// Any other tool has the zero traits.
func (a *App) ToolTraits(name string) agent.Traits {
	traits, _ := a.traits(name)
	return traits
}

// builtinTraits returns a look-up of every built-in tool by name. The tools are
// made at its first use, since making schemas takes time, and are never called.
func builtinTraits() func(name string) (agent.Traits, bool) {
	catalog := sync.OnceValue(func() *agent.Agent {
		p, studio := new(policy.Policy), continuity.Studio{}
		noModel := func() (llm.ImageModel, *llm.Price, error) { return nil, nil, nil }
		drawing := images.New(images.Config{Policy: p, Model: noModel})
		return agent.New(agent.Config{Tools: slices.Concat(
			files.Tools(p, nil, ""), search.Tools(p), new(shell.Shell).Tools(), git.New(p).Tools(),
			studio.Tools(), drawing.Tools(), shots.New(drawing).Tools(nil), []agent.Tool{post.Exporter{}.Tool()},
			[]agent.Tool{todo.Tool(), finish.Tool(p), studio.CreateSpace(), studio.FormatTool(), showui.Tool(""), new(skill.Set).Tool()},
			[]agent.Tool{web.Tool(p.Gate, web.Network{})},
		)})
	})
	return func(name string) (agent.Traits, bool) { return catalog().Traits(name) }
}
