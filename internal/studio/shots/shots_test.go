package shots_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/shots"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/studiotest"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

// A desk is a project with the active space cafe, and an image model that refuses a scene while it is in refused.
type desk struct {
	*testing.T
	*shots.Studio
	root, dir string
	sight     *shots.Sight
	tools     []agent.Tool

	mu       sync.Mutex
	requests []llm.ImageRequest
	refused  string
	// noReferences makes it a model that takes none.
	noReferences bool
	// meanwhile, if set, is called while a picture is drawn.
	meanwhile func()
}

func (*desk) Name() string { return "fake:paint" }

func (d *desk) Draw(_ context.Context, request llm.ImageRequest) (llm.ImageReply, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.meanwhile != nil {
		d.meanwhile()
	}
	switch {
	case d.refused != "" && strings.HasPrefix(request.Prompt, d.refused):
		return llm.ImageReply{}, errors.New("the service refused it")
	case d.noReferences && len(request.References) > 0:
		return llm.ImageReply{}, &llm.Error{Kind: llm.BadImage, Message: "the model takes at most 0 reference images"}
	}
	d.requests = append(d.requests, request)
	return llm.ImageReply{Image: llm.Image{Data: llmtest.PNG(40, 50, fmt.Sprint(len(d.requests), request.Prompt))}}, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newDesk(t *testing.T) *desk {
	guard := must(policy.New(policy.Config{Root: t.TempDir()}))
	d := &desk{T: t, root: guard.Root(), dir: filepath.Join(guard.Root(), ".rind")}
	studiotest.Write(t, d.dir, "spaces/cafe/space.json", `{"status":"active","size":"400x500"}`)
	d.open("s")
	return d
}

// open starts rind anew, in a session.
func (d *desk) open(session string) {
	d.Studio = shots.New(images.New(images.Config{
		Policy: must(policy.New(policy.Config{Root: d.root})), Dir: d.dir,
		Session: func() (string, string) { return session, filepath.Join(d.dir, "sessions", session) },
		Model:   func() (llm.ImageModel, *llm.Price, error) { return d, nil, nil },
	}))
	d.sight = &shots.Sight{Dir: filepath.Join(d.dir, "state", session), Since: time.Now()}
	d.tools = d.Tools(d.sight)
}

const (
	write = iota
	edit
)

func (d *desk) try(tool int, episode, fields string) (agent.Result, error) {
	return d.tools[tool].Call(d.Context(), fmt.Sprintf(`{"space_id":"cafe","episode_id":%q,%s}`, episode, fields))
}

// call works on the episode "one", and checks which scenes it paid for.
func (d *desk) call(tool int, fields string, paid ...string) agent.Result {
	d.Helper()
	before := len(d.requests)
	result, err := d.try(tool, "one", fields)
	if err != nil {
		d.Fatalf("%s: %v", fields, err)
	}
	var scenes []string
	for _, request := range d.requests[before:] {
		scenes = append(scenes, strings.Split(request.Prompt, "\n")[0])
	}
	if slices.Sort(scenes); !slices.Equal(scenes, paid) {
		d.Fatalf("%s paid for %q, want %q", fields, scenes, paid)
	}
	return result
}

func (d *desk) episode() shots.Episode { return must(d.Episode("cafe", "one")) }

func (d *desk) shot(id string) storyboard.Shot {
	board := must(d.episode().Board())
	return board.Shots[must(board.Index(id))]
}

func (d *desk) wantOrder(want string) {
	d.Helper()
	got := ""
	for _, shot := range must(d.episode().Board()).Shots {
		got += shot.ID
	}
	if got != want {
		d.Errorf("the shots are %s, want %s", got, want)
	}
}

func (d *desk) has(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.Errorf("no %q in %s", part, text)
		}
	}
}

const three = `"shots":[{"id":"a","scene":"A","lines":[{"text":"Hello"}]},{"id":"b","scene":"B"},{"id":"c","scene":"C"}]`

