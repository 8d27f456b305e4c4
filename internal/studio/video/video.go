// Package video computes an episode's video: it times the shots to their lines, draws
// the frames and mixes the sound, and has ffmpeg encode them.
//
// The frames are drawn here, not by ffmpeg's filters: those move by whole pixels,
// which jitters, and would need the user's words in a filter.
package video

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/rind/rind/internal/base/ffmpeg"
	"github.com/rind/rind/internal/studio/lettering"
	"github.com/rind/rind/internal/studio/storyboard"
)

// FrameRate is in frames a second.
const FrameRate = 30

// MaxLength is the limit of a video, and of what is read from any recording.
const MaxLength = 20 * time.Minute

// A Film is what a video is made from.
type Film struct {
	// Size must be even both ways.
	Size     image.Point
	Letterer *lettering.Letterer
	// Title goes on the cover, unless the first shot has one.
	Title string
	Shots []Shot
	Music File
}

// A File is a picture, a clip or a recording. The zero File is none.
type File struct {
	// Path is absolute, and Name is what messages call it.
	Path, Name string
	SHA256     string
}

// A Shot has a Picture or a Clip.
type Shot struct {
	ID            string
	Picture, Clip File
	// Decode returns the picture, opaque.
	Decode func() (*image.RGBA, error)
	// Cast is how many characters it shows.
	Cast       int
	Seconds    float64
	Motion     storyboard.Motion
	Transition storyboard.Transition
	Lines      []Line
}

// A Line with no Recording is shown for as long as it takes to read.
type Line struct {
	storyboard.Line
	Recording File
}

// Check finds every fault that can be found before any speech is paid for.
func (f Film) Check(ctx context.Context) error {
	if err := ffmpeg.Check(ctx); err != nil {
		return err
	}
	faults := []error{checkSound(ctx, "music", f.Music)}
	least := 0.0
	for _, shot := range f.Shots {
		clip, err := shot.probe(ctx)
		faults = append(faults, err)
		for i, line := range shot.Lines {
			field := fmt.Sprintf("shot %s: line %d", shot.ID, i+1)
			if _, err := f.stamps(line.Line); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", field, err))
			}
			faults = append(faults, checkSound(ctx, field+": audio", line.Recording))
		}
		least += shot.asked(clip)
	}
	return errors.Join(append(faults, checkLength(least))...)
}

// ProbeSound refuses a file that can't be music or a line's recording.
func ProbeSound(ctx context.Context, path string) (ffmpeg.Media, error) {
	media, err := ffmpeg.Probe(ctx, path)
	if err == nil && !media.Sound {
		err = errors.New("it has no sound; choose another file")
	}
	return media, err
}

// ProbeClip refuses a file that can't be a shot's clip.
func ProbeClip(ctx context.Context, path string) (ffmpeg.Media, error) {
	media, err := ffmpeg.Probe(ctx, path)
	if err == nil && !media.Picture {
		err = errors.New("it has no picture; a sound belongs in a line's audio, or in music")
	}
	return media, err
}

func checkSound(ctx context.Context, field string, file File) error {
	if file.Path == "" {
		return nil
	}
	if _, err := ProbeSound(ctx, file.Path); err != nil {
		return fmt.Errorf("%s: %s: %w", field, file.Name, err)
	}
	return nil
}

func checkLength(seconds float64) error {
	if seconds > MaxLength.Seconds() {
		return fmt.Errorf("the video would last %.0f seconds, over the limit of %.0f minutes; shorten it, or make two episodes",
			seconds, MaxLength.Minutes())
	}
	return nil
}

// probe looks at the shot's clip, if it has one.
func (s Shot) probe(ctx context.Context) (ffmpeg.Media, error) {
	if s.Clip.Path == "" {
		return ffmpeg.Media{}, nil
	}
	media, err := ProbeClip(ctx, s.Clip.Path)
	if err == nil && media.Seconds == 0 && s.Seconds == 0 {
		err = errors.New("it doesn't say how long it is; give the shot its seconds")
	}
	if err != nil {
		return media, fmt.Errorf("shot %s: clip: %s: %w", s.ID, s.Clip.Name, err)
	}
	return media, nil
}

// asked returns the length that the shot has whatever its lines are, or 0.
func (s Shot) asked(clip ffmpeg.Media) float64 {
	if s.Seconds > 0 {
		return s.Seconds
	}
	return clip.Seconds
}
