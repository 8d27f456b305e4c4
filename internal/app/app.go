// Package app builds the agent for a project: its models, tools, policy and
// sessions, behind the one event stream that every front end reads.
package app

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/tools/hooks"
	"github.com/rind/rind/internal/tools/mcpclient"
	"github.com/rind/rind/internal/tools/workspace/index"
	"github.com/rind/rind/llm"
)

// Options are what a front end and its flags decide.
type Options struct {
	Version string
	// Allow adds allow rules to the project's.
	Allow []string
	// Skill is picked for each thread's first message.
	Skill string
	// Budget is in US dollars, for all threads together. Zero is no limit.
	Budget   float64
	MaxSteps int
	// BaseURL and ImageBaseURL replace the address of the providers in force at the start.
	BaseURL, ImageBaseURL   string
	ImageSize, ModelProfile string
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
	// Warn gets the warnings of calls that no model makes, which have no reader.
	Warn func(message string)
	// Demo, if set, stands in for every model, and the status says so.
	Demo *Script
}

// A Script is the demo's models.
type Script struct {
	Text  llm.Model
	Image llm.ImageModel
}

// An App is a project's agent. It implements control.Agent.
type App struct {
	options  Options
	runtime  *rind.App
	policy   *policy.Policy
	traits   func(tool string) (agent.Traits, bool)
	budget   *agent.Budget
	sessions session.Store
	studio   continuity.Studio
	index    *index.Index
	mcp      *mcpclient.Manager
	git      gitStatus
	changed  chan struct{}
	// setup is replaced whole when a command changes a setting.
	setup atomic.Pointer[setup]
	// first is the project as it was at the start.
	first *project.Project

	mu      sync.Mutex
	threads map[string]*thread
	direct  *thread
	// warnings wait for the next run.
	warnings []string
}

// Open builds the agent. It waits for nothing: indexing and MCP servers start
// in the background. A missing model is no error here; see [App.Ready].
func Open(p *project.Project, options Options) (*App, error) {
	a := &App{
		options: options, first: p, sessions: Sessions(p), studio: continuity.New(p.Root, p.ContentDir(), p.Info.ID),
		changed: make(chan struct{}, 1), threads: map[string]*thread{},
	}
	a.studio.PacketBytes = p.Get(project.PacketBytes).Int()
	config, ignored, err := policyConfig(p, options.Allow)
	if err != nil {
		return nil, err
	}
	a.traits = config.Traits
	config.ReadOnly, config.Judge = options.ReadOnly, a.judge
	if a.policy, err = policy.New(config); err != nil {
		return nil, err
	}
	if ignored = append(slices.Clone(p.Ignored), ignored...); len(ignored) > 0 {
		a.warn(project.IgnoredNotice(ignored))
	}
	a.runtime = rind.New().Intercept(a.redactErrors)
	for _, eventType := range []string{rind.TypeUserText, rind.TypeUIAction, rind.TypeApprovalResponse, rind.TypeUserCommand} {
		a.runtime.On(eventType, a.handle)
	}
	a.runtime.On(typeDirectCall, a.handleDirectCall)
	hookConfig, err := hooks.Parse(p.Hooks())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.FilePath(), err)
	}
	if len(hookConfig) > 0 {
		a.runtime.Intercept(hookConfig.Interceptor(p.Root, a.policy.Environ()))
	}
	if options.Budget > 0 {
		a.budget = agent.NewBudget(options.Budget)
	}
	a.index = index.New(index.Config{Policy: a.policy, StateDir: p.StateDir(), Watch: p.Get(project.Watch).On(), Changed: a.signal})
	a.index.Start()
	a.setup.Store(a.newSetup(p))
	a.startServers(p)
	return a, nil
}

func (a *App) startServers(p *project.Project) {
	servers := mcpclient.Servers{}
	if !a.options.ReadOnly && !a.options.NoServers {
		configured, err := mcpclient.Configured(p)
		if err != nil {
			a.warn(err.Error())
		}
		maps.Copy(servers, configured)
		maps.Copy(servers, a.options.Servers)
	}
	a.mcp = mcpclient.Start(servers, mcpclient.Options{Dir: p.Root, Env: a.policy.Environ(), Version: a.options.Version})
}

// Sessions returns the store of a project's sessions.
func Sessions(p *project.Project) session.Store {
	return session.Store{Dir: filepath.Join(p.DataDir(), "sessions"), State: p.StateDir(), Root: p.Root, ProjectID: p.Info.ID}
}

// Ready says why a message can't be answered yet, such as a missing key.
func (a *App) Ready() error {
	s := a.setup.Load()
	_, err := s.text(s.project.TextModel())
	return err
}

// Policy returns the policy that the agent's calls pass.
func (a *App) Policy() *policy.Policy { return a.policy }

// Run handles one input on the thread that its meta names.
func (a *App) Run(ctx context.Context, input rind.Event, options ...rind.RunOption) iter.Seq2[rind.Event, error] {
	return a.runtime.Run(ctx, input, options...)
}

// Close ends background jobs, servers and indexing. Runs must have ended.
func (a *App) Close() error {
	a.mu.Lock()
	threads := a.threads
	a.threads = map[string]*thread{}
	direct := a.direct
	a.mu.Unlock()
	for _, t := range threads {
		t.close()
	}
	a.mcp.Close()
	a.index.Close()
	if direct != nil {
		direct.close()
		return direct.session.Finish(true, "", nil)
	}
	return nil
}

func (a *App) handle(run *rind.Run, in rind.Event) error {
	t, err := a.acquire(run.ThreadID())
	if err != nil {
		return err
	}
	defer a.release(t)
	a.tellWarnings(run)
	if in.Type == rind.TypeUserCommand {
		err = t.command(run, in)
	} else {
		err = t.converse(run, in)
	}
	a.tellWarnings(run)
	a.git.stale.Store(true)

	var report rind.RunFinished
	run.Report(func(r *rind.RunFinished) {
		r.Session, _ = t.session.Newest()
		report = *r
	})
	if saveErr := t.session.Finish(err == nil, report.Text, report.Artifacts); saveErr != nil && (err == nil || errors.Is(err, rind.ErrSuspended)) {
		return fmt.Errorf("save the session: %w", saveErr)
	}
	return err
}

func (a *App) warn(messages ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.warnings = append(a.warnings, messages...)
}

func (a *App) tellWarnings(run *rind.Run) {
	a.mu.Lock()
	warnings := a.warnings
	a.warnings = nil
	a.mu.Unlock()
	for _, message := range append(warnings, a.mcp.Warnings()...) {
		_ = run.Emit(rind.Notice{Message: message, Warning: true}.Event()) // the run finds out by itself if it was cancelled
	}
}

// redactErrors covers services that quote a key back in a refusal. Tool output
// is redacted earlier, before it is stored.
func (a *App) redactErrors(_ *rind.Run, e rind.Event) (rind.Event, error) {
	switch data := e.Data.(type) {
	case rind.Failure:
		data.Message = a.policy.Redact(data.Message)
		e.Data = data
	case rind.Retry:
		data.Cause = a.policy.Redact(data.Cause)
		e.Data = data
	case rind.Notice:
		data.Message = a.policy.Redact(data.Message)
		e.Data = data
	}
	return e, nil
}
