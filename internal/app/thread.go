package app

import (
	"context"
	"slices"
	"sync"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/slash"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/compose"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
)

// A thread wires one conversation to the project's models and tools.
type thread struct {
	app          *App
	conversation *conversation.Conversation
	space        *compose.SpaceChoice

	mu      sync.Mutex
	toolbox *toolbox
}

func (a *App) equip(c *conversation.Conversation) rind.Handler {
	return a.newThread(c).handle
}

func (a *App) newThread(c *conversation.Conversation) *thread {
	choice := &compose.SpaceChoice{Conversation: c, Spaces: a.spaces(), Start: a.options.Space, Temporary: a.options.TemporarySpace}
	return &thread{app: a, conversation: c, space: choice}
}

func (t *thread) handle(run *rind.Run, in rind.Event) error {
	defer t.app.git.Expire()
	if in.Type == control.TypeUserShell {
		return t.runUserShell(run, in)
	}
	if in.Type == rind.TypeUserCommand {
		return t.commands().Handle(run, in)
	}
	a, err := t.agent(run)
	if err != nil {
		return err
	}
	if err := a.Handle(run, in); err != nil || t.app.policy.Mode() != policy.Plan || t.app.options.ReadOnly {
		return err
	}
	if t.app.options.Unattended {
		advice := `To carry the plan out: rind -p "Carry out the plan" --mode workspace --resume ` + t.conversation.ID()
		return run.Emit(rind.Notice{Message: advice}.Event())
	}
	return run.Emit(slash.PlanOffer())
}

func (t *thread) commands() slash.Commands {
	a, box := t.app, t.tools()
	return slash.Commands{
		Conversation: t.conversation, Conversations: a.conversations, Settings: a.settings, Policy: a.policy, Index: a.index,
		Space: t.space, Skills: box.skills, Agent: t.agent,
		Prefix: func() (string, []agent.Tool) {
			history := t.conversation.History().Messages()
			return box.system(), slices.Concat(box.base, box.optional(history), a.mcp.Tools(history))
		},
	}
}

// agent puts the conversation's agent together from the settings in force.
func (t *thread) agent(run *rind.Run) (*agent.Agent, error) {
	a, c, box := t.app, t.conversation, t.tools()
	s := box.setup
	ref := s.Project.TextModel()
	model, err := s.Text(ref)
	if err != nil {
		return nil, err
	}
	c.Session().SetModel(ref.Provider, ref.Model)
	composer := compose.Composer{
		Conversation: c, Policy: a.policy, Index: a.index, MapFiles: s.Project.Get(project.MaxContextFiles).Int(),
		Studio: a.studio, Space: t.space, Skills: box.skills, Repository: a.repository,
		MaxText: a.options.MaxAttachedText,
	}
	config := t.config()
	config.Model = c.Session().Traced(model)
	config.System = box.system()
	config.Tools = c.Watch(box.base)
	config.Compose = composer.Compose
	config.Remember = composer.Remember
	if a.options.Output != nil {
		config.CheckAnswer = a.options.Output.Fit
	}
	config.Workers = t.workers()
	config.MoreTools = func(ctx context.Context, history []llm.Message) []agent.Tool {
		a.mcp.Wait(ctx)
		c.TellWarnings(run)
		box.sight.NextStep()
		return c.Watch(slices.Concat(box.optional(history), a.mcp.Tools(history)))
	}
	return agent.New(config), nil
}

func (t *thread) workers() []agent.Worker {
	s := t.tools().setup
	var list []agent.Worker
	for _, d := range s.Workers {
		worker := agent.Worker{Name: d.Name, Description: d.Description, System: d.Prompt, Picks: t.tools().picksFor(d)}
		worker.MaxSteps = d.MaxSteps
		if d.Model != "" {
			model, err := s.Text(s.Project.ParseModel(d.Model))
			if err != nil {
				t.conversation.Warn("The worker " + d.Name + " is left out: " + err.Error())
				continue
			}
			worker.Model = model
		}
		list = append(list, worker)
	}
	return list
}

// config is the part of an agent that needs no model.
func (t *thread) config() agent.Config {
	a := t.app
	return agent.Config{
		Conversation: t.conversation.History(), Gate: a.policy.Gate, Redact: a.policy.Redact, Budget: a.budget,
		Unattended: a.options.Unattended, MaxSteps: a.options.MaxSteps, Facts: a.settings.Current().Facts,
	}
}
