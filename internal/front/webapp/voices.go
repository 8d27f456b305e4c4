package webapp

import (
	"context"
	"net/http"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/voice"
)

func (s *Site) voices(r *http.Request) (voice.Listing, error) {
	return s.config.Agent.Voices().List(r.Context())
}

// noteVoice follows a change that may have set a voice, as in the commands.
func (s *Site) noteVoice(r *http.Request, set *string) {
	if set == nil {
		return
	}
	if err := s.config.Agent.Voices().Remember(r.Context()); err != nil {
		s.config.Log.Warn("a voice was set, but not noted as this model's", "error", err)
	}
}

type sampleRequest struct {
	Voice string `json:"voice"`
	// Space gives the language. Without it, the space in use does.
	Space string `json:"space"`
}

func (s *Site) sampleVoice(r *http.Request, in sampleRequest) (kept artifact.Artifact, err error) {
	var series space.Space
	if id := s.spaceStore().InUse(in.Space); id != "" {
		series, err = s.spaceStore().Get(id)
		if err != nil {
			return kept, err
		}
	}
	err = s.config.Agent.Spend(r.Context(), app.PaidWork{Name: "say", Do: func(ctx context.Context, call *agent.Call) (err error) {
		kept, err = s.config.Agent.Voices().Sample(ctx, call, series, in.Voice)
		return err
	}})
	return kept, err
}
