package app

import (
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/setup"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/batch"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/shots"
	"github.com/rind/rind/internal/studio/skill"
	"github.com/rind/rind/internal/tools/finish"
	"github.com/rind/rind/internal/tools/ondemand"
	"github.com/rind/rind/internal/tools/showui"
	"github.com/rind/rind/internal/tools/web"
	"github.com/rind/rind/internal/tools/workers"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/git"
	"github.com/rind/rind/internal/tools/workspace/search"
	"github.com/rind/rind/internal/tools/workspace/todo"
	"github.com/rind/rind/llm"
)

// A toolbox is a thread's tools and system prompt under one setup.
type toolbox struct {
	app    *App
	setup  *setup.Setup
	skills *skill.Set
	base   []agent.Tool
	sight  *shots.Sight

	// The rest is built when first needed: making schemas takes time.
	studio    func() []agent.Tool
	skillTool func() agent.Tool
	system    func() string
	ownSkills bool
	// open is set once the studio's tools are on offer; they then stay.
	open atomic.Bool
}

func (t *thread) tools() *toolbox {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.app.settings.Current(); t.toolbox == nil || t.toolbox.setup != s {
		t.toolbox = t.newToolbox(s)
	}
	return t.toolbox
}

func (t *thread) newToolbox(s *setup.Setup) *toolbox {
	a := t.app
	box := &toolbox{app: a, setup: s, skills: &skill.Set{
		Project: s.Project, Profile: a.options.ModelProfile, Environ: a.policy.Environ,
		ImageModel: func() string { return s.Project.ImageModel().String() },
	}}
	c := t.conversation
	box.sight = &shots.Sight{Dir: filepath.Join(c.Dir(), "storyboards")}
	if len(c.Turns()) == 0 {
		box.sight.Since = time.Now()
	}
	base := slices.Concat(
		files.Tools(a.policy, a.checkpoints.Writer(c.TurnID), c.Dir()), search.Tools(a.policy), c.Shell().Tools(),
		git.New(a.policy).SavingIn(c.Dir()).Tools(),
		[]agent.Tool{todo.Tool(), finish.Tool(a.policy), a.studio.CreateSpace()},
	)
	if a.options.ShowUI {
		base = append(base, showui.Tool(s.Project.Root))
	}
	box.base = a.permitted(base)
	// A fetch changes nothing, so a read-only agent has it too, if it can ask for the host.
	if !a.options.ReadOnly || !a.options.Unattended {
		box.base = append(box.base, web.Tool(a.policy.Gate, web.Network{}))
	}
	box.skillTool = sync.OnceValue(box.skills.Tool)
	box.studio = sync.OnceValue(func() []agent.Tool {
		drawing := images.New(t.imageConfig(box))
		export := t.posts(box).Tool()
		studio := t.studio()
		studio.Voices = t.voices(box)
		return a.permitted(batch.Steer(slices.Concat(
			studio.Tools(), []agent.Tool{studio.FormatTool(), box.skillTool()},
			drawing.Tools(), shots.New(drawing).Tools(box.sight), []agent.Tool{export},
		)))
	})
	skills := box.skills.Own() // `rind skill list` reports broken ones
	box.ownSkills = a.options.Skill != "" || len(skills) > 0
	for _, dir := range box.skills.Readable(skills) {
		a.policy.Attach(dir)
	}
	box.system = sync.OnceValue(box.systemPrompt)
	return box
}

func (box *toolbox) studioOpen() bool {
	if !box.open.Load() && (box.setup.CanDraw() || box.app.studio.HasContent()) {
		box.open.Store(true)
	}
	return box.open.Load()
}

// optional returns the tools that only some projects get, as they stand after a history.
func (box *toolbox) optional(history []llm.Message) []agent.Tool {
	open := box.open.Load()
	if !box.onlyLooked(history) {
		open = box.studioOpen()
	}
	switch {
	case open && box.app.options.ReadOnly:
		return box.studio() // these are few
	case open:
		return ondemand.Offer(box.studio(), history)
	case box.ownSkills:
		return []agent.Tool{box.skillTool()}
	}
	return nil
}

// onlyLooked reports whether a history ends in a step that can't have added to the studio, which saves each step a look at its folders.
func (box *toolbox) onlyLooked(history []llm.Message) bool {
	writes := func(call llm.ToolCall) bool {
		return !slices.ContainsFunc(box.base, func(tool agent.Tool) bool { return tool.Name == call.Name && tool.Traits.OnlyLooks() })
	}
	for _, message := range slices.Backward(history) {
		if message.Role != llm.RoleTool {
			return len(message.ToolCalls) > 0 && !slices.ContainsFunc(message.ToolCalls, writes)
		}
	}
	return false
}

// permitted leaves out of a read-only agent the tools that exist to change things.
func (a *App) permitted(tools []agent.Tool) []agent.Tool {
	if !a.options.ReadOnly {
		return tools
	}
	return slices.DeleteFunc(tools, func(tool agent.Tool) bool { return !tool.Traits.OnlyLooks() && !tool.Traits.EndsTurn })
}

func (t *thread) posts(box *toolbox) post.Exporter {
	p := box.setup.Project
	return post.Exporter{Home: shelf.Home{Root: p.Root, Dir: p.ContentDir()}, Guard: t.app.policy, Voices: t.voices(box)}
}

func (t *thread) imageConfig(box *toolbox) images.Config {
	s := box.setup
	config := images.Config{
		Policy: t.app.policy, Dir: s.Project.ContentDir(), Size: t.app.options.ImageSize,
		ImageSkill: box.skills.ForImage, TextSkill: box.skills.ForText,
		Space:  t.space.ID,
		Writer: func() string { return s.Project.TextModel().String() },
		Session: func() (id, dir string) {
			id, dir, _ = t.conversation.Session().Folder() // a folder that can't be made fails the first write into it
			return id, dir
		},
	}
	if s.CanDraw() {
		config.Model = s.Image
	}
	if s.Project.Get(project.ImageReview).On() {
		config.Reviewer = s.Vision
	}
	return config
}

// picksFor gives a worker its own tools, and the loader if one of those needs it.
func (box *toolbox) picksFor(worker workers.Definition) func(agent.Tool) bool {
	return func(tool agent.Tool) bool {
		if tool.Name != ondemand.LoaderName {
			return worker.Uses(tool)
		}
		return slices.ContainsFunc(box.studio(), func(rare agent.Tool) bool { return ondemand.Marked(rare) && worker.Uses(rare) })
	}
}
