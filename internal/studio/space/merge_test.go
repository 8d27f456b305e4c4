package space_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/space"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func TestTwoBranchesMergeWithoutAConflict(t *testing.T) {
	// The files are as the last release wrote them, with no .gitattributes.
	store := seriesOf(t, map[string]string{
		"canon.md": "# Canon\n\n## Voice\n- TBD\n\n## Visual Style\n- TBD\n",
		"plan.md":  "# Plan\n",
		"decisions.jsonl": `{"id":"a","scope":"space","decision":"blue","weight":1,"status":"active","created_at":"2020-01-01T00:00:00Z"}
{"id":"b","scope":"space","decision":"tall","weight":1,"status":"active","created_at":"2020-01-02T00:00:00Z"}
`,
		"memory.jsonl": `{"id":"m","content":"rain","status":"provisional"}` + "\n",
	})
	root := store.Root
	commit := func() {
		git(t, root, "add", ".rind/spaces")
		git(t, root, "commit", "-m", "work")
	}
	work := func(colour string, doc space.Document) {
		must(store.Decide("cafe", space.Decision{Decision: colour, Supersedes: "a"}))
		must(store.AddFeedback("cafe", space.Feedback{Signal: colour}))
		must(store.Remember("cafe", space.MemoryItem{Content: colour}))
		must(store.AddCompaction("cafe", space.Compaction{Summary: colour}))
		if err := store.Edit("cafe", doc, space.Revision{Section: "Voice", Text: colour}.Apply); err != nil {
			t.Fatal(err)
		}
	}
	git(t, root, "init", "-b", "main")
	commit()
	git(t, root, "checkout", "-b", "theirs")
	work("red", space.Canon)
	must(store.Decide("cafe", space.Decision{Decision: "short", Supersedes: "b"}))
	must(store.Promote("cafe", "m", space.Decision{}))
	commit()
	git(t, root, "checkout", "main")
	work("green", space.Plan)
	commit()
	git(t, root, "merge", "theirs")

	var warnings []error
	store.Warn = func(err error) { warnings = append(warnings, err) }
	all := must(store.Whole("cafe"))
	if len(all.Feedback) != 2 || len(all.MemoryItems) != 2 || all.Summary != "green" || len(warnings) != 1 || store.Sound("cafe") != nil {
		t.Errorf("got %+v, with the warnings %v", all, warnings)
	}
	if got := rules(store); got != "rain short green" {
		t.Errorf("in force: %s", got)
	}
	must(store.Decide("cafe", space.Decision{Decision: "teal", Supersedes: all.Decisions[2].ID}))
	warnings = nil
	if got := rules(store); got != "teal rain short" || warnings != nil {
		t.Errorf("once settled, in force: %s, with the warnings %v", got, warnings)
	}
	stored := string(must(os.ReadFile(filepath.Join(store.Folder("cafe"), "decisions.jsonl"))))
	if strings.Count(stored, `"active"`) != 3 {
		t.Errorf("a program that goes by status reads other rules:\n%s", stored)
	}
}
