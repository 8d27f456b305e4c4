// Package ffmpeg runs the ffmpeg and ffprobe programs, so that a file's name is
// never an option, and its content can't make them open anything else.
package ffmpeg

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/base/plaintext"
)

// Installed reports whether both programs are on the PATH. It starts neither.
func Installed() bool {
	_, noFFmpeg := exec.LookPath("ffmpeg")
	_, noFFprobe := exec.LookPath("ffprobe")
	return noFFmpeg == nil && noFFprobe == nil
}

// Check says how to install ffmpeg, if it is missing or can't encode H.264.
func Check(ctx context.Context) error {
	advice := map[string]string{"darwin": "`brew install ffmpeg`", "windows": "`winget install Gyan.FFmpeg`"}[runtime.GOOS]
	advice = cmp.Or(advice, "`sudo apt install ffmpeg`, or your system's like")
	if !Installed() {
		return fmt.Errorf("a video needs the programs ffmpeg and ffprobe, which are not on the PATH; install them with %s", advice)
	}
	var encoders bytes.Buffer
	if _, err := (Call{Args: []string{"-encoders"}, Stdout: &encoders}).Run(ctx); err != nil {
		return err
	}
	if !strings.Contains(encoders.String(), " libx264 ") {
		return fmt.Errorf("this ffmpeg was built without the H.264 encoder libx264; install a full build with %s", advice)
	}
	return nil
}

// Input returns the arguments that open a user's file, given by its absolute path. Playlists,
// scripts and name patterns, which lead to other files, are not among the formats.
func Input(path string) []string {
	const formats = "mov,matroska,avi,mpegts,mpeg,flv,asf,gif,wav,w64,aiff,caf,mp3,aac,ogg,flac,amr"
	return []string{"-protocol_whitelist", "file", "-format_whitelist", formats, "-i", "file:" + path}
}

// A Call is one run of ffmpeg.
type Call struct {
	Args   []string
	Dir    string
	Stdin  io.Reader
	Stdout io.Writer
	// Verbose has filters' reports logged, beside errors.
	Verbose bool
}

// Run returns the end of ffmpeg's log. When ctx ends, ffmpeg is killed.
func (c Call) Run(ctx context.Context) (log string, err error) {
	level := "error"
	if c.Verbose {
		level = "info"
	}
	c.Args = append([]string{"-hide_banner", "-nostdin", "-nostats", "-v", level}, c.Args...)
	return c.run(ctx, "ffmpeg")
}

func (c Call) run(ctx context.Context, program string) (log string, err error) {
	tail := child.NewTail(4 << 10)
	cmd := child.Command(ctx, program, c.Args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Stdin, c.Stdout, tail
	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		said := regexp.MustCompile(`\[[^\]]* @ (0x)?[0-9a-f]+\] `).ReplaceAllString(tail.String(), "")
		return "", fmt.Errorf("%s: %w: %s", program, err, plaintext.Line(said[max(0, len(said)-300):], 300))
	}
	return tail.String(), nil
}

// Media is what a file holds.
type Media struct {
	// Seconds is 0 if the file doesn't say.
	Seconds        float64
	Picture, Sound bool
}

// ErrUnreadable is the error for a file that [Input] doesn't open.
var ErrUnreadable = errors.New("it is not a sound or a video that rind reads; save it as MP4, MOV, WebM, WAV, MP3, M4A, OGG or FLAC")

// Probe looks at a user's file.
func Probe(ctx context.Context, path string) (Media, error) {
	const entries = "format=duration:stream=codec_type:stream_disposition=attached_pic"
	var printed bytes.Buffer
	call := Call{Args: slices.Concat([]string{"-v", "error", "-of", "json", "-show_entries", entries}, Input(path)), Stdout: &printed}
	_, err := call.run(ctx, "ffprobe")
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return Media{}, ErrUnreadable
	}
	if err != nil {
		return Media{}, err
	}
	var report struct {
		Format  struct{ Duration string }
		Streams []struct {
			Type        string `json:"codec_type"`
			Disposition struct {
				Cover int `json:"attached_pic"`
			}
		}
	}
	if err := json.Unmarshal(printed.Bytes(), &report); err != nil {
		return Media{}, fmt.Errorf("read ffprobe's report: %w", err)
	}
	var media Media
	media.Seconds, _ = strconv.ParseFloat(report.Format.Duration, 64) // a browser's recording has none
	for _, stream := range report.Streams {
		media.Picture = media.Picture || stream.Type == "video" && stream.Disposition.Cover == 0
		media.Sound = media.Sound || stream.Type == "audio"
	}
	return media, nil
}
