package batch

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/shelf"
)

func TestWhichEpisodeARowGets(t *testing.T) {
	root := t.TempDir()
	home := shelf.Home{Root: root, Dir: filepath.Join(root, ".rind")}
	for name, content := range map[string]string{
		"space.json":                       `{"id":"stall","status":"active"}`,
		"episodes/planned/episode.json":    `{"topic":"eel"}`,
		"episodes/saved/episode.json":      `{"topic":"eel","outputs":["eel.png"]}`,
		"episodes/written/storyboard.json": `{"shots":[{"id":"a","scene":"eel"}]}`,
	} {
		if err := disk.Write(filepath.Join(home.Dir, "spaces", "stall", name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ batch, file, row, wanted, want string }{
		{"may", "a b c d e", "a", "planned", "planned"},
		{"may", "a b c d e", "b", "planned", "planned-2"},
		{"may", "a b c d e", "c", "saved", "saved-2"},
		{"may", "a b c d e", "d", "written", "written-2"},
		{"may", "a b c d e", "e", "tofu", "tofu"},
		{"june", "e", "e", "tofu", "tofu-2"},
		{"may", "a b c d reworded", "reworded", "tofu", "tofu"},
	} {
		var rows []Row
		for key := range strings.FieldsSeq(c.file) {
			rows = append(rows, Row{key: key})
		}
		got, err := newClaims(home, filepath.Join(root, "batches", c.batch), rows).take(Row{key: c.row}, place{"stall", c.wanted})
		if err != nil || got.Episode != c.want {
			t.Errorf("%+v: got %s (%v)", c, got, err)
		}
	}
}

func TestRowsInOrderStopAtOneThatCannotBeRead(t *testing.T) {
	b := Batch{Dir: filepath.Join(t.TempDir(), "b"), Jobs: 4, InOrder: true}
	got, err := runText(t.Context(), b, "intent,n\na,1\n,2\nc,3", failOn("", nil))
	if got != ":failed a:done* c:left" || !strings.Contains(fmt.Sprint(err), "stopped at row 3") {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestARowInASpaceThatMakesNothingFails(t *testing.T) {
	b := Batch{Dir: filepath.Join(t.TempDir(), "b")}
	chat := func(context.Context, Row, string) (Outcome, error) { return Outcome{Text: "Sure."}, nil }
	got, err := runText(t.Context(), b, "intent,space\na,stall\nb,\nc,None", chat)
	if got != "a:failed b:done c:done" || err != nil {
		t.Errorf("got %s (%v)", got, err)
	}
}
