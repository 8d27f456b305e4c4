package main

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/llm/llmtest"
)

func agreeableBox(t *testing.T) *box {
	return newBox(t, llmtest.Script{Steps: []llmtest.Step{{Text: "ok", Times: -1}}})
}

// fed runs rind to its end with this stdin.
func (b *box) fed(in io.Reader, args ...string) (stderr string, status int) {
	var errOut bytes.Buffer
	cmd := b.command(args...)
	cmd.Stdin, cmd.Stderr = in, &errOut
	_ = cmd.Run() // the status says how it went
	return errOut.String(), cmd.ProcessState.ExitCode()
}

func TestStdinIsAttached(t *testing.T) {
	b := agreeableBox(t)
	diff := strings.Repeat("+a line of a large diff\n", 80000) + "+the end"
	for input, want := range map[string]string{diff: diff, "\xff\xfeh\x00\xe9\x00": "stdin:\nhé"} {
		stderr, status := b.fed(strings.NewReader(input), "ask", "Review", "--stdin")
		if status != 0 || strings.Contains(stderr, "--stdin") {
			t.Fatalf("exit %d: %s", status, stderr)
		}
		requests := b.fake.Requests()
		if message := requests[len(requests)-1].Messages[0]; !strings.Contains(message.Content+message.Context, want) {
			t.Errorf("the model got %.300q, not %.30q", message.Content+message.Context, want)
		}
	}
	for input, want := range map[string]string{" \n": "is empty", "a\x00b": "neither text", diff + diff + diff: "4 MB"} {
		if stderr, status := b.fed(strings.NewReader(input), "-p", "Review", "--stdin"); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("exit %d, want %q: %s", status, want, stderr)
		}
	}
	if n := len(b.fake.Requests()); n != 2 {
		t.Errorf("there were %d requests", n)
	}
}

func TestStdinIsLeftUnreadWithAWarning(t *testing.T) {
	b := agreeableBox(t)
	for name, c := range map[string]struct {
		feed func(pipe *os.File)
		left string
	}{
		"waiting": {func(pipe *os.File) { _, _ = pipe.WriteString("next\n") }, "next\n"},
		"slow": {func(pipe *os.File) {
			time.AfterFunc(250*time.Millisecond, func() { _, _ = pipe.WriteString("late\n") })
		}, "late\n"},
		"idle":   {func(*os.File) {}, ""},
		"closed": {func(pipe *os.File) { pipe.Close() }, ""},
	} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		c.feed(writer)
		stderr, status := b.fed(reader, "-p", "hi")
		writer.Close()
		left, _ := io.ReadAll(reader)
		reader.Close()
		if status != 0 || string(left) != c.left || strings.Contains(stderr, "--stdin") != (c.left != "") {
			t.Errorf("%s: exit %d, left %q: %s", name, status, left, stderr)
		}
	}
}
