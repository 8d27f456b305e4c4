// Package app wires a project's agent together: its models, tools, policy and
// conversations, behind the one event stream that every front end reads.
package app

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/setup"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/base/shape"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/foreign"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/tools/hooks"
	"github.com/rind/rind/internal/tools/mcpclient"
	"github.com/rind/rind/internal/tools/workspace/git"
	"github.com/rind/rind/internal/tools/workspace/index"
)

// Options are what a front end and its flags decide.
type Options struct {
	Version string
	// Allow adds allow rules to the project's.
	Allow []string
	// Skill is picked for each thread's first message.
	Skill string
	// Space is the id or name of the space that each thread starts in, or "none".
	Space string
	// TemporarySpace keeps a thread's choice of space from lasting beyond it.
	TemporarySpace bool
	// Budget is in US dollars, for all threads together. Zero is no limit.
	Budget   float64
	MaxSteps int
	// BaseURL and ImageBaseURL replace the address of the providers in force at the start.
	BaseURL, ImageBaseURL   string
	ImageSize, ModelProfile string
	// SpeechModel replaces the setting speech_model.
	SpeechModel string
	// AppendSystem ends the system prompt.
	AppendSystem string
	// Output, if set, is the shape that each answer must have.
	Output *shape.Schema
	// MaxAttachedText, if set, is the longest text to take by content, in bytes.
	MaxAttachedText int
	// Unattended refuses calls that need consent.
	Unattended bool
	// ReadOnly offers only tools that change nothing.
	ReadOnly bool
	// ShowUI offers show_ui, for a front end that draws ui events.
	ShowUI bool
	// Servers are added to the project's MCP servers.
	Servers mcpclient.Servers
	// NoServers starts none at all.
	NoServers bool
	// Warn gets the notices of calls that no model makes, which have no reader.
	Warn func(message string)
	// Progress likewise gets what such calls write while they run.
	Progress func(text string)
	// Demo, if set, stands in for every model, and the status says so.
	Demo *setup.Script
}

// An App is a project's agent. It implements control.Agent.
type App struct {
	options Options
	// project is as it was at the start; settings has what commands have changed since.
	project       *project.Project
	settings      *setup.Settings
	policy        *policy.Policy
	traits        func(tool string) (agent.Traits, bool)
	hooks         hooks.Config
	budget        *agent.Budget
	checkpoints   *checkpoint.Store
	conversations *conversation.Set
	studio        continuity.Studio
	index         *index.Index
	mcp           *mcpclient.Manager
	git           *git.Line
	repository    *git.Probe
	changed       chan struct{}

	mu sync.Mutex
	// direct is the thread of calls that no model makes.
	direct *thread
	// problems are what is wrong with the project's set-up.
	problems []string
}

// Open builds the agent. It waits for nothing: indexing and MCP servers start
// in the background. A missing model is no error here; see [App.Ready].
func Open(p *project.Project, options Options) (*App, error) {
	a := &App{options: options, project: p, studio: continuity.New(p.Root, p.ContentDir(), p.Info.ID), changed: make(chan struct{}, 1)}
	a.studio.PacketBytes = p.Get(project.PacketBytes).Int()
	a.studio.Sessions = Sessions(p).Dir
	if err := a.openSpace(); err != nil {
		return nil, err
	}
	if err := a.openPolicy(); err != nil {
		return nil, err
	}
	var err error
	if a.hooks, err = hooks.Parse(p.Hooks()); err != nil {
		return nil, fmt.Errorf("%s: %w", p.FilePath(), err)
	}
	if options.Budget > 0 {
		a.budget = agent.NewBudget(options.Budget)
	}
	a.repository = git.New(a.policy).StartProbe()
	a.index = index.New(index.Config{Policy: a.policy, StateDir: p.StateDir(), Watch: p.Get(project.Watch).On(), Changed: a.signal})
	a.index.Start()
	a.git = git.NewLine(git.New(a.policy).Summary, a.signal)
	a.settings = setup.New(p, a.policy, setup.Overrides{
		SpeechModel: options.SpeechModel,
		BaseURL:     options.BaseURL, ImageBaseURL: options.ImageBaseURL, NoDrawing: options.ReadOnly, Demo: options.Demo,
	})
	config := ConversationConfig(p, a.policy)
	config.Skill = options.Skill
	config.Equip = a.equip
	config.Intercept = a.intercept
	config.JobEnded = a.signal
	config.Hooks = a.hooksFor
	config.ProjectWarnings = a.warnings
	a.checkpoints = config.Checkpoints
	a.conversations = conversation.NewSet(config)
	a.startServers()
	return a, nil
}

