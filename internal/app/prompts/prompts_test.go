package prompts_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/apptest"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/prompts"
	"github.com/rind/rind/internal/tools/workspace/treetest"
	"github.com/rind/rind/llm/llmtest"
)

func TestArgumentsAreFilledInOrAppended(t *testing.T) {
	tree := treetest.New(t, nil)
	for _, c := range [][3]string{
		{"Fix $ARGUMENTS.", "a $1 b", "Fix a $1 b."},
		{"$2 before $1, for $1.50 or $9", `don't "b c"`, "b c before don't, for $1.50 or $9"},
		{"Only $ARGUMENTS[0]", "a b", "Only a\n\nArguments: a b"},
		{"Review", "a", "Review\n\nArguments: a"},
		{"Review", "", "Review"},
	} {
		tree.Write(".rind/commands/x.md", c[0])
		list, _ := prompts.Load(tree.Policy)
		if got := list[0].Expand(c[1]); got != c[2] {
			t.Errorf("%q with %q gave %q", c[0], c[1], got)
		}
	}
}

func TestWhichFileANameMeans(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		"../home/.claude/commands/fix.md": "user's", "../home/.claude/commands/git/Sum Up.md": "# Sum it up", ".env": "secret",
		".claude/commands/fix.md":  "---\ndescription: Fix: an issue\nargument-hint: [id] [why]\n---\nproject's",
		".claude/commands/undo.md": "mine", ".claude/commands/q.md": "mine",
	})
	tree.Must(os.Symlink("../../.env", tree.Path(".claude/commands/leak.md")))
	list, notes := prompts.Load(tree.Policy)
	if got := fmt.Sprint(list); got != "[{{fix [id] [why] Fix: an issue []} project's} {{git:sum-up  Sum it up []} # Sum it up}]" {
		t.Errorf("got %s", got)
	}
	treetest.Holds(t, fmt.Sprint(notes), "/undo is built in", "leak.md: left out: it is protected")
}

func TestACommandBeginsATurnUnderTheDenyRules(t *testing.T) {
	a := apptest.Open(t)
	for name, text := range map[string]string{
		"commands/ship.md":       "---\nallowed-tools: Bash\n---\nShip $1 after !`touch ran`",
		"settings.json":          `{"permissions":{"deny":["Bash(touch:*)","Edit(./gen/**)","Odd(x)"]}}`,
		"agents/team/checker.md": "---\ndescription: Checks the sums\n---\nCheck.",
		"skills/tidy/SKILL.md":   "---\nname: tidy\ndescription: Tidies the shed\n---\nTidy.",
	} {
		path := filepath.Join(a.Project.Root, ".claude", name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("can't write", path)
		}
	}
	a = a.Reopen(app.Options{})
	answer := func(line string) string {
		command, _ := control.ParseCommand(line)
		text, err := json.Marshal(a.Send(command.Event()))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	a.Fake.Add(llmtest.Use("bash", `{"command":"touch ran"}`))
	a.Fake.Add(llmtest.Use("write_file", `{"path":"gen/a","content":"x"}`))
	events := answer("/Ship v2")
	treetest.Holds(t, events, `"user:text"`, "!user:command", "denies bash(touch *)", "denies write_file", "Odd(x) doesn't hold")
	treetest.Holds(t, string(a.Fake.Requests()[0].Body), "Ship v2 after", "has not been run", "Checks the sums", "Tidies the shed")
	treetest.Holds(t, answer("/help"), "/ship")
	if _, err := os.Stat(filepath.Join(a.Project.Root, "ran")); err == nil {
		t.Error("the inline command ran")
	}
	for line, want := range map[string]bool{"/ship": true, "/help": false} {
		if command, _ := control.ParseCommand(line); a.Status("").BeginsTurn(command.Event()) != want {
			t.Errorf("%s should begin a turn: %v", line, want)
		}
	}
}
