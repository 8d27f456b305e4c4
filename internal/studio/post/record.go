package post

import (
	"context"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// needsVoice reports whether a video has a voice say the line.
func needsVoice(line storyboard.Line) bool { return line.Spoken() && line.Audio == "" }

// voiced returns the lines that need a voice, with their speakers as slugs.
func (x Exporter) voiced(shots []storyboard.Shot) (lines []storyboard.Line) {
	people := cast{library.Store{Home: x.Home}, map[string]library.Item{}}
	for _, shot := range shots {
		t := take{shot: shot}
		people.identify(&t)
		lines = append(lines, slices.DeleteFunc(t.panel.Lines, func(line storyboard.Line) bool { return !needsVoice(line) })...)
	}
	return lines
}

// SpeechDue counts the lines that a video would have spoken anew. Their cost is nil if unknown.
func (x Exporter) SpeechDue(in space.Space, shots []storyboard.Shot) (lines int, cost *float64, err error) {
	return x.Voices.Estimate(in, x.voiced(shots))
}

// Record has some shots' lines spoken and kept ahead of a video, and returns the sounds of those that need a voice.
func (x Exporter) Record(ctx context.Context, in space.Space, shots []storyboard.Shot) (kept []artifact.Artifact, notes []string, err error) {
	lines := x.voiced(shots)
	err = x.Spend(ctx, func(ctx context.Context, call *agent.Call) (err error) {
		kept, notes, err = x.Voices.Speak(ctx, call, in, lines)
		return err
	})
	return kept, notes, err
}
