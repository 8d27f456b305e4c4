package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/rind/rind/internal/base/ffmpeg"
)

const fadeFrames = lead * FrameRate

// A segment is one shot of the video, encoded alone so that a change costs only its own shot.
// Its exported fields are all that it depends on.
type segment struct {
	Size  image.Point
	Scene scene
	// Before is the scene to fade from, if any.
	Before   *scene
	Overlays []overlay
}

func (s segment) name() string { return keyOf(s) + ".mp4" }

// rawInput returns the arguments that read frames from stdin.
func rawInput(size image.Point) []string {
	return []string{
		"-f", "rawvideo", "-pix_fmt", "yuv420p", "-video_size", fmt.Sprintf("%dx%d", size.X, size.Y),
		"-framerate", fmt.Sprint(FrameRate), "-i", "pipe:0",
	}
}

// Encoding returns ffmpeg's arguments for the picture.
func Encoding() []string {
	return []string{
		"-c:v", "libx264", "-preset", "veryfast", "-crf", "21", "-profile:v", "high", "-pix_fmt", "yuv420p", "-g", fmt.Sprint(2 * FrameRate),
		// Colours are named in the stream alone. As options of ffmpeg's, newer versions would convert the frames to them.
		"-x264-params", "stitchable=1:colorprim=bt709:transfer=bt709:colormatrix=bt709",
	}
}

// encode writes the segment to a file, and calls drawn after each frame.
func (s segment) encode(ctx context.Context, path string, drawn func()) error {
	frames, drawing := io.Pipe()
	var drawErr error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		drawErr = s.draw(ctx, func(f frame) error {
			drawn()
			_, err := drawing.Write(f.pix)
			return err
		})
		_ = drawing.Close() // a pipe's Close can't fail
	}()
	args := slices.Concat(rawInput(s.Size), []string{"-vf", "setsar=1"}, Encoding(), []string{"-f", "mp4", "file:" + path})
	_, err := ffmpeg.Call{Args: args, Stdin: frames}.Run(ctx)
	_ = frames.Close()
	<-ended
	if errors.Is(drawErr, io.ErrClosedPipe) {
		return cmp.Or(err, drawErr) // ffmpeg stopped reading, and knows why
	}
	return cmp.Or(drawErr, err)
}

func (s segment) draw(ctx context.Context, use func(frame) error) error {
	var before frame
	var err error
	if s.Before != nil {
		before, err = s.Before.still(ctx, s.Size, s.Before.Frames-1)
	}
	if err != nil {
		return err
	}
	fade := min(fadeFrames, s.Scene.Frames/2)
	words := make([]*image.RGBA, len(s.Overlays))
	return s.Scene.play(ctx, s.Size, 0, s.Scene.Frames, func(index int, f frame) error {
		if s.Before != nil && index < fade {
			blend(f.pix, before.pix, f.pix, uint64(256*(index+1)/(fade+1)))
		}
		for i, o := range s.Overlays {
			if index < o.From || index >= o.To {
				words[i] = nil
				continue
			}
			if words[i] == nil {
				words[i] = o.draw()
			}
			f.paint(words[i])
		}
		return use(f)
	})
}