func TestOnlyWhatChangedIsDrawn(t *testing.T) {
	d := newDesk(t)
	d.call(write, three+`,"draw":false,"title":"Decaf","summary":"No coffee."`)
	if result := d.call(write, `"caption":"Hi"`, "A", "B", "C"); len(result.Images) != 3 || len(result.ImagePaths) != 3 {
		t.Errorf("%d pages were shown", len(result.Images))
	}
	if result := d.call(write, strings.Replace(three, "Hello", "Goodbye", 1)); len(result.Images) != 1 {
		t.Errorf("%d pages were shown for one changed word", len(result.Images))
	}
	d.call(write, `"shots":[{"id":"c","scene":" C "},{"id":"d","scene":"D"},{"id":"a","scene":"A2"}]`, "A2", "D")
	d.wantOrder("cda")
	d.call(write, three) // the takes of A and B are still there
	board, episode := must(d.episode().Board()), must(space.Open(d.root, d.dir).Episode("cafe", "one"))
	if board.Title != "Decaf" || board.Caption != "Hi" || episode.Summary != "No coffee." || episode.Number != 1 {
		t.Errorf("got %+v and %+v", board, episode)
	}
}

func TestLaterShotsAndEpisodesGetAStyleReference(t *testing.T) {
	d := newDesk(t)
	d.call(write, three, "A", "B", "C")
	must(d.try(write, "two", `"shots":[{"id":"a","scene":"Next"}]`))
	first := must(os.ReadFile(filepath.Join(d.root, d.shot("a").Image)))
	if len(d.requests[0].References) > 0 || d.requests[0].AspectRatio != "4:5" {
		t.Errorf("the first request is %+v", d.requests[0])
	}
	for _, request := range d.requests[1:] {
		d.has(request.Prompt, "Image 1 is the style reference", "No text")
		if !bytes.Equal(request.References[0].Data, first) {
			t.Errorf("%.10s was not sent the first picture", request.Prompt)
		}
	}
	d.noReferences = true
	result := d.call(edit, `"shot":"b","redraw":true`, "B")
	d.has(result.Content, "the style reference was left out")
}

func TestAFailedShotIsNamedAndTheRestAreKept(t *testing.T) {
	d := newDesk(t)
	d.refused = "B"
	result := d.call(write, three, "A", "C")
	d.has(result.Content, `{"id":"b","picture":"failed","error":"the service refused it"}`)
	if !result.IsError || len(result.Images) != 2 {
		t.Errorf("got %+v", result)
	}
	d.refused = ""
	d.call(write, three, "B")

	d.refused = "C"
	ids := []string{"b", "c"}
	must(d.episode().Redraw(t.Context(), &agent.Call{}, ids))
	d.refused = ""
	for _, want := range []string{"false true", "true true"} {
		outcomes := must(d.episode().Redraw(t.Context(), &agent.Call{}, ids))
		if got := fmt.Sprint(outcomes[0].Paid, outcomes[1].Paid); got != want {
			t.Errorf("paid for b and c: %s, want %s", got, want)
		}
	}
}

func TestEveryTakeCanBeGoneBackTo(t *testing.T) {
	d := newDesk(t)
	d.call(write, three, "A", "B", "C")
	first := d.shot("b")
	d.call(edit, `"shot":"b","scene":"B2"`, "B2")
	d.call(edit, `"shot":"b","edit":"Add rain"`, "Edit image 1. Add rain.")
	own := llmtest.PNG(50, 50, "own")
	studiotest.Write(t, d.root, "art/own.png", string(own))
	d.call(edit, `"shot":"b","image":"art/own.png"`)
	d.call(write, strings.Replace(three, `"B"`, `"My own"`, 1))
	if d.shot("b").Image != "art/own.png" {
		t.Errorf("the user's picture gave way to %s", d.shot("b").Image)
	}
	d.has(d.call(edit, `"shot":"b","take":1`).Content, `"take":1,"takes":4`, "Add rain")
	if got := d.shot("b"); got.Image != first.Image || got.Scene != "B" {
		t.Errorf("take 1 gave %+v", got)
	}
	d.call(edit, `"shot":"b","take":4`)
	if !bytes.Equal(must(os.ReadFile(filepath.Join(d.root, d.shot("b").Image))), own) {
		t.Error("take 4 is not the user's picture")
	}
}

