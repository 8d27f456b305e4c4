package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/video"
)

// maxMedia is the limit of a clip or a recording, in bytes.
const maxMedia = 4 << 30

// Voices says lines aloud.
type Voices interface {
	// Speak returns each line's kept sound, which is the zero artifact for one with nothing to say. With no voices it returns none.
	Speak(ctx context.Context, call *agent.Call, in space.Space, lines []storyboard.Line) ([]artifact.Artifact, []string, error)
	// Estimate counts the lines that aren't kept yet. Their cost is nil if unknown.
	Estimate(in space.Space, lines []storyboard.Line) (missing int, cost *float64, err error)
}

// A filming gathers the files of a post's video.
type filming struct {
	Exporter
	film    video.Film
	sources []artifact.Source
}

func (x Exporter) filming(p *post, music string, format pages.Format, typedSize string) (*filming, error) {
	size, err := pages.ParseSize(cmp.Or(typedSize, "story"))
	if err != nil {
		return nil, err
	}
	f := &filming{Exporter: x}
	f.film = video.Film{Size: image.Pt(size.Width&^1, size.Height&^1), Title: p.title} // H.264 takes even sides
	f.film.Letterer, err = format.Letterer(panelsOf(p.takes))
	if err != nil {
		return nil, err
	}
	var faults []error
	for _, t := range p.takes {
		if err := f.addShot(t); err != nil {
			faults = append(faults, fmt.Errorf("shot %s: %w", t.shot.ID, err))
		}
	}
	f.film.Music, err = f.use("music", "", music)
	if err != nil {
		faults = append(faults, fmt.Errorf("music: %w", err))
	}
	return f, errors.Join(faults...)
}

func (f *filming) addShot(t take) (err error) {
	shot := video.Shot{
		ID: t.shot.ID, Decode: t.panel.Decode, Cast: len(t.panel.Cast),
		Seconds: t.shot.Seconds, Motion: t.shot.Motion, Transition: t.shot.Transition,
	}
	shot.Clip, err = f.use("clip", shot.ID, t.shot.Clip)
	if err != nil {
		return fmt.Errorf("clip: %w", err)
	}
	if t.shot.Clip == "" {
		shot.Picture, err = f.use("take", shot.ID, t.shot.Image)
	}
	if err != nil {
		return fmt.Errorf("image: %w", err)
	}
	for i, line := range t.panel.Lines {
		recording, err := f.use("line", shot.ID, line.Audio)
		if err != nil {
			return fmt.Errorf("line %d: audio: %w", i+1, err)
		}
		shot.Lines = append(shot.Lines, video.Line{Line: line, Recording: recording})
	}
	f.film.Shots = append(f.film.Shots, shot)
	return nil
}

// use finds a file that the storyboard names, if it names one, and notes it as a source.
func (f *filming) use(role, shot, named string) (video.File, error) {
	if named == "" {
		return video.File{}, nil
	}
	found, err := FindMedia(f.Home, f.Guard, named)
	if err != nil {
		return video.File{}, err
	}
	source, err := f.artifacts().NewSource(role, shot, f.Home.Abs(found.Rel))
	f.sources = append(f.sources, source)
	return video.File{Path: found.Abs, Name: named, SHA256: source.SHA256}, err
}

// FindMedia finds a clip, a recording or music that a storyboard names.
func FindMedia(home shelf.Home, guard *policy.Policy, named string) (policy.Path, error) {
	found, err := findInside(home, guard, named, "file")
	if err != nil {
		return found, err
	}
	_, err = disk.Stat(found.Abs, maxMedia)
	if errors.Is(err, fs.ErrNotExist) {
		return found, fmt.Errorf("there is no file %s; give its path from the project's root", named)
	}
	if err != nil {
		return found, fmt.Errorf("%s: %w", named, disk.Cause(err))
	}
	return found, nil
}

// speak gives a recording to each spoken line that has none of its own.
func (f *filming) speak(ctx context.Context, call *agent.Call, in space.Space) (notes []string, err error) {
	type place struct{ shot, line int }
	var places []place
	var lines []storyboard.Line
	for i, shot := range f.film.Shots {
		for j, line := range shot.Lines {
			if needsVoice(line.Line) {
				places = append(places, place{i, j})
				lines = append(lines, line.Line)
			}
		}
	}
	if len(lines) == 0 {
		return nil, nil
	}
	kept, notes, err := f.Voices.Speak(ctx, call, in, lines)
	if err != nil {
		return notes, err
	}
	for i, sound := range kept {
		shot := f.film.Shots[places[i].shot]
		shot.Lines[places[i].line].Recording, err = f.use("line", shot.ID, sound.Path)
		if err != nil {
			return notes, err
		}
	}
	return notes, nil
}
