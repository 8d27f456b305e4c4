package space_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/studiotest"
)

const (
	suppers  = "lighthouse-suppers"
	founding = "dec-20260301-080000"
	jumper   = founding + "-2"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }

func TestIdsNeverCollide(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	var group sync.WaitGroup
	ids := make([]string, 32)
	for i := range 8 {
		group.Go(func() {
			ids[i] = must(store.Decide(suppers, space.Decision{Decision: "rule"})).ID
			ids[8+i] = must(store.AddEpisode(suppers, space.Episode{Topic: "清蒸鲈鱼"})).ID
			ids[16+i] = must(store.AddAsset(suppers, space.Asset{Description: "背景"})).ID
			ids[24+i] = must(store.AddFeedback(suppers, space.Feedback{Signal: "good"})).ID
		})
	}
	group.Wait()
	slices.Sort(ids)
	all := must(store.Whole(suppers))
	if len(slices.Compact(ids)) != 32 || len(all.Decisions) != 10 || len(all.Episodes) != 9 || len(all.Assets) != 9 || len(all.Feedback) != 9 {
		t.Errorf("ids %q for %+v", ids, all)
	}
}

func TestRefusals(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	must(store.Create(space.Space{ID: "sketch"}, ""))
	must(store.Remember(suppers, space.MemoryItem{ID: "note", Content: "x"}))
	before := must(store.Digest(suppers))
	for want, err := range map[string]error{
		"space lighthouse-suppers exists": failure(store.Create(space.Space{ID: suppers}, "")),
		"episode mussel-stew exists":      failure(store.AddEpisode(suppers, space.Episode{ID: "mussel-stew", Topic: "x"})),
		"asset lens exists":               failure(store.AddAsset(suppers, space.Asset{ID: "lens", Description: "x"})),
		"id note is taken":                failure(store.Remember(suppers, space.MemoryItem{ID: "note", Content: "y"})),
		"is a draft":                      failure(store.AddEpisode("sketch", space.Episode{Topic: "x"})),
		"lower-case letters":              failure(store.AddEpisode(suppers, space.Episode{ID: "../x", Topic: "x"})),
		"no file":                         failure(store.AddAsset(suppers, space.Asset{Description: "x", Files: []string{"gone.png"}})),
		"no memory item":                  failure(store.Promote(suppers, "other", space.Decision{Decision: "x"})),
		"no decision":                     failure(store.Decide(suppers, space.Decision{Decision: "x", Supersedes: "dec-0"})),
		"is empty":                        failure(store.Decide(suppers, space.Decision{Decision: " "})),
		"over the limit":                  failure(store.Decide(suppers, space.Decision{Decision: strings.Repeat("x", space.MaxRecord+1)})),
		"must be a number":                failure(store.Weigh(suppers, "lens", math.NaN(), "")),
		"must be one of":                  failure(store.Weigh(suppers, "lens", 2, "cannonical")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for _, id := range []string{"", "..", "nowhere", "../characters"} {
		if err := failure(store.Decide(id, space.Decision{Decision: "x"})); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("space %q: %v", id, err)
		}
	}
	if after := must(store.Digest(suppers)); after != before {
		t.Errorf("a refusal changed the space:\n%s", after)
	}
}

func TestSupersedeOneOfTwoThatShareAnID(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	before := studiotest.Read(t, store.Folder(suppers), "decisions.jsonl")
	made := must(store.Decide(suppers, space.Decision{Decision: "A red jumper", Supersedes: jumper}))
	if got := must(store.ActiveDecisions(suppers, "Ines Varga")); len(got) != 1 || got[0].ID != made.ID || got[0].Scope != "character" {
		t.Errorf("in force: %+v", got)
	}
	want := strings.Replace(before, `"status":"active","by"`, `"status":"superseded","by"`, 1)
	if got := studiotest.Read(t, store.Folder(suppers), "decisions.jsonl"); !strings.HasPrefix(got, want) {
		t.Errorf("the file is now\n%s", got)
	}
	if err := failure(store.Decide(suppers, space.Decision{Decision: "Blue", Supersedes: jumper})); err == nil {
		t.Error("a decision was superseded twice")
	}
	refounded := must(store.Decide(suppers, space.Decision{Decision: "Breakfasts", Supersedes: founding}))
	must(store.Decide(suppers, space.Decision{Decision: "Heavy", Weight: 9}))
	if got := must(store.ActiveDecisions(suppers)); got[0].ID != refounded.ID || got[1].Decision != "Heavy" {
		t.Errorf("order: %+v", got)
	}
}

func TestPromoteAndReject(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	studiotest.Write(t, store.Folder(suppers), "memory.jsonl", "\ufeff"+`{"id":"aa","content":"Odo perches left","target":"odo"}`+"\r\n\r\nhalf a line\r\n"+`{"id":"bb","content":"Puns","Status" : "Active" }`)
	made := must(store.Promote(suppers, "aa", space.Decision{Decision: "Odo perches left"}))
	if made.Scope != "memory" || made.Target != "aa" || !made.Concerns("odo") {
		t.Errorf("got %+v", made)
	}
	if err := store.Reject(suppers, "bb"); err != nil {
		t.Fatal(err)
	}
	want := `{"id":"aa","content":"Odo perches left","target":"odo","status":"promoted"}` + "\n\nhalf a line\n" + `{"id":"bb","content":"Puns","Status" : "rejected" }`
	if got := studiotest.Read(t, store.Folder(suppers), "memory.jsonl"); got != want {
		t.Errorf("the file is now\n%s", got)
	}
	packet := must(store.Packet("", suppers, space.Selection{}))
	if len(packet.MemoryItems) != 0 || !strings.Contains(strings.Join(packet.Selection.Reasons, " "), "memory.jsonl: line 3") {
		t.Errorf("got %+v", packet)
	}
	if err := failure(store.Promote(suppers, "aa", space.Decision{Decision: "again"})); err == nil {
		t.Error("an item was promoted twice")
	}
}

func TestFilesStayWithTheProject(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	if got := must(store.Asset(suppers, "lens")).Files; !slices.Equal(got, []string{".openmelon/references/lamp-room/image.png"}) {
		t.Errorf("a path from before the move is %q", got)
	}
	inside := studiotest.Write(t, store.Root, "art/a.png", "a")
	for _, path := range []string{
		inside, "art/a.png", studiotest.Write(t, t.TempDir(), "shot.png", "b"),
		studiotest.Write(t, store.Dir, "sessions/s/shot.png", "c"), ".openmelon/sessions/s/shot.png",
	} {
		if err := store.AddOutput(suppers, "mussel-stew", path); err != nil {
			t.Fatal(err)
		}
	}
	const copies = ".openmelon/spaces/lighthouse-suppers/episodes/mussel-stew/files/"
	got := must(store.Episode(suppers, "mussel-stew")).Outputs
	if !slices.Equal(got, []string{"art/a.png", copies + "shot.png", copies + "shot-2.png"}) || studiotest.Read(t, store.Root, got[2]) != "c" {
		t.Errorf("outputs: %q", got)
	}
}

func TestZeroWeightIsKept(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	must(store.AddAsset(suppers, space.Asset{ID: "pot", Description: "A pot", Weight: 5}))
	must(store.AddAsset(suppers, space.Asset{ID: "bin", Description: "A bin", Weight: 9, Status: "Rejected"}))
	must(store.Weigh(suppers, "lens", 0, ""))
	if got := must(store.Assets(suppers)); got[0].ID != "lens" || got[0].Weight != 0 || got[1].ID != "pot" || got[2].Usable() {
		t.Errorf("got %+v", got)
	}
}

func TestRevisions(t *testing.T) {
	const doc = "# Canon\n\n## Voice\n- TBD\n\n## Visual style:\n- Ink\n### Light\n```\n## Voice\n```\n\n## End\nx"
	for want, r := range map[string]space.Revision{
		strings.Replace(doc, "- TBD", "- Dry", 1):                                {Section: "voice", Text: "- Dry\r\n", Append: true},
		strings.Replace(doc, "- Ink\n### Light\n```\n## Voice\n```", "- Oil", 1): {Section: "## Visual Style", Text: "## Visual Style\n- Oil"},
		doc + "\ny\n":                  {Section: "End", Text: "y", Append: true},
		doc + "\n\n## 禁忌\n- No hats\n": {Section: "禁忌", Text: "- No hats"},
		"All new\n":                    {Text: "All new"},
	} {
		if got, err := r.Apply(doc); got != want || err != nil {
			t.Errorf("%+v gave %q, %v", r, got, err)
		}
	}
}

func FuzzRevisingASection(f *testing.F) {
	f.Add("# Canon\n## Voice\n- TBD\n##Visual Style", "Voice")
	f.Fuzz(func(t *testing.T, doc, section string) {
		revised, err := space.Revision{Section: section, Text: "marker", Append: true}.Apply(doc)
		if err != nil {
			return
		}
		for line := range strings.Lines(doc + "\nmarker") {
			if line = strings.TrimSpace(line); !strings.Contains(strings.ToUpper(line), "TBD") && !strings.Contains(revised, line) {
				t.Errorf("%q is not in %q", line, revised)
			}
		}
	})
}

func TestEditKeepsTheOldText(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	if err := store.Edit(suppers, space.Canon, space.Revision{Section: "Visual Style", Text: "- Gouache"}.Apply); err != nil {
		t.Fatal(err)
	}
	if got := must(store.VisualStyle(suppers)); got != "- Gouache" || !strings.Contains(studiotest.Read(t, store.Folder(suppers), "revisions.jsonl"), "Linocut") {
		t.Errorf("style %q", got)
	}
	must(store.Create(space.Space{ID: "sketch"}, ""))
	if got := must(store.VisualStyle("sketch")); got != "" {
		t.Errorf("a placeholder is the style: %q", got)
	}
}

func TestLinkedCanonMustBeTheProjectsMarkdown(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	canon := filepath.Join(store.Folder(suppers), "canon.md")
	for target, readable := range map[string]bool{
		studiotest.Write(t, store.Root, "bible.md", "text"):  true,
		studiotest.Write(t, store.Root, ".env", "text"):      false,
		studiotest.Write(t, t.TempDir(), "diary.md", "text"): false,
	} {
		if err := errors.Join(os.Remove(canon), os.Symlink(target, canon)); err != nil {
			t.Fatal(err)
		}
		if text, err := store.Read(suppers, space.Canon); (text == "text") != readable || (err == nil) != readable {
			t.Errorf("%s gave %q, %v", target, text, err)
		}
	}
}

func TestFind(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	must(store.Create(space.Space{ID: "hk", Name: "The Harbour Kitchen Series", Description: "A weekly recipe"}, ""))
	must(store.Create(space.Space{ID: "yeshi", Name: "夜市小吃系列"}, ""))
	for sentence, want := range map[string]string{
		"Continue the harbour kitchen series with crab": "hk named",
		"another LIGHTHOUSE-SUPPERS, a weekly recipe":   "lighthouse-suppers named",
		"继续夜市小吃，这次做臭豆腐":                                 "yeshi named",
		"weekly recipes on instagram":                   "lighthouse-suppers close",
		"continue":                                      "lighthouse-suppers close",
		"a weekly comic about space cats":               "lighthouse-suppers",
		"fix the parser":                                "",
	} {
		got := ""
		if matches := must(store.Find(sentence)); len(matches) > 0 {
			if got = matches[0].ID; matches[0].Named {
				got += " named"
			} else if matches[0].Close {
				got += " close"
			}
		}
		if got != want {
			t.Errorf("%q found %q, want %q", sentence, got, want)
		}
	}
}

func TestASpaceIsFoundByWhatPeopleCallIt(t *testing.T) {
	store := space.Open(studiotest.Lighthouse(t))
	for _, id := range []string{"gulls", "gulls-again"} {
		must(store.Create(space.Space{ID: id, Name: "海鸥 Diary"}, ""))
	}
	for typed, want := range map[string]string{
		suppers: suppers, "Lighthouse-Suppers": suppers, "lighthouse  SUPPERS": suppers, "Gulls": "gulls",
		"海鸥diary": "could be the space gulls or gulls-again", "suppers": "choose from gulls", "": "choose from", "..": "choose from",
	} {
		if found, err := store.Called(typed); err == nil && found.ID != want || err != nil && (slug.Valid(want) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gave %q, %v", typed, found.ID, err)
		}
	}
}
