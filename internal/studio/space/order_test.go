package space_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/space"
)

// seriesOf returns a store with the active space "cafe", which holds some files.
func seriesOf(t *testing.T, files map[string]string) space.Store {
	t.Helper()
	root := t.TempDir()
	store := space.Open(root, filepath.Join(root, ".rind"))
	put(t, store, "space.json", `{"id":"cafe","name":"Cafe","status":"active"}`)
	for name, text := range files {
		put(t, store, name, text)
	}
	return store
}

func put(t *testing.T, store space.Store, name, text string) {
	t.Helper()
	if err := disk.Write(filepath.Join(store.Folder("cafe"), name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestEpisodesAreNumbered(t *testing.T) {
	const old = `{"created_at":"2020-01-01T00:00:00Z"}`
	store := seriesOf(t, map[string]string{
		"episodes/zoo/episode.json":     old,
		"episodes/arch/episode.json":    `{"created_at":"2020-02-01T00:00:00Z"}`,
		"episodes/ep10/storyboard.json": `{"shots":[]}`,
		"episodes/ep9/storyboard.json":  `{"shots":[]}`,
	})
	must(store.AddEpisode("cafe", space.Episode{Topic: "mine"}))
	put(t, store, "episodes/theirs/episode.json", `{"number":5,"created_at":"2021-01-01T00:00:00Z"}`)
	must(store.UpdateEpisode("cafe", space.Episode{ID: "ep10", Summary: "Rain."}))
	must(store.AddEpisode("cafe", space.Episode{Topic: "next"}))
	got := ""
	for _, e := range must(store.InOrder("cafe")) {
		got += fmt.Sprintf("%d %s, ", must(store.Episode("cafe", e.ID)).Number, e.ID)
	}
	if want := "1 zoo, 2 arch, 3 ep9, 4 ep10, 5 theirs, 5 mine, 6 next, "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if now := must(os.ReadFile(filepath.Join(store.Folder("cafe"), "episodes/zoo/episode.json"))); string(now) != old {
		t.Errorf("reading changed a file: %s", now)
	}
}

func TestUnsoundRulesAreNamed(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"canon.md", "Canon\n=======\n", ""},
		{"canon.md", "# Canon\r\n<<<<<<< HEAD\r\n", "canon.md: line 2"},
		{"space.json", "{\n\n>>>>>>> theirs\n}", "space.json: line 3"},
		{"decisions.jsonl", "<<<<<<< HEAD\n", "decisions.jsonl: line 1 is a git"},
		{"decisions.jsonl", "{}\n\n{\"decision\":\n", "decisions.jsonl: line 3"},
	} {
		err := seriesOf(t, map[string]string{c.file: c.text}).Sound("cafe")
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func rules(store space.Store) string {
	var texts []string
	for _, d := range must(store.ActiveDecisions("cafe")) {
		texts = append(texts, d.Decision)
	}
	return strings.Join(texts, " ")
}

func TestSupersedesIsHonouredOnReading(t *testing.T) {
	store := seriesOf(t, map[string]string{
		"decisions.jsonl": `{"id":"a","decision":"blue","status":"active"}
{"id":"b","decision":"red","supersedes":"a"}
{"id":"same","decision":"ours"}
{"id":"same","decision":"theirs","status":"superseded"}
{"id":"c","decision":"theirs-again","supersedes":"same"}`,
		"memory.jsonl": `{"id":"m","content":"pink"}
{"id":"n","content":"grey","supersedes":"m"}
{"id":"o","content":"green","supersedes":"a"}`,
	})
	if got := rules(store); got != "theirs-again ours red" {
		t.Errorf("in force: %s", got)
	}
	must(store.Promote("cafe", "o", space.Decision{}))
	if got, open := rules(store), must(store.Whole("cafe")).MemoryItems; got != "green theirs-again ours" || len(open) != 1 {
		t.Errorf("in force: %s; open: %v", got, open)
	}
}
