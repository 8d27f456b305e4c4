package compose_test

import (
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/apptest"
	"github.com/rind/rind/internal/studio/studiotest"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func addSpace(t *testing.T, a *apptest.Agent, id, status string) {
	t.Helper()
	studiotest.Write(t, a.Project.ContentDir(), "spaces/"+id+"/space.json", `{"status":"`+status+`"}`)
	studiotest.Write(t, a.Project.ContentDir(), "spaces/"+id+"/canon.md", "## Visual Style\nGouache of "+id)
}

// say returns the message that the model got.
func say(a *apptest.Agent, text string) llm.Message {
	a.Send(rind.UserText{Content: text}.Event())
	requests := a.Fake.Requests()
	messages := requests[len(requests)-1].Messages
	return messages[len(messages)-1]
}

func TestTheOnlySpaceComesWithContentButNotWithCode(t *testing.T) {
	for _, next := range []string{"Make episode 2, following on", "下一集", "做第2集"} {
		a := apptest.Open(t)
		addSpace(t, a, "cafe", "active")
		studiotest.Write(t, a.Project.ContentDir(), "spaces/cafe/episodes/decaf/storyboard.json",
			`{"shots":[{"id":"door","scene":"A door","image":"door.png","lines":[{"text":"Midnight."}]}]}`)
		studiotest.Write(t, a.Project.Root, "door.png", string(llmtest.PNG(8, 8, "door")))
		if got := say(a, "fix the build"); !strings.Contains(got.Text(), "1. decaf") || strings.Contains(got.Text(), "Gouache") {
			t.Errorf("a request about code got %s", got.Text())
		}
		if got := say(a, "yes, go on").Text(); got != "yes, go on" {
			t.Errorf("its follow-up got %s", got)
		}
		if got := say(a, next); !strings.Contains(got.Text(), "Gouache") || !strings.Contains(got.Text(), "Midnight.") || len(got.Images) != 1 {
			t.Errorf("%s got %d images and %s", next, len(got.Images), got.Text())
		}
	}
}

func TestWhichChoicesOfSpaceLast(t *testing.T) {
	a := apptest.Open(t)
	addSpace(t, a, "cafe", "active")
	addSpace(t, a, "harbour", "active")
	choose := func(a *apptest.Agent, id string) { a.Send(rind.UserCommand{Name: "space", Args: id}.Event()) }
	wantNext := func(after, want string) {
		t.Helper()
		if got := a.Reopen(app.Options{}).Status("b").Space; got != want {
			t.Errorf("after %s, the next session is in %q, not %q", after, got, want)
		}
	}
	wantNext("no choice", "")
	choose(a, "cafe")
	wantNext("/space", "cafe")
	say(a, "Is it like harbour?")
	wantNext("a name in passing", "cafe")
	choose(a.Reopen(app.Options{TemporarySpace: true}), "harbour")
	wantNext("a batch row", "cafe")
	choose(a, "cafe")
	say(a, "Back here")
	if got := say(a.Reopen(app.Options{Space: "Harbour"}), "go on").Text(); !strings.Contains(got, `in use: "harbour"`) {
		t.Errorf("--space brought %s", got)
	}
	wantNext("--space", "cafe")
	if got := a.Reopen(app.Options{Space: "none"}).Status("b").Space; got != "" {
		t.Errorf("with --space none, the run is in %q", got)
	}
	wantNext("--space none", "cafe")
	choose(a, "none")
	addSpace(t, a, "harbour", "archived")
	wantNext("/space none", "")
}

func TestAnActivatedSpaceIsInUseAtOnce(t *testing.T) {
	a := apptest.Open(t)
	addSpace(t, a, "cafe", "active")
	addSpace(t, a, "harbour", "draft")
	a.Fake.Add(llmtest.Use("activate_space", `{"space_id":"harbour","decision":"Boats"}`))
	a.Fake.Add(llmtest.Use("generate_image", `{"prompt":"A boat"}`))
	say(a, "Yes, do it")
	drawn := false
	for _, request := range a.Fake.ImageRequests() {
		drawn = drawn || strings.Contains(request.Prompt, "Gouache of harbour")
	}
	if next := a.Reopen(app.Options{}).Status("b").Space; !drawn || next != "harbour" {
		t.Errorf("drawn in its style: %v; the next session is in %q", drawn, next)
	}
}
