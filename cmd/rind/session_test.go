//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func bashCall(command string) llmtest.Call {
	return llmtest.Call{Name: "bash", Arguments: fmt.Appendf(nil, `{"command":%q}`, command)}
}

// awaitFile waits for a running rind to make a file.
func (b *box) awaitFile(name string) {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(b.path(name)); err == nil {
			return
		}
	}
	b.t.Fatalf("%s was never made", name)
}

// resumeEverywhere continues a session on each text API, and returns the
// history that each was sent.
func (b *box) resumeEverywhere(session string) [][]llm.Message {
	b.t.Helper()
	var histories [][]llm.Message
	for _, model := range textModels() {
		b.fake.Add(llmtest.Step{Match: "Where were we?", Text: "Here."})
		b.run("--model", model, "--resume", session, "-p", "Where were we?")
		requests := b.fake.Requests()
		histories = append(histories, requests[len(requests)-1].Messages)
	}
	return histories
}

func (b *box) newestSession() string {
	b.t.Helper()
	var list []struct{ ID string }
	if err := json.Unmarshal([]byte(b.run("resume", "--json")), &list); err != nil || len(list) == 0 {
		b.t.Fatalf("no session is listed: %v", err)
	}
	return list[0].ID
}

func toolResults(history []llm.Message) (results []string) {
	for _, m := range history {
		if m.Role == llm.RoleTool {
			results = append(results, m.Content)
		}
	}
	return results
}

func TestStoppedDuringTheSecondOfThreeCalls(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGHUP: 130, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			b := newBox(t, llmtest.Script{Steps: []llmtest.Step{{Reasoning: "Three things.", Calls: []llmtest.Call{
				bashCall("echo one >> log; echo first done"),
				bashCall("echo two >> log; touch started; while kill -0 $PPID; do sleep 0.1; done"),
				bashCall("echo three >> log"),
			}}}})
			cmd := b.command("--model", "anthropic:fake", "--mode", "trusted", "-p", "Do three things")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			b.awaitFile("started")
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != status {
				t.Fatalf("ended with %v, want status %d", err, status)
			}
			for _, history := range b.resumeEverywhere(b.newestSession()) {
				results := toolResults(history)
				if len(results) != 3 || !strings.Contains(results[0], "first done") ||
					!strings.Contains(results[1], "interrupted") || strings.Contains(results[1], "did not run") || !strings.Contains(results[2], "did not run") {
					t.Errorf("the results are %q", results)
				}
			}
			if log := b.read("log"); log != "one\ntwo\n" {
				t.Errorf("these ran: %q", log)
			}
		})
	}
}

func TestADamagedSessionResumesAndIsLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		damage        func(string) string
		warning, kept string
	}{
		"torn":          {func(s string) string { return s[:strings.LastIndex(s, "file-text")] }, "unreadable line", "Read it"},
		"bad middle":    {func(s string) string { return strings.Replace(s, `{"role":"assistant"`, `{"role:"assistant"`, 1) }, "unreadable line", "All read"},
		"emptied":       {func(string) string { return "" }, "", "Where were we?"},
		"saved in CRLF": {func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n\r\n") }, "", "Read it\u2028now"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Use("read_file", `{"path":"a.txt"}`), llmtest.Say("All read")}})
			b.write("a.txt", "file-text")
			b.run("init")
			b.run("-p", "Read it\u2028now")
			id := b.newestSession()
			path := filepath.Join(".rind", "sessions", id, "messages.jsonl")
			damaged := c.damage(b.read(path))
			b.write(path, damaged)

			b.fake.Add(llmtest.Say("Here."))
			if _, stderr, _ := b.try("--resume", id, "-p", "Again"); !strings.Contains(stderr, c.warning) {
				t.Errorf("no warning in %q", stderr)
			}
			for _, history := range b.resumeEverywhere(id) {
				if !slices.ContainsFunc(history, func(m llm.Message) bool { return strings.Contains(m.Content, c.kept) }) {
					t.Errorf("%q is not in %+v", c.kept, history)
				}
			}
			if b.read(path) != damaged {
				t.Error("the original session was changed")
			}
		})
	}
}

// Every order of two providers, with reasoning, parallel calls and an image in the history.
func TestTheProviderChangesBetweenAnyTwoTurns(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.write("a.txt", "text")
	b.write("a.png", string(llmtest.PNG(32, 32, "a")))
	order := []int{0, 1, 0, 2, 0, 3, 1, 2, 1, 3, 2, 3, 0}
	for turn, model := range order {
		b.fake.Add(llmtest.Step{Reasoning: "Both at once.", Calls: []llmtest.Call{
			{Name: "read_file", Arguments: []byte(`{"path":"a.txt"}`)}, {Name: "read_file", Arguments: []byte(`{"path":"a.png"}`)},
		}}, llmtest.Step{Reasoning: "Seen.", Text: "Done."})
		args := []string{"--model", textModels()[model], "-p", fmt.Sprint("Turn ", turn)}
		if turn > 0 {
			args = append(args, "--resume", "last")
		}
		b.run(args...)
	}
	requests := b.fake.Requests()
	if got := len(toolResults(requests[len(requests)-1].Messages)); got != 2*len(order) {
		t.Errorf("the last request has %d results", got)
	}
	if err := b.fake.Err(); err != nil {
		t.Error(err)
	}
}

func TestAClonedSessionGrantsNothing(t *testing.T) {
	t.Parallel()
	write := llmtest.Use("write_file", `{"path":"out.txt","content":"x"}`)
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{write, llmtest.Say("Refused."), write, llmtest.Say("Written.")}})
	b.write(".rind/project.json", `{"id":"cloned"}`)
	b.write(".rind/sessions/20260101-000000-00000000/meta.json", `{"format_version":1}`)
	b.write(".rind/sessions/20260101-000000-00000000/journal.jsonl", `{"grants":["write_file"],"seq":1}`+"\n")
	args := []string{"--resume", "20260101-000000-00000000", "-p", "Write it"}
	if _, stderr, status := b.try(args...); status != 3 {
		t.Fatalf("exit %d: %s", status, stderr)
	}
	b.run("trust")
	b.run(args...)
}
