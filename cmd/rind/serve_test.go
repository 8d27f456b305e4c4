package main

import (
	"bufio"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/dev/wiretest"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/server"
	"github.com/rind/rind/ui"
)

// A site is a running `rind serve`, and a client that has the token from its link.
type site struct {
	wiretest.Client
	link    string
	process *exec.Cmd
}

func (b *box) serve(args ...string) *site {
	b.t.Helper()
	cmd := b.command(append([]string{"serve", "--addr", "0"}, args...)...)
	cmd.Stderr = b.t.Output()
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { _ = cmd.Wait() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	link, err := url.Parse(strings.TrimSpace(line))
	if err != nil || link.Hostname() != "127.0.0.1" {
		b.t.Fatalf("rind serve printed %q", line)
	}
	fragment, _ := url.ParseQuery(link.Fragment)
	header := map[string]string{"Authorization": "Bearer " + fragment.Get("token")}
	return &site{wiretest.Client{T: b.t, URL: "http://" + link.Host, Header: header}, link.String(), cmd}
}

func (s *site) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

// with returns a client that sends one header differently.
func (s *site) with(name, value string) wiretest.Client {
	c := s.Client
	c.Header = map[string]string{"Authorization": s.Header["Authorization"]}
	c.Header[name] = value
	return c
}

func getJSON[T any](s *site, path string) T {
	s.T.Helper()
	return decoded[T](s.T, []byte(s.Get(path).Want(200).Text()))
}

type servedThread struct {
	server.Thread
	Events wiretest.Events
}

// spoken is what a reader of the events would show of both sides' words.
func spoken(events wiretest.Events) (text string) {
	for _, e := range events {
		switch data := e.Data.(type) {
		case rind.UserText:
			text += "<" + data.Content + ">"
		case rind.TextDelta:
			text += data.Delta
		case rind.AssistantText:
			text += data.Content
		}
		if e.Type == "cleared" {
			text = ""
		}
	}
	return text
}

func wantSpoken(t *testing.T, events wiretest.Events, want string) {
	t.Helper()
	if got := spoken(events); got != want {
		t.Fatalf("got %q, want %q, in %s", got, want, events)
	}
}

func askedIn(response *wiretest.Response) rind.ApprovalRequest {
	events := response.Until(rind.TypeApprovalRequest)
	response.Expect("[suspended]")
	return events[len(events)-1].Data.(rind.ApprovalRequest)
}

func TestServeNeedsItsTokenHostAndOrigin(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	s := b.serve()
	for _, path := range []string{"/api/threads", "/api/project", "/api/cast", "/api/gallery", "/api/image?path=a.png", "/api/unknown"} {
		s.with("Authorization", "").Get(path).Want(401)
		s.with("Authorization", "Bearer wrong").Get(path).Want(401)
	}
	s.with("Authorization", "").Say("a", "Hello").Want(401)
	s.with("Authorization", "").Get("/healthz").Want(200)
	page := s.with("Authorization", "").Get("/").Want(200)
	if !strings.Contains(page.Header.Get("Content-Security-Policy"), "default-src 'self'") || !strings.Contains(page.Text(), "app.js") {
		t.Errorf("the page lacks its policy or its script: %v", page.Header)
	}

	s.with("Host", "localhost:9").Get("/api/threads").Want(200)
	s.with("Origin", s.URL).Get("/api/threads").Want(200)
	for _, host := range []string{"rebound.example", "localhost.example", "127.0.0.1.example:80"} {
		s.with("Host", host).Get("/").Want(403)
		s.with("Host", host).Say("a", "Hello").Want(403)
	}
	for _, origin := range []string{"https://other.example", "null", "http://127.0.0.1:9"} {
		s.with("Origin", origin).Say("a", "Hello").Want(403)
	}
	s.Send("a", rind.ToolResult{ID: "1"}.Event()).Want(400)
	s.Say("../a", "Hello").Want(400)
	if n := len(b.fake.Requests()); n > 0 {
		t.Errorf("%d refused requests reached the model", n)
	}
	if other := b.serve(); other.Header["Authorization"] == s.Header["Authorization"] {
		t.Error("two servers have one token")
	}
}

func TestServeKeepsAGivenTokenToItself(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Use("bash", `{"command":"env > env.txt"}`), llmtest.Say("Done.")}})
	b.env = append(b.env, "RIND_TOKEN=open-sesame")
	s := b.serve("--mode", "trusted")
	wantSpoken(t, s.with("Authorization", "Bearer open-sesame").Say("a", "Go").Rest(), "<Go>Done.")
	if strings.Contains(s.link+b.read("env.txt"), "open-sesame") {
		t.Error("the token was printed, or passed to a command")
	}
}

