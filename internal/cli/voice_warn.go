package cli

import (
	"context"
	"time"

	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
)

// warnOfUnknownVoice tells of a slip when it is typed. It is no error yet: the
// voice may be meant for a model that only --speech-model names.
func (e *env) warnOfUnknownVoice(ctx context.Context, p *project.Project, typed *string) {
	if typed == nil || *typed == "" {
		return
	}
	guard, err := policy.New(policy.Config{Root: p.Root, Secrets: p.Secrets()})
	if err != nil {
		return
	}
	model, err := provider.Speech(p, p.Get(project.SpeechModel).Value, guard.Environ)
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if doubt := model.Doubt(ctx, *typed); doubt != "" {
		e.warnf("%s", doubt)
	}
}
