package video

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/ffmpeg"
	"github.com/rind/rind/internal/studio/storyboard"
)

// Render encodes what the cache lacks, and joins the pieces into an MP4. It returns that file, which the
// caller moves or removes. progress gets each tenth that is reached, as a percentage, one call at a time.
func (c *Cut) Render(ctx context.Context, progress func(percent int)) (string, error) {
	var mu sync.Mutex
	var drawn, due int
	count := func() {
		mu.Lock()
		defer mu.Unlock()
		drawn++
		if 10*drawn/due > 10*(drawn-1)/due && drawn < due {
			progress(10 * drawn / due * 10)
		}
	}
	jobs := []job{func(ctx context.Context) error {
		return c.cache.piece(c.track.name(), func(path string) error { return c.track.encode(ctx, c.cache, path) })
	}}
	var list []byte
	for _, s := range c.segments {
		name := s.name()
		list = fmt.Appendf(list, "file %s\nduration %.6f\n", name, float64(s.Scene.Frames)/FrameRate)
		if !disk.Exists(c.cache.path(name)) {
			due += s.Scene.Frames
		}
		jobs = append(jobs, func(ctx context.Context) error {
			return c.cache.piece(name, func(path string) error { return s.encode(ctx, path, count) })
		})
	}
	due = max(due, 1)
	if err := runAll(ctx, jobs); err != nil {
		return "", err
	}
	defer c.cache.prune()
	return c.join(ctx, list)
}

// join copies the pieces that a list names into one file, with its index at the front.
func (c *Cut) join(ctx context.Context, list []byte) (string, error) {
	listName, joined := disk.TempName(), disk.TempName()
	if err := os.WriteFile(c.cache.path(listName), list, 0o644); err != nil {
		return "", err
	}
	defer os.Remove(c.cache.path(listName))
	// The cache may have come with someone else's project, so its files too may open nothing else.
	args := slices.Concat(
		[]string{"-protocol_whitelist", "file", "-format_whitelist", "concat,mov", "-f", "concat", "-i", listName},
		ffmpeg.Input(c.cache.path(c.track.name())),
		[]string{"-map", "0:v", "-map", "1:a", "-c", "copy", "-movflags", "+faststart", "-f", "mp4", joined},
	)
	_, err := ffmpeg.Call{Args: args, Dir: string(c.cache)}.Run(ctx)
	if err != nil {
		_ = os.Remove(c.cache.path(joined))
		return "", fmt.Errorf("join the shots: %w; if this happens again, remove the folder %s", err, c.cache)
	}
	return c.cache.path(joined), nil
}

// Cover returns a JPEG of the first frame, with a title.
func (c *Cut) Cover(ctx context.Context) ([]byte, error) {
	first := c.film.Shots[0]
	cover, err := c.segments[0].Scene.still(ctx, c.film.Size, 0)
	if err != nil {
		return nil, err
	}
	title := Line{Line: storyboard.Line{Kind: storyboard.Title, Text: c.film.Title}}
	own := slices.IndexFunc(first.Lines, func(line Line) bool { return line.Kind == storyboard.Title })
	if own >= 0 {
		title = first.Lines[own]
	}
	// An episode's title that is too long, or that no font has, is left off.
	words, _ := c.film.overlays([]Line{title}, 0, span{})
	for _, o := range words {
		cover.paint(o.draw())
	}
	const colours = "scale=in_color_matrix=bt709:in_range=tv:out_color_matrix=bt601:out_range=pc,format=yuvj420p"
	var jpeg bytes.Buffer
	args := append(rawInput(c.film.Size), "-vf", colours, "-q:v", "2", "-f", "mjpeg", "pipe:1")
	_, err = ffmpeg.Call{Args: args, Stdin: bytes.NewReader(cover.pix), Stdout: &jpeg}.Run(ctx)
	return jpeg.Bytes(), err
}
