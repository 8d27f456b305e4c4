package video

import (
	"context"
	"fmt"
	"math"

	"github.com/rind/rind/internal/studio/storyboard"
)

// A Cut is a film with everything timed, ready to render.
type Cut struct {
	// Cues are the subtitles, in order.
	Cues []Cue
	// Notes say where the storyboard could not be followed.
	Notes []string

	film     Film
	cache    cache
	segments []segment
	track    track
	frames   int
}

// Cut times a film that has passed [Film.Check]. cacheDir is a folder of the video's own, in which
// it keeps what the next render can use again. Several processes may share it.
func (f Film) Cut(ctx context.Context, cacheDir string) (*Cut, error) {
	c := &Cut{film: f, cache: cache(cacheDir)}
	if err := c.cache.open(); err != nil {
		return nil, err
	}
	sounds, err := c.decodeSounds(ctx)
	if err != nil {
		return nil, err
	}
	c.track.Music = sounds[f.Music.SHA256]
	for i, shot := range f.Shots {
		if err := c.add(ctx, i, sounds); err != nil {
			return nil, fmt.Errorf("shot %s: %w", shot.ID, err)
		}
	}
	c.track.Samples = c.frames * samplesPerFrame
	return c, checkLength(c.Seconds())
}

// Seconds is the video's length.
func (c *Cut) Seconds() float64 { return float64(c.frames) / FrameRate }

// Key is the same for cuts that give the same video and cover.
func (c *Cut) Key() string { return keyOf([]string{keyOf(c.segments), keyOf(c.track), c.film.Title}) }

// decodeSounds returns the music and the lines' recordings, by their hashes.
func (c *Cut) decodeSounds(ctx context.Context) (map[string]sound, error) {
	files := map[string]File{c.film.Music.SHA256: c.film.Music}
	for _, shot := range c.film.Shots {
		for _, line := range shot.Lines {
			files[line.Recording.SHA256] = line.Recording
		}
	}
	delete(files, "")
	decoded := make([]sound, len(files))
	var jobs []job
	for _, file := range files {
		into := &decoded[len(jobs)]
		jobs = append(jobs, func(ctx context.Context) (err error) {
			*into, err = c.cache.sound(ctx, file)
			return err
		})
	}
	if err := runAll(ctx, jobs); err != nil {
		return nil, err
	}
	sounds := map[string]sound{}
	for _, s := range decoded {
		sounds[s.SHA256] = s.trimmed()
	}
	return sounds, nil
}

// add appends the shot with that index.
func (c *Cut) add(ctx context.Context, index int, sounds map[string]sound) error {
	shot := c.film.Shots[index]
	clip, err := shot.probe(ctx)
	if err != nil {
		return err
	}
	heard := make([]float64, len(shot.Lines))
	for i, line := range shot.Lines {
		heard[i] = sounds[line.Recording.SHA256].seconds()
	}
	spans, length := timeLines(shot.Lines, heard, shot.asked(clip))
	if shot.Seconds > 0 && length > shot.Seconds+0.05 {
		const overrun = "shot %s: its lines need %.1f seconds, so it lasts that long and not %v"
		c.Notes = append(c.Notes, fmt.Sprintf(overrun, shot.ID, length, shot.Seconds))
	}
	s := segment{Size: c.film.Size, Scene: sceneOf(shot, index, frameAt(length))}
	if index > 0 && shot.Transition != storyboard.Cut {
		s.Before = c.segments[index-1].Scene.last()
	}
	start := c.frames * samplesPerFrame
	for i, line := range shot.Lines {
		overlays, err := c.film.overlays(shot.Lines, i, spans[i])
		if err != nil {
			return err
		}
		s.Overlays = append(s.Overlays, overlays...)
		if line.Spoken() {
			c.addCues(overlays)
		}
		if heard[i] > 0 {
			c.track.Lines = append(c.track.Lines, placed{sounds[line.Recording.SHA256], start + frameAt(spans[i].from)*samplesPerFrame})
		}
	}
	if clip.Sound {
		own, err := c.cache.sound(ctx, shot.Clip)
		if err != nil {
			return err
		}
		own.To = min(own.To, s.Scene.Frames*samplesPerFrame)
		c.track.Clips = append(c.track.Clips, placed{own, start})
	}
	c.segments = append(c.segments, s)
	c.frames += s.Scene.Frames
	return nil
}

func (c *Cut) addCues(overlays []overlay) {
	for _, o := range overlays {
		c.Cues = append(c.Cues, Cue{timeOf(c.frames + o.From), timeOf(c.frames + o.To), o.stamp.Text})
	}
}

func frameAt(seconds float64) int { return int(math.Round(seconds * FrameRate)) }
