package post_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/studiotest"
	"github.com/rind/rind/llm/llmtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type fixture struct {
	*testing.T
	post.Exporter
}

func open(t *testing.T) fixture {
	root, dir := studiotest.Lighthouse(t)
	studiotest.Write(t, dir, "spaces/cafe/space.json", `{"id": "cafe", "name": "Cafe", "status": "active", "size": "480x600"}`)
	studiotest.Write(t, root, "a.png", string(llmtest.PNG(64, 80, "a")))
	return fixture{t, post.Exporter{Home: shelf.Home{Root: root, Dir: dir}, Guard: must(policy.New(policy.Config{Root: root}))}}
}

// export writes the storyboard of cafe/decaf, and exports it.
func (f fixture) export(board string, o post.Options) post.Export {
	studiotest.Write(f, f.Home.Dir, "spaces/cafe/episodes/decaf/storyboard.json", board)
	target := must(f.Find([]string{"cafe/decaf"}, ""))
	return must(f.Episode(f.Context(), target.Space, target.Episode, o))
}

func (f fixture) contents(dir string) map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(dir)) {
		if !entry.IsDir() {
			files[entry.Name()] = studiotest.Read(f, dir, entry.Name())
		}
	}
	return files
}

const (
	oneShot  = `{"shots": [{"image": "a.png", "lines": ["Tea?"]}]}`
	twoShots = `{"title": "<b>Decaf", "caption": "A secret. #Comic", "hashtags": ["comic", "com"], "shots": [
		{"id": "door", "scene": "Dr. Varga waits. It rains. Soft light, 35mm", "image": "a.png",
			"lines": [{"speaker": "the keeper", "text": "\"Coffee\"?"}]},
		{"id": "cup", "image": "a.png"}]}`
)

func TestAPostIsTheSameInAnyProject(t *testing.T) {
	f := open(t)
	files := f.contents(f.export(twoShots, post.Options{PDF: true}).Dir)
	for name, want := range map[string]string{
		"caption.txt": "A secret. #Comic\n\n#com\n",
		"alt.txt":     "01.png\nDr. Varga waits. It rains. Inês Varga: \"Coffee\"?\n\n02.png\n<b>Decaf\n",
	} {
		if files[name] != want {
			t.Errorf("%s is %q, want %q", name, files[name], want)
		}
	}
	if page := files["index.html"]; strings.Contains(page, "<b>") || !strings.Contains(page, `Varga: &#34;Coffee&#34;?"`) {
		t.Errorf("users' text is not all escaped:\n%s", page)
	}
	again := f.contents(open(t).export(twoShots, post.Options{PDF: true}).Dir)
	if !maps.Equal(files, again) || !strings.HasPrefix(files["episode.pdf"], "%PDF") {
		t.Error("two exports differ, or have no PDF")
	}
}

func TestAltTextKeepsTheWordsWithinTheLimit(t *testing.T) {
	shot := `{"image": "a.png", "scene": "` + strings.Repeat("rain 🌧 ", 300) + `", "lines": ["Tea?"]}`
	done := open(t).export(`{"shots": [`+strings.Repeat(shot+",", 3)+shot+`]}`, post.Options{Layout: "grid", Size: "1080x1350"})
	if alt := done.Alt[0]; len(utf16.Encode([]rune(alt))) > 1000 || strings.Count(alt, "Tea?") != 4 {
		t.Errorf("alt text %q", alt)
	}
}

func TestExportingAgainReplacesOnlyWhatRindWrote(t *testing.T) {
	f := open(t)
	first := f.export(twoShots, post.Options{PDF: true})
	square := f.export(twoShots, post.Options{Size: "480x480"})
	studiotest.Write(t, first.Dir, "caption.txt", "mine")
	studiotest.Write(t, first.Dir, "notes.txt", "mine too")
	second := f.export(oneShot, post.Options{Size: "480x600"})
	files := f.contents(first.Dir)
	want := []string{".rind-export.json", "01.png", "alt.txt", "caption.txt", "index.html", "notes.txt"}
	if names := slices.Sorted(maps.Keys(files)); second.Dir != first.Dir || !slices.Equal(names, want) {
		t.Errorf("%s holds %v", second.Dir, names)
	}
	if files["caption.txt"] != "decaf\n" || studiotest.Read(t, first.Dir, "edited/caption.txt") != "mine" {
		t.Errorf("the caption is %q", files["caption.txt"])
	}
	if filepath.Base(square.Dir) != "decaf_480x480" || len(second.Notes) != 2 || !strings.Contains(second.Notes[1], square.Dir) {
		t.Errorf("beside %s, the notes are %q", square.Dir, second.Notes)
	}
}

