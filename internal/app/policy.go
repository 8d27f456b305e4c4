package app

import (
	"context"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
)

// CheckRules says what is wrong with allow rules, if anything.
func CheckRules(rules []string) error {
	if len(rules) == 0 {
		return nil
	}
	_, err := policy.New(policy.Config{Root: ".", Allow: rules, Traits: builtinTraits()})
	return err
}

// NewPolicy returns a project's policy with no judge, for a command that runs no agent.
func NewPolicy(p *project.Project) (*policy.Policy, error) {
	config, _, err := policyConfig(p, nil)
	if err != nil {
		return nil, err
	}
	return policy.New(config)
}

// policyConfig also lists what it ignored for want of trust.
func policyConfig(p *project.Project, allow []string) (config policy.Config, ignored []string, err error) {
	config = policy.Config{Root: p.Root, OwnDirs: p.OwnDirs(), Mode: policy.Mode(p.Get(project.Mode).Value), Secrets: p.Secrets()}
	config.Traits = builtinTraits()
	config.Allow = append(config.Allow, allow...)
	for _, path := range p.TeamPaths("policy.json") {
		team, err := policy.LoadTeam(path)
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

// judge asks the text model about a command, on the call's bill.
func (a *App) judge(ctx context.Context, call *agent.Call, system, prompt string) (string, error) {
	s := a.setup.Load()
	model, err := s.text(s.project.TextModel())
	if err != nil {
		return "", err
	}
	req := llm.Request{System: system, Messages: []llm.Message{{Role: llm.RoleUser, Content: prompt}}}
	charge := agent.Charge{Model: model.Name(), Purpose: "judge", Price: s.facts(model.Name()).Price}
	if cost := charge.Price.Cost(llm.Usage{Input: len(system+prompt) / 3, Output: 200}); cost != nil {
		charge.Estimate = *cost
	}
	var reply llm.Reply
	_, err = call.Pay(ctx, charge, func() (usage llm.Usage, err error) {
		reply, err = model.Generate(ctx, req, nil)
		return reply.Usage, err
	})
	return reply.Message.Content, err
}