func (a *App) openPolicy() error {
	config, ignored, err := policyConfig(a.project, a.options.Allow)
	if err != nil {
		return err
	}
	ignored = slices.Concat(a.project.Ignored, ignored)
	if len(ignored) > 0 {
		a.problems = append(a.problems, project.IgnoredNotice(ignored))
	}
	a.problems = append(a.problems, a.project.UnknownSettings()...)
	a.problems = append(a.problems, places.Warnings(foreign.Restrict(&config))...)
	a.traits = config.Traits
	config.ReadOnly = a.options.ReadOnly
	config.Judge = func(ctx context.Context, call *agent.Call, system, prompt string) (string, error) {
		return a.settings.Current().Judge(ctx, call, system, prompt)
	}
	a.policy, err = policy.New(config)
	return err
}

func (a *App) startServers() {
	servers := mcpclient.Servers{}
	if !a.options.ReadOnly && !a.options.NoServers {
		configured, err := mcpclient.Configured(a.project)
		if err != nil {
			a.problems = append(a.problems, err.Error())
		}
		maps.Copy(servers, configured)
		maps.Copy(servers, a.options.Servers)
	}
	a.mcp = mcpclient.Start(servers, mcpclient.Options{
		Dir: a.project.Root, Env: a.policy.Environ(), Version: a.options.Version, Redact: a.policy.Redact,
	})
}

func (a *App) hooksFor(e rind.Event) rind.Interceptor {
	if !a.hooks.Covers(e) {
		return nil
	}
	return a.hooks.Interceptor(a.project.Root, a.policy.Environ())
}

// warnings returns all that has been found wrong with the project's set-up.
func (a *App) warnings() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.problems = append(a.problems, a.mcp.Warnings()...)
	return slices.Concat(a.problems, a.settings.Current().Problems)
}

// Sessions returns the store of a project's sessions.
func Sessions(p *project.Project) session.Store {
	return session.Store{Dir: filepath.Join(p.DataDir(), "sessions"), State: p.StateDir(), Root: p.Root, ProjectID: p.Info.ID}
}

// ConversationConfig says where a project's conversations are. It is enough for a command that runs no agent.
func ConversationConfig(p *project.Project, guard *policy.Policy) conversation.Config {
	return conversation.Config{
		Sessions: Sessions(p), Checkpoints: checkpoint.Open(guard, p.StateDir()), Policy: guard,
		Prepare: p.KeepPrivate, DropGrants: p.Dir != "" && !p.Trusted,
	}
}

// Ready says why a message can't be answered yet, such as a missing key.
func (a *App) Ready() error {
	s := a.settings.Current()
	_, err := s.Text(s.Project.TextModel())
	return err
}

// Policy returns the policy that the agent's calls pass.
func (a *App) Policy() *policy.Policy { return a.policy }

// Conversations returns the project's conversations.
func (a *App) Conversations() *conversation.Set { return a.conversations }

// CycleMode moves to the next mode for later calls, without saving it.
func (a *App) CycleMode() error { return a.policy.SetMode(a.policy.Mode().Next()) }

// Run is [conversation.Set.Run].
func (a *App) Run(ctx context.Context, input rind.Event, options ...rind.RunOption) iter.Seq2[rind.Event, error] {
	return a.conversations.Run(ctx, input, options...)
}

// Resume is [conversation.Set.Resume].
func (a *App) Resume(id string, soon bool) (string, error) { return a.conversations.Resume(id, soon) }

// Replay is [conversation.Set.Replay].
func (a *App) Replay(thread string) ([]rind.Event, error) { return a.conversations.Replay(thread) }

// Admit says why a thread would refuse an input, so that a server need start no run for it.
func (a *App) Admit(thread string, input rind.Event) error {
	return a.conversations.Admit(thread, input)
}

// Close ends background jobs, servers and indexing. Runs must have ended.
func (a *App) Close() error {
	a.conversations.Close()
	a.mcp.Close()
	a.index.Close()
	a.repository.Close()
	a.checkpoints.Close()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.direct == nil {
		return nil
	}
	a.direct.conversation.Close()
	return a.direct.conversation.Session().Finish(true, "", nil)
}
