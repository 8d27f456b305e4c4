package continuity

import (
	"context"

	"github.com/rind/rind/agent"
)

// Voices are those of the speech model in use.
type Voices interface {
	// Check lists the voices in an error, if this is none of them.
	Check(ctx context.Context, voice string) error
	// Remember is called after a voice has been set.
	Remember(ctx context.Context) error
}

func (s Studio) setsVoice(voice *string) bool { return s.Voices != nil && voice != nil && *voice != "" }

func (s Studio) checkVoice(ctx context.Context, voice *string) error {
	if !s.setsVoice(voice) {
		return nil
	}
	return s.Voices.Check(ctx, *voice)
}

func (s Studio) rememberVoice(ctx context.Context, voice *string) error {
	if !s.setsVoice(voice) {
		return nil
	}
	return s.Voices.Remember(ctx)
}

// rememberingVoice returns one of an action's ways to run, followed by [Studio.rememberVoice].
func (s Studio) rememberingVoice(voice *string, do func(context.Context) (agent.Result, error)) func(context.Context) (agent.Result, error) {
	if do == nil {
		return nil
	}
	return func(ctx context.Context) (agent.Result, error) {
		result, err := do(ctx)
		if err != nil {
			return result, err
		}
		return result, s.rememberVoice(ctx, voice)
	}
}
