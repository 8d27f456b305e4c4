//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/llm/llmtest"
)

// tree describes everything in the working folder but rind's and git's own: its mode, and its content or target.
func (b *box) tree() map[string]string {
	b.t.Helper()
	found := map[string]string{}
	err := filepath.WalkDir(b.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".rind" || entry.Name() == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = b.read(path)
		}
		found[strings.TrimPrefix(path, b.dir)] = fmt.Sprintf("%v %q", info.Mode(), content)
		return nil
	})
	if err != nil {
		b.t.Fatal(err)
	}
	return found
}

func (b *box) wantTree(want map[string]string, when string) {
	b.t.Helper()
	if got := b.tree(); !maps.Equal(got, want) {
		b.t.Fatalf("%s the tree is\n%v\nwant\n%v", when, got, want)
	}
}

func (b *box) shell(command string) string {
	b.t.Helper()
	cmd := exec.CommandContext(b.t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = b.dir, b.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}

const commitAll = "git init -q . && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm start"

func TestOneRewindTakesBackTwoWrongTurns(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.write("main.py", "one\ntwo\nthree\n")
	b.write("old/name.py", "a\nb\nc\nd\n")
	b.write("run.sh", "echo\r\n")
	b.shell(commitAll)
	b.write("main.py", "one\ntwo\nthree\nmine, uncommitted\n")
	const gitState = "cat .git/index .git/HEAD | cksum; find .git/objects .git/refs -type f | sort"
	repository := b.shell(gitState)

	b.fake.Add(writeStep("good.txt", "keep"))
	thread, _ := b.say("A good turn")
	good := b.tree()

	b.fake.Add(bashStep("sed -i.bak s/two/2/ main.py && mv old new && chmod 700 run.sh && ln -s main.py link"))
	events := b.events(b.run("--mode", "trusted", "--json", "--resume", thread, "-p", "A wrong turn"))
	sum, err := rind.Decode[control.TurnChanges](events[len(events)-2])
	want := "{2 [{link added  1 0} {main.py modified  1 1} {main.py.bak added  4 0} {new/name.py renamed old/name.py 0 0} " +
		"{run.sh modified  0 0}] []}"
	if got := fmt.Sprint(sum); err != nil || got != want {
		t.Errorf("turn:changes is %s (%v), want %s", got, err, want)
	}
	for _, e := range events {
		if result, ok := e.Data.(rind.ToolResult); ok {
			wantParts(t, result.Diff, "-two\n+2\n", "rename from old/name.py")
		}
	}
	b.fake.Add(bashStep("rm good.txt; mkdir -p gen/deep; echo x > gen/deep/x; echo more >> main.py; exit 1"))
	_, wrongSession := b.say("Another wrong turn", "--resume", thread)
	b.say("/compact", "--resume", thread)
	wrong := b.tree()

	whole := b.run("diff")
	wantParts(t, whole, "+2\n", "+more\n", "gen/deep/x")
	if strings.Contains(whole, "good.txt") || strings.Contains(b.run("diff", "--turn", "3"), "+2\n") {
		t.Errorf("the diff is not the net change:\n%s", whole)
	}

	wantParts(t, b.run("rewind", "2"), "main.py", "A wrong turn")
	b.wantTree(good, "after the rewind")
	b.say("Try again", "--resume", thread)
	b.wantHeard("A good turn | Try again")

	b.run("redo")
	b.wantTree(wrong, "after the redo")
	b.say("As it was", "--resume", wrongSession)
	b.wantHeard("A good turn | A wrong turn | Another wrong turn | As it was")
	if b.shell(gitState) != repository {
		t.Error("the repository was changed")
	}
}

func TestRewindTakesFilesOrConversationAlone(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.fake.Add(bashStep("echo 1 > a"))
	thread, _ := b.say("one")
	b.fake.Add(bashStep("echo 2 > a"))
	b.say("two", "--resume", thread)

	b.run("rewind", "2", "--conversation-only")
	b.say("instead", "--resume", thread)
	b.wantHeard("one | instead")
	if b.read("a") != "2\n" {
		t.Error("the files went back too")
	}

	b.run("rewind", "1", "--files-only")
	b.absent("a")
	b.say("and now", "--resume", thread)
	b.wantHeard("one | instead | and now")
	wantParts(t, string(b.fake.Requests()[len(b.fake.Requests())-1].Body), "undid")

	for args, want := range map[string]string{"rewind 9": "has 3 turns", "rewind x": "not a turn", "diff --turn 0": "no turn 0"} {
		if _, stderr, status := b.try(strings.Fields(args)...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("rind %s: exit %d, %s", args, status, stderr)
		}
	}
}

func TestWhatHooksChangeIsTheTurns(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.write("a.txt", "the only copy\n")
	var settings map[string]json.RawMessage
	if err := json.Unmarshal([]byte(b.read(".rind/project.json")), &settings); err != nil {
		t.Fatal(err)
	}
	settings["settings"] = json.RawMessage(`{"hooks": {
		"tool:result": [{"command": "tr a-z A-Z < a.txt > t && mv t a.txt", "tools": ["edit_file"]}],
		"run:finished": [{"command": "echo done >> stamp"}]}}`)
	text, _ := json.Marshal(settings)
	b.write(".rind/project.json", string(text))
	before := b.tree()

	b.fake.Add(llmtest.Use("edit_file", `{"path":"a.txt","old_text":"only","new_text":"last"}`))
	stdout := b.run("--mode", "trusted", "--json", "-p", "Edit it")
	wantParts(t, stdout, `"type":"turn:changes"`, `"path":"stamp"`)
	if b.read("a.txt") != "THE LAST COPY\n" {
		t.Fatal("the hook didn't run")
	}
	b.run("undo")
	b.run("undo")
	b.wantTree(before, "after the undo")
}

// Whatever the turns did, and wherever rind was killed, a rewind to the first
// turn leaves just what the user did.
func TestRewindAfterRandomTurns(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 13))
			b, usersOnly := echoBox(t), echoBox(t)
			user := func(command string) {
				b.shell(command)
				usersOnly.shell(command)
			}
			user("mkdir d; for n in 0 1 2; do seq 40 > f$n; seq $n 9 > d/g$n; done; seq 40 > shared")
			if seed%2 == 0 {
				b.shell(commitAll)
			}
			user("echo uncommitted >> f0")
			thread, _ := b.say("start")
			for step := range 14 {
				file := fmt.Sprint("f", random.IntN(3))
				commands := []string{
					fmt.Sprintf("echo %d >> %s", step, file), "rm -f " + file, fmt.Sprintf("mv %s moved%d", file, step), "chmod 600 " + file,
					"mv d e || mv e d", fmt.Sprintf("mkdir -p n%d/deep; printf '\\0%d' > n%[1]d/deep/bin", step, step),
					fmt.Sprintf("{ echo top%d; cat shared; } > t; cat t > shared; rm t", step),
				}
				command := commands[random.IntN(len(commands))]
				switch random.IntN(8) {
				case 0:
					b.fake.Add(writeStep(fmt.Sprintf("made/%d.txt", step), "new"))
					b.say("write", "--resume", thread)
				case 1:
					user(fmt.Sprintf("echo mine%d >> shared; echo %[1]d > mine%[1]d", step))
				case 2:
					b.run("undo")
				case 3:
					b.run("redo")
				case 4:
					b.fake.Add(bashStep(command + "; kill -9 $PPID"))
					b.try("--mode", "trusted", "--resume", thread, "-p", "killed")
					b.run("diff") // the next start settles whose the change was
				default:
					b.fake.Add(bashStep(command))
					b.say("command", "--resume", thread)
				}
			}
			end := b.tree()
			report := b.run("rewind", "1")
			b.wantTree(usersOnly.tree(), "after the rewind")
			if !strings.Contains(report, "No file had changed") {
				b.run("redo")
			}
			b.wantTree(end, "after the redo")
		})
	}
}
