package app

import (
	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/foreign"
	"github.com/rind/rind/internal/project"
)

// CheckRules says what is wrong with allow rules, if anything.
func CheckRules(rules []string) error {
	if len(rules) == 0 {
		return nil
	}
	_, err := policy.New(policy.Config{Root: ".", Allow: rules, Traits: builtinTraits()})
	return err
}

// LoadTeam reads a policy.json, whose rules may name any built-in tool.
func LoadTeam(path string) (policy.Team, error) { return policy.LoadTeam(path, builtinTraits()) }

// NewPolicy returns a project's policy with no judge, for a command that runs no agent.
func NewPolicy(p *project.Project) (*policy.Policy, error) {
	config, _, err := policyConfig(p, nil)
	if err != nil {
		return nil, err
	}
	foreign.Restrict(&config) // an agent and `rind doctor` report what doesn't hold
	return policy.New(config)
}

// policyConfig also lists what it ignored for want of trust.
func policyConfig(p *project.Project, allow []string) (config policy.Config, ignored []string, err error) {
	config = policy.Config{Root: p.Root, OwnDirs: p.OwnDirs(), Mode: policy.Mode(p.Get(project.Mode).Value), Secrets: p.Secrets()}
	config.Traits = builtinTraits()
	config.Places = places.Find(p.Root, p.Home, p.Trusted)
	config.SavedGrants = p.GrantsPath()
	config.Allow = append(config.Allow, allow...)
	for _, path := range p.TeamPaths("policy.json") {
		team, err := policy.LoadTeam(path, config.Traits)
		if err != nil {
			return config, nil, err
		}
		config.Deny, config.Protect = append(config.Deny, team.Deny...), append(config.Protect, team.Protect...)
		if p.Trusted {
			config.Allow = append(config.Allow, team.Allow...)
		} else if len(team.Allow) > 0 {
			ignored = append(ignored, "allow rules in "+p.Short(path))
		}
	}
	return config, ignored, nil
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
