package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/base/ffmpeg"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/voice"
)

// unneeded is for a program that only videos need, whose lack is no fault.
func unneeded(check string, err error) finding {
	detail, remedy, _ := strings.Cut(err.Error(), "; ")
	return finding{check, "skip", detail, remedy}
}

// checkSpeech asks the speech model for its voices, which costs nothing.
func (e *env) checkSpeech(ctx context.Context, p *project.Project, environ func() []string) finding {
	const check = "speech"
	model, err := provider.Speech(p, cmp.Or(e.flags.options.SpeechModel, p.Get(project.SpeechModel).Value), environ)
	switch {
	case errors.Is(err, voice.ErrNone):
		return sound(check, "none, so videos are timed for reading")
	case voice.Silent(err):
		return unneeded(check, err)
	case err != nil:
		return brokenBy(check, err, "set another with `rind config set speech_model`")
	}
	voices, err := model.Voices(ctx)
	if err != nil {
		return broken(check, err.Error(), "mend that, or set another with `rind config set speech_model`")
	}
	return sound(check, fmt.Sprintf("%s; %s listed", model.Name(), plaintext.Count(len(voices), "voice")))
}

func checkFFmpeg(ctx context.Context) finding {
	if err := ffmpeg.Check(ctx); err != nil {
		return unneeded("ffmpeg", err)
	}
	return sound("ffmpeg", "found with ffprobe, so videos can be made")
}
