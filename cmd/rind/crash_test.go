//go:build unix

package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	_ "image/png"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/llm/llmtest"
)

var (
	crashes   = flag.Int("crashes", 24, "how many times TestCrashes kills rind")
	crashSeed = flag.Uint64("crash-seed", 1, "the seed of the points at which it does")
)

// shiftEvents is about how many events an unbroken shift has.
const shiftEvents = 27

// A shift is the work that one message sets off: it writes and edits a file, runs a
// command, draws and saves a picture, and records a decision.
type shift int

func (s shift) message() string { return fmt.Sprintf("Shift %d", s) }
func (s shift) file() string    { return fmt.Sprintf("file-%d.txt", s) }
func (s shift) mark() string    { return fmt.Sprintf("mark-%d-", s) }

// content is many pages long, so that a write can be caught halfway.
func (s shift) content(state string) string {
	return state + "\n" + strings.Repeat(s.mark()+strings.Repeat("x", 100)+"\n", 600)
}

// shiftStep is the model: it goes by the results that the request holds.
func shiftStep(r llmtest.Request) llmtest.Step {
	_, number, found := strings.Cut(r.Messages[0].Content, "Shift ")
	n, err := strconv.Atoi(strings.TrimSpace(number))
	if !found || err != nil {
		return llmtest.Say("There is no shift.")
	}
	s := shift(n)
	call := func(name, format string, args ...any) llmtest.Call {
		return llmtest.Call{Name: name, Arguments: fmt.Appendf(nil, format, args...)}
	}
	step := llmtest.Step{Reasoning: "Next."}
	switch results := toolResults(r.Messages); len(results) {
	case 0:
		step.Calls = append(step.Calls, call("write_file", `{"path":%q,"content":%q}`, s.file(), s.content("draft")))
	case 1:
		step.Calls = append(step.Calls, call("edit_file", `{"path":%q,"old_text":"draft","new_text":"final"}`, s.file()), bashCall("echo "+s.mark()+" >> ran.log"))
	case 3:
		step.Calls = append(step.Calls, call("generate_image", `{"prompt":"A stall at night, %s"}`, s.mark()), call("generate_image", `{"prompt":"A stall at dawn"}`))
	case 5:
		var drawn struct{ Path string }
		_ = json.Unmarshal([]byte(results[3]), &drawn) // without a path the call fails, and so does the test
		step.Calls = append(step.Calls, call("save_artifact", `{"slug":"shot-%d","image_path":%q}`, s, drawn.Path),
			call("record_decision", `{"space_id":"series","decision":%q}`, s.mark()))
	default:
		step.Text = "Done."
	}
	return step
}

func newWorkshop(t testing.TB) *box {
	b := newBox(t, llmtest.Script{Default: shiftStep})
	b.run("init")
	b.run("space", "create", "series", "--name", "Series")
	b.run("space", "activate", "series", "Night scenes")
	return b
}

func (s shift) args() []string {
	return []string{"--model", textModels()[int(s)%4], "--image-model", "openai:gpt-image-2", "--mode", "trusted", "--json", "-p", s.message()}
}

// killAfter runs a shift, kills it a while after so many events, and returns the results that it had reported.
func (b *box) killAfter(s shift, events int, delay time.Duration) []rind.ToolResult {
	cmd := b.command(s.args()...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.t.Fatal(err)
	}
	var seen strings.Builder
	for lines := bufio.NewReader(stdout); ; events-- {
		if events == 0 {
			time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		}
		line, err := lines.ReadString('\n')
		if err != nil {
			break
		}
		seen.WriteString(line)
	}
	if err := cmd.Wait(); cmd.ProcessState.Exited() && err != nil {
		b.t.Fatalf("%s failed by itself: %v\n%.2000s", s.message(), err, seen.String()[max(0, seen.Len()-2000):])
	}
	return dataOf[rind.ToolResult](b.events(seen.String()))
}

// asTheModelReads words a shift's result. Its one command succeeds and prints nothing.
func asTheModelReads(result rind.ToolResult) string {
	if result.Name == "bash" && !result.IsError {
		return "exit 0\n[no output]"
	}
	return result.Content
}

