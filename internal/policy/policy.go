// Package policy decides what may run: modes, rules, protected paths, the
// judge model and redaction.
package policy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/places"
)

// The effects that [Policy.Gate] knows. The empty effect runs unasked unless a
// rule denies it; an unknown one counts as [External].
const (
	// Read reads Action.Paths.
	Read agent.Effect = "read"
	// Write changes Action.Paths, as Action.Diff shows.
	Write agent.Effect = "write"
	// Command runs Action.Command in a shell, in the project's folder.
	Command agent.Effect = "command"
	// Unsandboxed is a Command that asks to run outside the sandbox.
	Unsandboxed agent.Effect = "unsandboxed"
	// Commit records Action.Paths in git.
	Commit agent.Effect = "commit"
	// Canon changes what a space holds to be true.
	Canon agent.Effect = "canon"
	// External calls a tool whose effects rind can't know.
	External agent.Effect = "external"
)

// ForDrawing is the tag, in [agent.Traits], of the tools that drawing one picture takes.
const ForDrawing = "drawing"

// A Mode says how much runs without a question.
type Mode string

// The modes. The empty Mode is Strict.
const (
	Strict  Mode = "strict"
	Auto    Mode = "auto"
	Trusted Mode = "trusted"
	// Workspace runs edits, and any command in a sandbox that can write the project.
	Workspace Mode = "workspace"
	// Plan runs only what changes nothing in the project.
	Plan Mode = "plan"
)

// Config is what a Policy is made from.
type Config struct {
	// Root is the project's folder.
	Root string
	// OwnDirs are rind's project and user folders, which file tools can't write.
	OwnDirs []string
	Mode    Mode
	// Allow and Deny are rules, such as write_file or bash(go test *).
	Allow, Deny []string
	// Protect adds protected paths, as patterns in the manner of .gitignore.
	Protect []string
	// Places are where the set-up comes from. Without them, the folder is not trusted.
	Places places.Places
	// SavedGrants is the file of grants that outlast a conversation.
	SavedGrants string
	// Secrets are provider keys, to redact.
	Secrets []string
	// ReadOnly blocks every call that changes anything, whatever the mode.
	ReadOnly bool
	// Traits looks up the tool that a rule names. Without it, no tool is known by its traits.
	Traits func(tool string) (agent.Traits, bool)
	// Judge asks a model. Without one, a command the parser can't class asks the user.
	Judge func(ctx context.Context, call *agent.Call, system, prompt string) (string, error)
}

// A Policy rules on the calls in one project. It is safe for concurrent use.
type Policy struct {
	config      Config
	root, home  string
	ownDirs     []string
	allow, deny []rule
	protect     []pathPattern
	secrets     []string

	mode       atomic.Value // a Mode
	attached   sync.Map     // the set of attached paths, links resolved
	judged     sync.Map     // the judge's ruling on each command
	unconfined sync.Map     // the set of commands that the sandbox stopped
	enclosure  enclosure

	toldOfNoSandbox atomic.Bool
}

// New checks the configuration. Its error names the malformed rule or pattern.
func New(config Config) (*Policy, error) {
	root, err := filepath.Abs(config.Root)
	if err != nil {
		return nil, err
	}
	if config.Traits == nil {
		config.Traits = func(string) (agent.Traits, bool) { return agent.Traits{}, false }
	}
	p := &Policy{config: config, secrets: worthRedacting(config.Secrets)}
	p.root, err = follow(root)
	if err != nil {
		return nil, err
	}
	if home, err := os.UserHomeDir(); err == nil {
		p.home, _ = follow(home)
	}
	for _, dir := range config.OwnDirs {
		if own, err := follow(p.absolute(dir)); err == nil && dir != "" && !within(own, p.root) {
			p.ownDirs = append(p.ownDirs, own)
		}
	}
	p.allow, err = p.parseRules("allow", config.Allow)
	if err != nil {
		return nil, err
	}
	p.deny, err = p.parseRules("deny", withSlashes(config.Deny))
	if err != nil {
		return nil, err
	}
	// What may not be read may not be searched, indexed or shown by a command either.
	for _, r := range p.deny {
		if r.pattern != "" && r.tool != shellTool && p.readsFiles(r.tool) {
			p.protect = append(p.protect, r.path.folded())
		}
	}
	for _, text := range withSlashes(config.Protect) {
		pattern, err := p.parsePathPattern(text)
		if err != nil {
			return nil, fmt.Errorf("protect %q: %w", text, err)
		}
		p.protect = append(p.protect, pattern.folded())
	}
	return p, p.SetMode(config.Mode)
}

// SetMode changes the mode for later calls.
func (p *Policy) SetMode(mode Mode) error {
	switch mode {
	case "":
		mode = Strict
	case Strict, Auto, Plan, Workspace, Trusted:
	default:
		return fmt.Errorf("there is no mode %q; choose strict, auto, plan, workspace or trusted", mode)
	}
	p.mode.Store(mode)
	return nil
}

// Mode returns the mode in force.
func (p *Policy) Mode() Mode { return p.mode.Load().(Mode) }

// Root returns the project's folder, with links resolved.
func (p *Policy) Root() string { return p.root }

func (p *Policy) readsFiles(tool string) bool {
	traits, _ := p.config.Traits(tool)
	return traits.OnlyLooks() && traits.Kind == agent.KindRead
}