func TestShotsAreMovedAddedAndRemoved(t *testing.T) {
	d := newDesk(t)
	d.call(write, three, "A", "B", "C")
	d.call(edit, `"shot":"C","position":1`)
	d.call(edit, `"shot":"d","scene":"D","position":2`, "D")
	d.call(edit, `"shot":"b","remove":true`)
	d.wantOrder("cda")

	d.call(edit, `"shot":"a","lines":[{"text":"Hello","at":[0.6,0.7]}]`)
	var view struct {
		Shots []struct {
			Lines []struct{ At storyboard.Point }
		}
	}
	result := d.call(edit, `"shot":"a","lines":[{"text":"Hullo"}]`)
	if err := json.Unmarshal([]byte(result.Content), &view); err != nil || view.Shots[2].Lines[0].At != (storyboard.Point{0.6, 0.7}) {
		t.Errorf("a changed word moved the balloon: %s", result.Content)
	}
}

func TestAMistakeCostsNothing(t *testing.T) {
	d := newDesk(t)
	for fields, want := range map[string]string{
		`"title":"x"`: "shots: there are none",
		`"shots":[{"id":"a","scene":"A"},{"id":"b","scene":"B","characters":["ghost"]}]`: `shot 2 (b): characters:`,
		`"shots":[{"id":"a","scene":"A","image":".env"}]`:                                "protected",
		`"shots":[{"id":"a","scene":"A","lines":[{"text":"x","at":[1]}]}]`:               "line 1: at:",
		`"shots":[{"id":"a","scene":"A","lines":[{"text":"\uFDD0"}]}]`:                   "FDD0",
	} {
		if _, err := d.try(write, "one", fields); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
	if _, err := os.Stat(filepath.Join(d.dir, "spaces", "cafe", "episodes")); err == nil || len(d.requests) > 0 {
		t.Error("something was written or paid for")
	}
}

func TestAnEditByHandIsNotWrittenOverUnseen(t *testing.T) {
	d := newDesk(t)
	d.call(write, three, "A", "B", "C")
	d.retype("Hello", "By hand")
	d.call(edit, `"shot":"b","position":3`)
	if _, err := d.try(write, "one", three); err == nil || !strings.Contains(err.Error(), "By hand") {
		t.Fatalf("got %v", err)
	}
	d.call(write, three)
}

// retype changes the storyboard as a person would.
func (d *desk) retype(old, replacement string) {
	const file = "spaces/cafe/episodes/one/storyboard.json"
	studiotest.Write(d.T, d.dir, file, strings.Replace(studiotest.Read(d.T, d.dir, file), old, replacement, 1))
}

func TestNoCallWritesOverAnUnseenEdit(t *testing.T) {
	for _, c := range []struct {
		old    string
		tool   int
		fields string
	}{
		{"Hello", edit, `"shot":"a","lines":[{"text":"Hello"},{"text":"Hi"}]`},
		{"Hello", edit, `"shot":"a","remove":true`},
		{"A caption", write, `"caption":"Another"`},
	} {
		for _, conversation := range []string{"the same", "a resumed", "a new"} {
			d := newDesk(t)
			d.call(write, three+`,"caption":"A caption","draw":false`)
			switch conversation {
			case "a resumed":
				d.retype(c.old, "By hand")
				d.open("s")
			case "a new":
				d.open("other")
				time.Sleep(20 * time.Millisecond) // a file's clock is coarse
				fallthrough
			default:
				d.retype(c.old, "By hand")
			}
			if _, err := d.try(c.tool, "one", c.fields); err == nil || !strings.Contains(err.Error(), "By hand") {
				t.Errorf("%s in %s conversation: got %v", c.fields, conversation, err)
			}
			must(d.try(c.tool, "one", c.fields))
		}
	}
}

func TestARefusalIsSeenOnlyInTheNextStep(t *testing.T) {
	d := newDesk(t)
	d.sight.NextStep()
	d.call(write, three+`,"draw":false`)
	d.call(edit, `"shot":"a","lines":[{"text":"Hullo"}]`)
	d.retype("Hullo", "By hand")
	d.sight.NextStep()
	for range 2 {
		if _, err := d.try(edit, "one", `"shot":"a","lines":[{"text":"Hullo"}]`); err == nil || !strings.Contains(err.Error(), "a/line By hand") {
			t.Fatalf("got %v", err)
		}
	}
	d.sight.NextStep()
	d.call(edit, `"shot":"a","lines":[{"text":"Hullo"}]`)
}

func TestAPictureChosenDuringADrawingStays(t *testing.T) {
	d := newDesk(t)
	studiotest.Write(t, d.root, "own.png", string(llmtest.PNG(50, 50, "own")))
	d.meanwhile = func() { d.retype(`"scene"`, `"image": "own.png", "scene"`) }
	result := d.call(write, `"shots":[{"id":"a","scene":"A"}]`, "A")
	d.has(result.Content, "kept as a take and not used")
	if d.shot("a").Image != "own.png" {
		t.Errorf("the picture is %s", d.shot("a").Image)
	}
}

func TestAShotWithAClipKeepsItsPage(t *testing.T) {
	d := newDesk(t)
	studiotest.Write(t, d.root, "me.mov", "video")
	d.call(write, three, "A", "B", "C")
	d.call(edit, `"shot":"b","clip":"me.mov"`)
	d.call(edit, `"shot":"b","scene":"B2"`, "B2")
	d.call(write, strings.Replace(three, `"B"`, `"B3"`, 1), "B3")
	if err := os.Remove(filepath.Join(d.root, d.shot("b").Image)); err != nil {
		t.Fatal(err)
	}
	d.call(write, strings.Replace(three, `"B"`, `"B4"`, 1), "B4") // once, though it is both lost and outdated
	if shot := d.shot("b"); shot.Image == "" || d.episode().Outdated(shot) {
		t.Errorf("got %+v", shot)
	}
}

func TestACallThatKeepsOrHasSeenAnEditIsNotRefused(t *testing.T) {
	d := newDesk(t)
	d.call(write, three, "A", "B", "C")
	d.open("other")
	d.call(edit, `"shot":"a","lines":[{"text":"One"}]`)
	d.retype("One", "Two")
	d.call(edit, `"shot":"a","lines":[{"text":"Two"},{"text":"Three"}]`)
	d.retype("Three", "Four")
	d.has(d.call(edit, `"shot":"b"`).Content, "Four", `"scene":"C"`)
	d.call(edit, `"shot":"a","lines":[{"text":"Five"}]`)
}

func TestAnEditDuringADrawingIsStillUnseen(t *testing.T) {
	d := newDesk(t)
	d.meanwhile = sync.OnceFunc(func() { d.retype("Hello", "By hand") })
	d.call(write, three, "A", "B", "C")
	if _, err := d.try(write, "one", three); err == nil || !strings.Contains(err.Error(), "By hand") {
		t.Fatalf("got %v", err)
	}
}

func TestTwoDrawingsAtOncePayOnce(t *testing.T) {
	d := newDesk(t)
	d.call(write, three+`,"draw":false`)
	e := d.episode()
	d.meanwhile = func() {
		if !e.BeingDrawn() {
			t.Error("the episode is not said to be being drawn")
		}
	}
	orders := e.Missing(must(e.Board()))
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { must(e.Draw(t.Context(), &agent.Call{}, orders)) })
	}
	both.Wait()
	if len(d.requests) != 3 || e.BeingDrawn() {
		t.Errorf("%d pictures were paid for; being drawn: %v", len(d.requests), e.BeingDrawn())
	}
}

func TestARecordingStaysWithItsWords(t *testing.T) {
	d := newDesk(t)
	studiotest.Write(t, d.root, "me.m4a", "sound")
	d.call(write, `"shots":[{"id":"a","scene":"A","lines":[{"text":"Tea, please.","audio":"me.m4a"}]}]`, "A")
	result := d.call(edit, `"shot":"a","lines":[{"text":"TEA please!"}]`)
	if d.shot("a").Lines[0].Audio != "me.m4a" || !strings.Contains(result.Content, `"audio":"me.m4a"`) {
		t.Errorf("new punctuation lost the recording: %s", result.Content)
	}
	result = d.call(edit, `"shot":"a","lines":[{"text":"Coffee, please."}]`)
	if d.shot("a").Lines[0].Audio != "" || !strings.Contains(result.Content, "me.m4a is no longer") {
		t.Errorf("new words kept the recording, or dropped it unsaid: %s", result.Content)
	}
	for fields, want := range map[string]string{`"shot":"a","clip":"gone.mov"`: "no file gone.mov", `"shot":"a","clip":"../out.mov"`: "outside"} {
		if _, err := d.try(edit, "one", fields); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", fields, err)
		}
	}
}