func TestCrashes(t *testing.T) {
	const perProject = 8
	for first := 0; first < *crashes; first += perProject {
		t.Run(fmt.Sprint("from ", first), func(t *testing.T) {
			t.Parallel()
			b, random := newWorkshop(t), rand.New(rand.NewPCG(*crashSeed, uint64(first)))
			for s := shift(first); int(s) < min(first+perProject, *crashes) && !t.Failed(); s++ {
				events, delay := random.IntN(shiftEvents), time.Duration(random.IntN(3000))*time.Microsecond
				before := b.run("resume", "--json")
				results := b.killAfter(s, events, delay)
				t.Logf("%s: killed %v after event %d, with %d results reported", s.message(), delay, events, len(results))
				b.checkFilesParse()
				if len(results) > 0 || b.run("resume", "--json") != before {
					for _, history := range b.resumeEverywhere(b.newestSession()) {
						for _, result := range results {
							if !slices.Contains(toolResults(history), asTheModelReads(result)) {
								t.Errorf("the resumed history lacks the result of %s", result.Name)
							}
						}
					}
				}
				b.checkShift(s, results)
				if strays, _ := filepath.Glob(b.path(".rind-*")); len(strays) > 0 {
					t.Errorf("left among the user's files: %v", strays)
				}
				b.fake.Forget()
			}
		})
	}
}

func TestEightProcessesWorkOnOneProject(t *testing.T) {
	t.Parallel()
	b := newWorkshop(t)
	var group sync.WaitGroup
	outputs := make([][]byte, 8)
	for i := range outputs {
		group.Go(func() {
			var err error
			if outputs[i], err = b.command(shift(i).args()...).Output(); err != nil {
				t.Errorf("process %d: %v", i, err)
			}
		})
	}
	group.Wait()
	b.checkFilesParse()
	for i, output := range outputs {
		results := dataOf[rind.ToolResult](b.events(string(output)))
		if b.checkShift(shift(i), results); len(results) != 7 {
			t.Errorf("process %d reported %d results", i, len(results))
		}
	}
}

// checkShift checks that nothing is half done or done twice, and that what was reported is there.
func (b *box) checkShift(s shift, reported []rind.ToolResult) {
	b.t.Helper()
	text, _ := os.ReadFile(b.path(s.file()))
	log, _ := os.ReadFile(b.path("ran.log"))
	draft, final, runs := string(text) == s.content("draft"), string(text) == s.content("final"), bytes.Count(log, []byte(s.mark()))
	if text != nil && !draft && !final || runs > 1 {
		b.t.Errorf("%s has %d bytes, and the command ran %d times", s.file(), len(text), runs)
	}
	for _, result := range reported {
		var there bool
		switch result.Name {
		case "write_file":
			there = draft || final
		case "edit_file":
			there = final
		case "bash":
			there = runs == 1
		case "record_decision":
			there = strings.Count(b.read(".rind/spaces/series/decisions.jsonl"), s.mark()) == 1
		case "generate_image", "save_artifact":
			var saved struct{ Path, SHA256 string }
			there = json.Unmarshal([]byte(result.Content), &saved) == nil && fmt.Sprintf("%x", sha256.Sum256([]byte(b.read(saved.Path)))) == saved.SHA256
		}
		if result.IsError || !there {
			b.t.Errorf("%s: %s reported %.300q, which isn't there", s.message(), result.Name, result.Content)
		}
	}
	// An artifact is there with its provenance, or not at all.
	if slug := fmt.Sprint("shot-", s); strings.Contains(b.run("artifact", "list", "--json"), `"`+slug+`"`) {
		b.run("artifact", "verify", slug)
	}
}

// checkFilesParse reads all that rind has stored. Only a session's own log may
// end in part of a line, since the kernel can stop a write between two pages.
func (b *box) checkFilesParse() {
	b.t.Helper()
	check := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		sound := true
		switch filepath.Ext(path) {
		case ".json":
			sound = json.Valid(data)
		case ".png":
			_, _, err := image.Decode(bytes.NewReader(data))
			sound = err == nil
		case ".jsonl":
			for line := range bytes.Lines(data) {
				torn := line[len(line)-1] != '\n' && filepath.Base(filepath.Dir(filepath.Dir(path))) == "sessions"
				sound = sound && (json.Valid(line) || torn)
			}
		}
		if !sound {
			b.t.Errorf("%s doesn't parse: %.200q", path, data)
		}
		return err
	}
	for _, dir := range []string{b.dir, b.home} {
		if err := filepath.WalkDir(dir, check); err != nil {
			b.t.Fatal(err)
		}
	}
}
