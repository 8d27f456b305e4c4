package video

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/ffmpeg"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A scene is a shot's moving picture, without its words. Its exported fields are all that its frames depend on.
type scene struct {
	SHA256 string
	Frames int
	Motion storyboard.Motion
	Cast   int
	shot   Shot
}

func sceneOf(shot Shot, index, frames int) scene {
	if shot.Clip.Path != "" {
		return scene{SHA256: shot.Clip.SHA256, Frames: frames, shot: shot}
	}
	s := scene{SHA256: shot.Picture.SHA256, Frames: frames, Motion: shot.Motion, Cast: shot.Cast, shot: shot}
	if s.Motion == "" {
		s.Motion = []storyboard.Motion{storyboard.ZoomIn, storyboard.ZoomOut}[index%2]
	}
	return s
}

// last returns a scene that ends with the same frame, and depends on as little as can be.
func (s scene) last() *scene {
	if s.shot.Clip.Path == "" {
		s.Frames = 1
	}
	return &s
}

// play draws the scene's frames from first up to end, and hands each to use, which may change it.
func (s scene) play(ctx context.Context, screen image.Point, first, end int, use func(int, frame) error) error {
	if s.shot.Clip.Path != "" {
		return s.playClip(ctx, screen, first, end, use)
	}
	source, err := s.shot.Decode()
	if err != nil {
		return fmt.Errorf("shot %s: image: %w", s.shot.ID, err)
	}
	c := newCamera(source, screen, s)
	out := newFrame(screen)
	for i := first; i < end; i++ {
		out.show(c.plate, c.viewAt(i, s.Frames))
		if err := use(i, out); err != nil {
			return err
		}
	}
	return nil
}

// still returns one frame.
func (s scene) still(ctx context.Context, screen image.Point, index int) (frame, error) {
	kept := newFrame(screen)
	err := s.play(ctx, screen, index, index+1, func(_ int, f frame) error {
		copy(kept.pix, f.pix)
		return nil
	})
	return kept, err
}

// clipFilter fits a clip to the screen as a picture is fitted, and holds its last frame if it is too short.
func clipFilter(screen image.Point, first, end int) string {
	const graph = "[0:V:0]setpts=PTS-STARTPTS,fps=<RATE>,tpad=stop=-1:stop_mode=clone,trim=start_frame=<FIRST>:end_frame=<END>," +
		"setpts=PTS-STARTPTS,split[back][front];" +
		"[back]scale=12:12,format=yuv420p,lutyuv=y=val/2+8:u=val/2+64:v=val/2+64,scale=<W>:<H>:<COLOURS>[blur];" +
		"[front]scale=w='2*round(if(between(dar*<H>/<W>,<LEAST>,1/<LEAST>),max(<W>,<H>*dar),min(<W>,<H>*dar))/2)'" +
		":h='2*round(ow/dar/2)':<COLOURS>,format=yuv420p[fitted];" +
		"[blur][fitted]overlay=x='(W-w)/2':y='max(H*<CENTRE>-h/2,min(0,(H-h)/2))'"
	return strings.NewReplacer(
		"<RATE>", fmt.Sprint(FrameRate), "<FIRST>", fmt.Sprint(first), "<END>", fmt.Sprint(end),
		"<W>", fmt.Sprint(screen.X), "<H>", fmt.Sprint(screen.Y), "<LEAST>", fmt.Sprint(leastShown), "<CENTRE>", fmt.Sprint(insetCentre),
		"<COLOURS>", "out_color_matrix=bt709:out_range=tv",
	).Replace(graph)
}

func (s scene) playClip(ctx context.Context, screen image.Point, first, end int, use func(int, frame) error) error {
	graph := clipFilter(screen, first, end)
	args := slices.Concat(ffmpeg.Input(s.shot.Clip.Path), []string{"-filter_complex", graph, "-an", "-r", fmt.Sprint(FrameRate)},
		[]string{"-frames:v", fmt.Sprint(end - first), "-f", "rawvideo", "-pix_fmt", "yuv420p", "pipe:1"})
	frames, decoded := io.Pipe()
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan struct{})
	defer func() {
		stop()
		_ = frames.Close() // a pipe's Close can't fail
		<-ended
	}()
	go func() {
		defer close(ended)
		_, err := ffmpeg.Call{Args: args, Stdout: decoded}.Run(ctx)
		decoded.CloseWithError(err)
	}()
	out := newFrame(screen)
	for i := first; i < end; i++ {
		_, err := io.ReadFull(frames, out.pix)
		if errors.Is(err, io.EOF) {
			err = errors.New("no picture could be read from it; save it again as MP4")
		}
		if err != nil {
			return fmt.Errorf("shot %s: clip: %s: %w", s.shot.ID, s.shot.Clip.Name, err)
		}
		if err := use(i, out); err != nil {
			return err
		}
	}
	return nil
}
