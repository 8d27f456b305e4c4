// Package program speaks through programs on the user's machine: espeak-ng, say and piper.
// Only those three are ever run, from the PATH, and the text goes to them on stdin.
package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/llm"
)

const (
	wavHeader    = 44
	maxRecording = 64 << 20
)

// A Program is a speech model that costs nothing. Its Name is only the program's.
type Program interface {
	llm.SpeechModel
	// ModelFor names what speaks a request, as "program:model". It is the same on every machine.
	ModelFor(llm.SpeechRequest) string
}

// ErrNoSystemVoice says how to get one.
var ErrNoSystemVoice = errors.New("this machine has no voice of its own; install espeak-ng, or set speech_model")

// System returns the system's own voice, which runs with the environment that environ gives.
func System(environ func() []string) (Program, error) {
	if path, err := exec.LookPath("say"); err == nil && runtime.GOOS == "darwin" { // elsewhere it is another program
		return say{runner{path, environ}}, nil
	}
	path, err := exec.LookPath("espeak-ng")
	if err != nil {
		return nil, ErrNoSystemVoice
	}
	return espeak{runner{path, environ}}, nil
}

type runner struct {
	path    string
	environ func() []string
}

func (r runner) run(ctx context.Context, input string, args ...string) (string, error) {
	cmd := child.Command(ctx, r.path, args...)
	cmd.Env = append(r.environ(), "PYTHONUTF8=1") // piper would read stdin in the locale's encoding
	cmd.Stdin = strings.NewReader(input)
	complaint := child.NewTail(300)
	cmd.Stderr = complaint
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", filepath.Base(r.path), err, plaintext.Line(words.Line(complaint.String()), 300))
	}
	return string(out), nil
}

// record runs the program with the path of a WAV to write as its last argument.
func (r runner) record(ctx context.Context, text string, args ...string) (llm.SpeechReply, error) {
	dir, err := os.MkdirTemp("", "rind-speech-")
	if err != nil {
		return llm.SpeechReply{}, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "line.wav")
	if _, err := r.run(ctx, withoutMarkup(text)+"\n", append(args, path)...); err != nil {
		return llm.SpeechReply{}, err
	}
	audio, err := disk.ReadFile(path, maxRecording)
	if err != nil || len(audio) <= wavHeader {
		return llm.SpeechReply{}, fmt.Errorf("%s made no sound; check that the voice speaks this language", filepath.Base(r.path))
	}
	return llm.SpeechReply{Audio: audio, Format: "wav"}, nil
}

// withoutMarkup leaves one line of words. All three programs obey what is between [[ and ]],
// and espeak-ng takes a control character to start a command.
func withoutMarkup(text string) string {
	return words.Line(strings.Map(func(r rune) rune {
		if r == '[' || r == ']' || unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}
