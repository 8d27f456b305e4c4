package mcpclient

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rind/rind/internal/base/plaintext"
)

const (
	keptStderr = 2000
	// A report quotes at most this much of it, to fit a warning.
	quotedLines = 3
	quotedWidth = 240
	// shortestSecret keeps a value such as "1" from being hidden wherever it occurs.
	shortestSecret = 8
)

// A programInput is a server's standard input. It tells a program that left by
// itself from one that left because rind closed this, since both may exit with 0.
type programInput struct {
	pipe      io.WriteCloser
	closed    atomic.Bool
	leftFirst atomic.Bool
}

func (in *programInput) Write(data []byte) (int, error) {
	n, err := in.pipe.Write(data)
	if err != nil {
		in.noteGone()
	}
	return n, err
}

func (in *programInput) Close() error {
	in.closed.Store(true)
	return in.pipe.Close()
}

func (in *programInput) noteGone() {
	if !in.closed.Load() {
		in.leftFirst.Store(true)
	}
}

// describeExit says how a program ended, and what it said last.
func describeExit(state *os.ProcessState, stderr string, redact func(string) string) string {
	how := fmt.Sprintf("it exited with status %d", state.ExitCode())
	if !state.Exited() {
		how = "it was ended by " + state.String()
	}
	if _, rest, found := strings.Cut(stderr, "\n"); found && len(stderr) == keptStderr && strings.TrimSpace(rest) != "" {
		stderr = rest // the first line may start inside a key
	}
	// Redacted before it is cut, or the cut could fall inside a key.
	said := lastWords(redact(plaintext.Clean(stderr)))
	if said == "" {
		return how + " and printed no error"
	}
	return how + ": " + said
}

// lastWords picks what most likely says why a program ended: the last line
// that names an error, which a stack trace may follow, or else the last few.
func lastWords(stderr string) string {
	lines := slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	for _, line := range slices.Backward(lines) {
		if strings.Contains(line, "Error") {
			return plaintext.Line(line, quotedWidth)
		}
	}
	lines = lines[max(0, len(lines)-quotedLines):]
	for len(lines) > 1 && len(strings.Join(lines, " | ")) > quotedWidth {
		lines = lines[1:]
	}
	return plaintext.Line(strings.Join(lines, " | "), quotedWidth)
}

// hideValues puts ${NAME} in place of each value that the server got from a
// variable, or has under a name that suggests a secret.
func (s Server) hideValues(text string) string {
	names := map[string]string{}
	for name, value := range s.Env {
		if namesSecret(name) {
			names[value] = name
		}
	}
	for name, value := range s.variables {
		names[value] = name
	}
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, value := range slices.SortedFunc(maps.Keys(names), longestFirst) {
		if len(value) >= shortestSecret {
			text = strings.ReplaceAll(text, value, "${"+names[value]+"}")
		}
	}
	return text
}
