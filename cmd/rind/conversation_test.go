//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

// echoBox has a model that answers every message with "Noted.", unless a step is added.
func echoBox(t *testing.T) *box {
	b := newBox(t, llmtest.Script{Default: func(llmtest.Request) llmtest.Step { return llmtest.Say("Noted.") }})
	b.run("init")
	return b
}

// say sends one message in trusted mode, and returns the ids of its conversation and its session.
func (b *box) say(text string, args ...string) (thread, session string) {
	b.t.Helper()
	events := b.events(b.run(append([]string{"--mode", "trusted", "--json", "-p", text}, args...)...))
	last := events[len(events)-1]
	return last.Meta.ThreadID, last.Data.(rind.RunFinished).Session
}

// heard returns the user's messages in the newest request.
func (b *box) heard() string {
	requests := b.fake.Requests()
	var said []string
	for _, m := range requests[len(requests)-1].Messages {
		if m.Role == llm.RoleUser {
			text := m.Text() // what rind attached comes first
			said = append(said, text[strings.LastIndexByte(text, '\n')+1:])
		}
	}
	return strings.Join(said, " | ")
}

func (b *box) wantHeard(want string) {
	b.t.Helper()
	if got := b.heard(); got != want {
		b.t.Errorf("the model has %q, want %q", got, want)
	}
}

func writeStep(name, content string) llmtest.Step {
	return llmtest.Use("write_file", fmt.Sprintf(`{"path":%q,"content":%q}`, name, content))
}

func bashStep(command string) llmtest.Step {
	return llmtest.Step{Calls: []llmtest.Call{bashCall(command)}}
}

func TestSlashUndoTakesBackItsOwnConversation(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.fake.Add(writeStep("a", "A"))
	first, _ := b.say("Write a")
	b.fake.Add(writeStep("b", "B"))
	b.say("Write b")

	b.say("/undo", "--resume", first)
	b.absent("a")
	wantParts(t, b.run("--resume", first, "-p", "/undo"), "Nothing to undo")
	if b.read("b") != "B" {
		t.Error("the other conversation's file changed")
	}
	b.run("redo", "--resume", first)
	if b.read("a") != "A" {
		t.Error("redo didn't bring a back")
	}
}

func TestAConversationGoesOnAcrossTerminalAndBrowser(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	thread, firstSession := b.say("one")
	s := b.serve()
	s.Say(thread, "two").Rest()

	again, _ := b.say("three", "--resume", thread)
	b.wantHeard("one | two | three")
	if again != thread {
		t.Errorf("the conversation's id changed to %s", again)
	}

	stdout, stderr, _ := b.try("--resume", firstSession, "-p", "aside")
	wantParts(t, stdout+stderr, "has gone on since", "new conversation")
	b.wantHeard("one | aside")

	s.Say(thread, "four").Rest()
	b.wantHeard("one | two | three | four")
	wantSpoken(t, getJSON[servedThread](s, "/api/threads/"+thread).Events, "<one>Noted.<two>Noted.<three>Noted.<four>Noted.")
	wantParts(t, b.run("session", "events", thread), "model_request")
}