func TestServeExplainsABadAddress(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	for addr, want := range map[string]int{"eighty": 2, "127.0.0.1:70000": 2, strings.TrimPrefix(b.serve().URL, "http://"): 1} {
		if _, stderr, status := b.try("serve", "--addr", addr); status != want || !strings.Contains(stderr, "--addr") {
			t.Errorf("%s: exit %d: %s", addr, status, stderr)
		}
	}
}

func TestServeShowsOnlyTheProjectsImages(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.run("init")
	picture, outside := string(llmtest.PNG(8, 8, "a")), filepath.Join(b.home, "private.png")
	for name, content := range map[string]string{
		"art/a b.png": picture, outside: picture, ".env.png": picture, "notes.png": "only text", "page.svg": "<svg/>",
	} {
		b.write(name, content)
	}
	if err := errors.Join(os.Symlink(outside, b.path("link.png")), os.Symlink(b.home, b.path("home")), os.Symlink(".env.png", b.path("alias.png"))); err != nil {
		t.Fatal(err)
	}
	s := b.serve()
	for _, path := range []string{"art/a b.png", b.path("art/a b.png")} {
		if got := s.Get("/api/image?path=" + url.QueryEscape(path)).Want(200); got.Text() != picture || got.Header.Get("Content-Type") != "image/png" {
			t.Errorf("%s came as %v", path, got.Header)
		}
	}
	for _, path := range []string{
		outside, "../home/private.png", "link.png", "home/private.png", ".env.png", "alias.png", "notes.png", "page.svg", ".rind/project.json", "art", "", "gone.png",
	} {
		if got := s.Get("/api/image?path=" + url.QueryEscape(path)); got.StatusCode != 404 {
			t.Errorf("%q: status %d", path, got.StatusCode)
		}
	}
}

func TestServeListsTheStudioAndNamesWhatIsBroken(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.run("init")
	b.write("mei.png", string(llmtest.PNG(8, 8, "mei")))
	b.run("character", "add", "mei", "--portrait", "mei.png")
	b.write(".rind/characters/torn/character.json", "{")
	s := b.serve()
	cast := getJSON[struct {
		Items    []struct{ Images []string }
		Problems []string
	}](s, "/api/cast")
	if len(cast.Items) != 1 || len(cast.Problems) != 1 || !strings.Contains(cast.Problems[0], "torn") {
		t.Fatalf("cast = %+v", cast)
	}
	s.Get("/api/image?path=" + url.QueryEscape(cast.Items[0].Images[0])).Want(200)
	for _, path := range []string{"/api/spaces/none", "/api/spaces/..%2Fcharacters", "/api/gallery/none", "/api/gallery/..%2Fcharacters"} {
		if got := s.Get(path); got.StatusCode != 404 {
			t.Errorf("%s: status %d: %s", path, got.StatusCode, got.Text())
		}
	}
}

func TestServeShowsAPictureBeforeItsCaption(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.run("init")
	b.write(".rind/artifacts/cat/20260101-100000/image.png", string(llmtest.PNG(8, 8, "cat")))
	b.write(".rind/artifacts/cat/20260102-100000/text.md", "Meow.")
	s := b.serve()
	for path, count := range map[string]int{"/api/gallery": 1, "/api/gallery/cat": 2} {
		got := getJSON[struct{ Items []struct{ Kind string } }](s, path)
		if len(got.Items) != count || got.Items[0].Kind != "image" {
			t.Errorf("%s = %+v", path, got)
		}
	}
}

func TestServeSharesThreadsWithTheTerminal(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Say("One."), llmtest.Say("Two."), llmtest.Say("Three."), llmtest.Say("Apart.")}})
	b.run("init")
	s := b.serve()
	events := s.Say("shared", "web").Rest()
	b.run("-p", "terminal", "--resume", events[len(events)-1].Data.(rind.RunFinished).Session)
	wantSpoken(t, getJSON[servedThread](s, "/api/threads/shared").Events, "<web>One.<terminal>Two.")

	wantSpoken(t, s.Say("shared", "web again").Rest(), "<web again>Three.")
	if sent := b.fake.Requests()[2].Messages; len(sent) != 5 || !strings.Contains(sent[2].Text(), "terminal") {
		t.Errorf("the model was sent %+v", sent)
	}

	b.run("-p", "born in the terminal")
	listed := getJSON[struct{ Threads []server.Thread }](s, "/api/threads").Threads
	at := slices.IndexFunc(listed, func(thread server.Thread) bool { return thread.Title == "born in the terminal" })
	if len(listed) != 2 || at < 0 {
		t.Fatalf("threads = %+v", listed)
	}
	wantSpoken(t, s.Get("/api/threads/"+listed[at].ID+"/events").Rest(), "<born in the terminal>Apart.")
}