func TestAMovedBalloonIsNamed(t *testing.T) {
	const line = `{"text": "Tea?", "at": [0.5, 0.5]}`
	done := open(t).export(`{"shots": [{"id": "door", "image": "a.png", "lines": [`+line+`,`+line+`]}]}`, post.Options{})
	if len(done.Notes) != 1 || !strings.HasPrefix(done.Notes[0], "shot door: line 2: ") {
		t.Errorf("the notes are %q", done.Notes)
	}
}

func TestAFolderOfTheUsersIsLeftAlone(t *testing.T) {
	f := open(t)
	theirs := filepath.Dir(studiotest.Write(t, f.Home.Root, "exports/cafe/decaf/01.png", "mine"))
	for range 2 {
		if done := f.export(oneShot, post.Options{}); done.Dir != theirs+"-2" || len(f.contents(theirs)) != 1 {
			t.Errorf("it went to %s", done.Dir)
		}
	}
}

func TestPanelsKnowWhoIsWho(t *testing.T) {
	f := open(t)
	record := artifact.NewProvenance("fake:paint")
	record.Characters = []string{"odo"}
	draft := artifact.Draft{Kind: artifact.Image, Data: []byte(studiotest.PNG(1)), Record: record}
	drawn := must(artifact.Store{Home: f.Home}.Save("take", draft))
	lines := []storyboard.Line{{Speaker: "伊内丝"}, {Speaker: "A stranger"}}
	panels := must(post.Panels(f.Home, f.Guard, []storyboard.Shot{
		{Image: drawn.Path, Characters: []string{"Inês Varga:raincoat"}, Lines: lines},
		{Image: drawn.Path},
		{Image: drawn.Path, Characters: []string{}},
	}))
	for i, want := range []string{"ines-varga", "odo", ""} {
		if got := strings.Join(panels[i].Cast, " "); got != want {
			t.Errorf("panel %d has the cast %q, want %q", i+1, got, want)
		}
	}
	if got := panels[0].Lines; got[0].Speaker != "ines-varga" || got[1].Speaker != "A stranger" || lines[0].Speaker != "伊内丝" {
		t.Errorf("the lines %v became %v", lines, got)
	}
}

func TestPanelsStayInTheProject(t *testing.T) {
	f := open(t)
	outside := studiotest.Write(t, t.TempDir(), "private.png", studiotest.PNG(1))
	studiotest.Write(t, f.Home.Root, ".env", studiotest.PNG(1))
	studiotest.Write(t, f.Home.Root, "text.png", "words")
	cases := map[string]string{
		"": "rind draw", "gone.png": "no file", "text.png": "not a picture", ".env": "protected",
		outside: "outside", must(filepath.Rel(f.Home.Root, outside)): "outside",
	}
	if os.Symlink(outside, filepath.Join(f.Home.Root, "link.png")) == nil {
		cases["link.png"] = "outside"
	}
	for image, want := range cases {
		_, err := post.Panels(f.Home, f.Guard, []storyboard.Shot{{ID: "door", Image: image}})
		if err == nil || !strings.HasPrefix(err.Error(), "shot door: image: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", image, err)
		}
	}
}

func TestTool(t *testing.T) {
	f := open(t)
	studiotest.Write(t, f.Home.Dir, "spaces/cafe/episodes/decaf/storyboard.json", oneShot)
	const call = `{"space_id": "cafe", "episode_id": "decaf", "pdf": true}`
	result := must(f.Exporter.Tool().Call(t.Context(), call))
	var got struct {
		Dir   string
		Files []string
	}
	err := json.Unmarshal([]byte(result.Content), &got)
	pdf := filepath.Join(f.Home.Root, got.Dir, "episode.pdf")
	if err != nil || got.Dir != "exports/cafe/decaf" || len(got.Files) != 5 || !slices.Contains(result.Artifacts, pdf) {
		t.Errorf("%+v, %v", result, err)
	}
	exports := filepath.Join(f.Home.Root, "exports")
	if os.RemoveAll(exports) != nil || os.Symlink(t.TempDir(), exports) != nil {
		return
	}
	if _, err := f.Exporter.Tool().Call(t.Context(), call); err == nil {
		t.Error("it wrote through a link out of the project")
	}
}
