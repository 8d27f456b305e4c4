package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/internal/base/unidiff"
)

const gitDiff = "diff --git a/price.go b/price.go\nindex 1..2 100644\n" + editDiff +
	`diff --git a/notes.md "b/docs/\344\273\267\346\240\274.md"
similarity index 80%
rename from notes.md
rename to "docs/\344\273\267\346\240\274.md"
--- a/notes.md
+++ "b/docs/\344\273\267\346\240\274.md"
@@ -1,2 +1,2 @@
 # 价格
-西瓜每个三元，李子每斤十二元。如果还要调整别的水果，请告诉我具体的名称和数量。
+西瓜每个四元，李子每斤十二元。如果还要调整别的水果，请告诉我具体的名称和数量。
\ No newline at end of file
diff --git a/build.sh b/build.sh
old mode 100644
new mode 100755
diff --git a/logo.png b/logo.png
new file mode 100644
Binary files /dev/null and b/logo.png differ
diff --git a/old.txt b/old.txt
deleted file mode 100644
--- a/old.txt
+++ /dev/null
@@ -1 +0,0 @@
-` + "clear \x1b[2J\n"

func longDiff(name string, lines int) string {
	return "diff --git a/" + name + " b/" + name + "\n" + unidiff.Make("/dev/null", "b/"+name, "", numbered(1, lines)).Text
}

func reviewing(t *testing.T, diff string, width, height int, environ ...string) *rig {
	changes := control.Review{Title: "Turn 3", Diff: diff, LeftOut: []string{"film.mp4 is too large to keep."}}
	agent := controltest.New().Answer(rind.TypeUserCommand, rind.Event{Type: control.TypeReview, Data: changes})
	r := newRig(t, agent, width, height, environ...)
	r.turn("/diff 3")
	return r
}

func TestGoldenReviews(t *testing.T) {
	for _, width := range []int{60, 100, 160} {
		reviewing(t, gitDiff, width, 34).golden(fmt.Sprint("review-", width))
	}
	if screen := reviewing(t, gitDiff, 100, 34, "NO_COLOR=1").View().Content; !strings.Contains(screen, "\x1b[7m四") {
		t.Errorf("no word is marked without colour in %q", screen)
	}
}

func TestAReviewMovesByFileAndByLineAndCloses(t *testing.T) {
	for _, closing := range []string{esc, "q"} {
		r := reviewing(t, longDiff("a.txt", 5000)+longDiff("b.txt", 60)+gitDiff, 120, 20)
		r.keys(right)
		r.shows("file 2 of 7 · b.txt", "❯ A b.txt", "line 001")
		r.keys(up + up)
		r.shows("file 1 of 7 · a.txt", "line 5000")
		r.resize(60, 20)
		r.shows("file 1 of 7 · a.txt", "line 5000")
		r.keys("nnnnnnnn")
		r.shows("file 7 of 7 · old.txt", "clear ␛[2J")
		r.resize(120, 20)
		r.Update(tea.MouseClickMsg(r.locate("b.txt")))
		r.shows("file 2 of 7")
		r.Update(tea.PasteMsg{Content: "pasted"})
		r.keys(closing)
		r.shows("Ask for anything", "Turn 3  7 files (+5062 −3)")
		r.keys(esc)
		lastInput[rind.UserCommand](r, 1)
	}
}

func TestAnEmptyReviewOpensNoScreen(t *testing.T) {
	reviewing(t, "", 80, 24).shows("No files differ.", "film.mp4", "Ask for anything")
}

func TestATurnEndsWithItsChanges(t *testing.T) {
	changes := control.TurnChanges{Turn: 1, LeftOut: []string{"film.mp4 is too large to keep."}, Files: []control.FileChange{
		{Path: "price.go", Added: 1, Removed: 1}, {Path: "docs/价格.md", From: "notes.md", Added: 1, Removed: 1}, {Path: "build.sh"},
	}}
	result := rind.ToolResult{ID: "1", Summary: "exit 1", IsError: true, Diff: gitDiff + longDiff("a.txt", 30)}
	agent := controltest.New().Answer(rind.TypeUserText,
		call("1", "bash", `{"command":"make"}`), result.Event(), rind.Event{Type: control.TypeTurnChanges, Data: changes})
	agent.On(rind.TypeUserText, func(run *rind.Run, _ rind.Event) error {
		run.Report(func(f *rind.RunFinished) { f.Text = "All done." })
		return nil
	})
	r := newRig(t, agent, 80, 34)
	r.turn("go")
	r.golden("changes")
	r.keys(ctrl('o'))
	r.shows("line 030")
}

func TestACommitsApprovalOpensAsAReview(t *testing.T) {
	request := rind.ApprovalRequest{ID: "r1", CallID: "1", Tool: "git_commit", Summary: "Commit 5 files: Prices", Diff: gitDiff}
	r := asking(t, request, 100, 30)
	r.arm()
	r.golden("approval-commit")
	r.keys(ctrl('g'))
	r.shows("file 1 of 5")
	r.keys(enter + ctrl('y'))
	r.keys(esc)
	r.keys(esc)
	r.shows("Allow git_commit?")
	lastInput[rind.UserText](r, 1)
}