const appendOnce = `{"command":"echo once >> tally.txt"}`

func TestServeActsOnAnApprovalAfterKill9(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Use("bash", appendOnce), llmtest.Say("Done.")}})
	b.run("init")
	s := b.serve()
	asked := askedIn(s.Say("a", "Count"))
	s.kill()
	if _, err := os.Stat(b.path("tally.txt")); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("the command ran unasked: %v", err)
	}

	s = b.serve()
	if thread := getJSON[servedThread](s, "/api/threads/a"); thread.Status != rind.Suspended || !slices.Equal(thread.Pending, []rind.ApprovalRequest{asked}) {
		t.Fatalf("thread = %+v", thread)
	}
	yes := rind.ApprovalResponse{ID: asked.ID, Decision: rind.Yes}.Event()
	wantSpoken(t, s.Send("a", yes).Rest(), "Done.")
	s.kill()
	b.serve().Send("a", yes).Want(409)
	if got := b.read("tally.txt"); got != "once\n" {
		t.Errorf("tally = %q", got)
	}
}

func TestServeActsOnceOnADoubledApproval(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Use("bash", appendOnce), llmtest.Say("Done.")}})
	b.run("init")
	sites := []*site{b.serve(), b.serve()}
	yes := rind.ApprovalResponse{ID: askedIn(sites[0].Say("a", "Count")).ID, Decision: rind.Yes}.Event()
	statuses := make([]int, 4)
	var answering sync.WaitGroup
	for i := range statuses {
		answering.Go(func() {
			response := sites[i%2].Send("a", yes)
			response.Text()
			statuses[i] = response.StatusCode
		})
	}
	answering.Wait()
	if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 409, 409, 409}) || b.read("tally.txt") != "once\n" {
		t.Errorf("statuses %v, tally %q", statuses, b.read("tally.txt"))
	}
}

func TestServeEndsARunThatKill9CutShort(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{{Text: "Half of a reply, and the rest", Silent: true}, llmtest.Say("Whole.")}})
	b.run("init")
	s := b.serve()
	s.Say("a", "first").Until(rind.TypeTextDelta)
	s.kill()
	s = b.serve()
	if thread := getJSON[servedThread](s, "/api/threads/a"); thread.Status != rind.Failed {
		t.Fatalf("thread = %+v", thread)
	}
	s.Say("a", "second").Rest()
	wantSpoken(t, getJSON[servedThread](s, "/api/threads/a").Events, "<first><second>Whole.")
}

func TestServeCancelsARunAndStopsOnASignal(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{{Text: "Half of a reply, and the rest", Silent: true}}})
	s := b.serve()
	response := s.Say("a", "first")
	response.Until(rind.TypeTextDelta)
	s.Say("a", "second").Want(409)
	s.Do("POST", "/api/threads/a/cancel", "").Want(202)
	if rest := response.Rest().String(); !strings.HasSuffix(rest, "[cancelled]") {
		t.Errorf("the run ended with %s", rest)
	}
	if err := errors.Join(s.process.Process.Signal(os.Interrupt), s.process.Wait()); err != nil {
		t.Error(err)
	}
}

func TestServeCarriesAPickFromShowUIBackToTheModel(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("show_ui", `{"node":{"type":"carousel"}}`),
		llmtest.Use("show_ui", `{"node":{"type":"card","children":[
			{"type":"button","props":{"label":"Dusk","onClickAction":{"type":"approval:response","data":{"draft":"at-dusk"}}}}]}}`),
		llmtest.Say("Dusk it is."),
	}})
	s := b.serve()
	response := s.Say("a", "Offer drafts")
	events := response.Until(rind.TypeUI)
	response.Rest()
	card, err := rind.Decode[ui.Node](events[len(events)-1])
	if err != nil {
		t.Fatal(err)
	}
	click := card.Children[0].Props.(ui.ButtonProps).OnClickAction.Click()
	if click.Type != rind.TypeUIAction {
		t.Fatalf("the model's button sends %s", click.Type)
	}
	wantSpoken(t, s.Send("a", click).Rest(), "Dusk it is.")
	for i, want := range []string{"Offer drafts", "carousel", "at-dusk"} {
		if sent := b.fake.Requests()[i].Messages; !strings.Contains(sent[len(sent)-1].Text(), want) {
			t.Errorf("request %d ends with %q, without %q", i, sent[len(sent)-1].Text(), want)
		}
	}
}