func TestParallelResumesLoseNothing(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	thread, _ := b.say("start")
	var runs sync.WaitGroup
	for i := range 4 {
		runs.Go(func() {
			if out, err := b.command("--resume", thread, "-p", fmt.Sprint("part-", i)).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	runs.Wait()
	b.say("end", "--resume", thread)
	wantParts(t, b.heard(), "start", "part-0", "part-1", "part-2", "part-3", "end")
}

func TestReadingStatusLeavesJobsAlone(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.fake.Add(llmtest.Use("bash", `{"command":"while [ ! -e go ]; do sleep 0.05; done; touch alive","background":true}`))
	s := b.serve("--mode", "trusted")
	s.Say("worker", "Start it").Rest()
	for i := range 70 {
		s.Get(fmt.Sprint("/api/project?thread=looked-", i)).Want(200).Text()
		s.Send(fmt.Sprint("used-", i), rind.UserCommand{Name: "cost"}.Event()).Rest()
	}
	b.write("go", "")
	b.awaitFile("alive")
}

func TestEarlierTurnsLookTheSameAfterKill9(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	s := b.serve()
	b.fake.Add(writeStep("yes.txt", "y"), writeStep("no.txt", "n"), llmtest.Step{Fail: "out of credit"})
	note := rind.Attachment{Name: "brief.txt", Data: []byte("be brief")}
	asked := askedIn(s.Send("a", rind.UserText{Content: "Write", Attachments: []rind.Attachment{note}}.Event()))
	asked = askedIn(s.Send("a", rind.ApprovalResponse{ID: asked.ID, Decision: rind.Yes}.Event()))
	s.Send("a", rind.ApprovalResponse{ID: asked.ID, Decision: rind.No}.Event()).Rest()
	before := sinceCleared(t, s)
	wantParts(t, before, `"decision":"yes"`, `"decision":"no"`, `"type":"error"`, "brief.txt")

	for _, text := range []string{"killed once", "killed twice"} {
		b.fake.Add(llmtest.Step{Text: "Half of a reply, and the rest", Silent: true})
		s.Say("a", text).Until(rind.TypeTextDelta)
		s.kill()
		s = b.serve()
		after := sinceCleared(t, s)
		if !strings.HasPrefix(after, before) || strings.Count(after, text) != 1 {
			t.Fatalf("before the kill:\n%s\nafter it:\n%s", before, after)
		}
		before = after
	}
}

// sinceCleared returns the events that a browser would draw for the thread "a", a line each.
func sinceCleared(t *testing.T, s *site) (lines string) {
	for _, e := range getJSON[servedThread](s, "/api/threads/a").Events {
		line, err := json.Marshal(e)
		if err != nil {
			t.Fatal(err)
		}
		lines += string(line) + "\n"
		if e.Type == "cleared" {
			lines = ""
		}
	}
	return lines
}

func TestResumeListsConversationsWithTheirTurns(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.write("a.txt", "text")
	read := llmtest.Use("read_file", `{"path":"a.txt"}`)
	b.fake.Add(read, read, read)
	long, _ := b.say("The first thing")
	short, _ := b.say("Another matter")
	b.say("The second thing", "--resume", long)

	var rows []string
	for line := range strings.Lines(b.run("resume")) {
		fields := strings.Fields(line)
		rows = append(rows, fields[0]+" "+strings.Join(fields[3:], " "))
	}
	want := []string{long + " 2 The first thing", short + " 1 Another matter"}
	if got := rows[1:]; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAskAnswersInAReadOnlyClone(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.write("a.txt", "the answer")
	b.fake.Add(llmtest.Use("read_file", `{"path":"a.txt"}`), llmtest.Say("It says so."))
	cmd := b.unprivileged("ask", "What does a.txt say?")
	setModes := func(folder, file fs.FileMode) {
		_ = filepath.WalkDir(b.dir, func(path string, entry fs.DirEntry, _ error) error {
			if entry.IsDir() {
				return os.Chmod(path, folder)
			}
			return os.Chmod(path, file)
		})
	}
	setModes(0o555, 0o444)
	defer setModes(0o755, 0o644)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	wantParts(t, string(out), "It says so.", "not saved")
	wantParts(t, strings.Join(toolResults(b.fake.Requests()[1].Messages), ""), "the answer")
}

// unprivileged returns rind as a user whom permissions bind, which root is not.
func (b *box) unprivileged(args ...string) *exec.Cmd {
	b.t.Helper()
	cmd := b.command(args...)
	if os.Geteuid() != 0 {
		return cmd
	}
	const nobody = 65534
	scratch := filepath.Dir(b.dir)
	program := filepath.Join(scratch, "rind")
	b.write(program, b.read(cmd.Path))
	for _, path := range []string{program, scratch, filepath.Dir(scratch)} {
		if err := os.Chmod(path, 0o755); err != nil {
			b.t.Fatal(err)
		}
	}
	err := filepath.WalkDir(scratch, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) })
	if err != nil {
		b.t.Fatal(err)
	}
	cmd.Path = program
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return cmd
}

func TestAFolderThatBecomesAProjectKeepsItsConversations(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{bashStep("touch a"), llmtest.Say("Made."), llmtest.Say("Still here.")}})
	thread, _ := b.say("before")
	b.run("init")
	b.say("after", "--resume", thread)
	b.wantHeard("before | after")
	b.run("rewind", "1")
	b.absent("a")
}

func TestARewoundConversationCanBeNamedByItsOldSession(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.fake.Add(bashStep("touch a"))
	_, old := b.say("make a")
	b.run("rewind", "1")
	b.run("redo")
	wantParts(t, b.run("diff", "--turn", "1", "--resume", old), "b/a")

	// Leaving without a message starts no conversation, so the session is the way back.
	wantParts(t, b.run("resume", old), "new conversation", "rind resume "+old)
	b.run("rewind", "1", "--files-only", "--resume", old)
	b.absent("a")
}
