package cli

import (
	"cmp"
	"context"

	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/voice"
)

// noteVoice remembers a voice that was just set, or tells of a slip. That is no error yet: the
// voice may be meant for a model that only --speech-model names.
func (e *env) noteVoice(ctx context.Context, p *project.Project, typed *string) {
	if typed == nil || *typed == "" {
		return
	}
	guard, err := policy.New(policy.Config{Root: p.Root, Secrets: p.Secrets()})
	if err != nil {
		return
	}
	voices := voice.New(voice.Config{
		Home: shelf.Home{Root: p.Root, Dir: p.ContentDir()},
		Model: func() (voice.Model, error) {
			return provider.Speech(p, p.Get(project.SpeechModel).Value, guard.Environ)
		},
	})
	if err := cmp.Or(voices.Check(ctx, *typed), voices.Remember(ctx)); err != nil {
		e.warnf("%v", err)
	}
}
