package images_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

const fullPrompt = "A cook turns lamb skewers over a long charcoal trough at a crowded night market, lit from below by the coals " +
	"and from above by one cold tube, seen from the queue with a phone camera."

// painter draws a different picture each time, for four cents.
type painter struct {
	mu       sync.Mutex
	requests []llm.ImageRequest
	// before may block, or change the reply.
	before func(ctx context.Context, n int, reply *llm.ImageReply) error
}

func (*painter) Name() string { return "fake:paint-1" }

func (p *painter) Draw(ctx context.Context, request llm.ImageRequest) (llm.ImageReply, error) {
	p.mu.Lock()
	p.requests = append(p.requests, request)
	n := len(p.requests)
	p.mu.Unlock()
	reply := llm.ImageReply{
		Image:    llm.Image{MIME: "image/png", Data: llmtest.PNG(32, 32, fmt.Sprint("drawing ", n))},
		Settings: map[string]string{"ratio": request.AspectRatio}, Usage: llm.Usage{Cost: new(0.04)},
	}
	var err error
	if p.before != nil {
		err = p.before(ctx, n, &reply)
	}
	return reply, err
}

func (p *painter) last() llm.ImageRequest { return p.requests[len(p.requests)-1] }

type fixture struct {
	*testing.T
	images.Config
	painter   *painter
	root      string
	library   library.Store
	spaces    space.Store
	artifacts artifact.Store
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// setUp makes a project with the character lao-wang and the active space market.
func setUp(t *testing.T) *fixture {
	rules := must(policy.New(policy.Config{Root: t.TempDir()}))
	root := rules.Root()
	dir := filepath.Join(root, ".rind")
	f := &fixture{T: t, painter: &painter{}, root: root, library: library.Open(root, dir), spaces: space.Open(root, dir), artifacts: artifact.Open(root, dir)}
	f.Config = images.Config{
		Policy: rules, Dir: dir,
		Session: func() (string, string) { return "s1", filepath.Join(dir, "sessions", "s1") },
		Model:   func() (llm.ImageModel, *llm.Price, error) { return f.painter, nil, nil },
	}
	must(f.library.Add(library.Character, "lao-wang", library.Change{
		Name: new("Lao Wang"), Aliases: []string{"老王"}, Description: new("A vendor of sixty"),
		Identity: new("grey crew cut"), Avoid: new("a beard"), Images: []string{f.picture("wang.png")},
	}))
	must(f.spaces.Create(space.Space{ID: "market"}, ""))
	if _, _, err := f.spaces.Activate("market", space.Decision{Decision: "Ink and wash"}); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) write(name string, data []byte) string {
	path := filepath.Join(f.root, name)
	if err := disk.Write(path, data, 0o644); err != nil {
		f.Fatal(err)
	}
	return path
}

func (f *fixture) picture(name string) string { return f.write(name, pictureOf(name)) }

func pictureOf(name string) []byte { return llmtest.PNG(30, 20, name) }

func (f *fixture) read(path string) []byte { return must(os.ReadFile(filepath.Join(f.root, path))) }

// tool is made anew each time, as after a restart.
func (f *fixture) tool(name string) agent.Tool {
	for _, tool := range images.New(f.Config).Tools() {
		if tool.Name == name {
			return tool
		}
	}
	f.Fatalf("no tool %s", name)
	return agent.Tool{}
}

type fields struct {
	Path, Label, SHA256, Prompt string
	SizeBytes                   int `json:"size_bytes"`
	Notes                       []string
	Review                      *artifact.Review
	result                      agent.Result
}

func (f *fixture) callIn(ctx context.Context, name, format string, args ...any) fields {
	f.Helper()
	result, err := f.tool(name).Call(ctx, fmt.Sprintf(format, args...))
	got := fields{result: result}
	if err == nil {
		err = json.Unmarshal([]byte(result.Content), &got)
	}
	if err != nil {
		f.Fatalf("%s: %v", name, err)
	}
	return got
}

func (f *fixture) call(name, format string, args ...any) fields {
	f.Helper()
	return f.callIn(f.Context(), name, format, args...)
}

func (f *fixture) refuses(name, arguments, want string) {
	f.Helper()
	if _, err := f.tool(name).Call(f.Context(), arguments); err == nil || !strings.Contains(err.Error(), want) {
		f.Errorf("%s %.80s: got %v, want an error with %q", name, arguments, err, want)
	}
}

func (f *fixture) contains(text string, wants ...string) {
	f.Helper()
	for _, want := range wants {
		if unwanted, not := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == not {
			f.Errorf("%q does not hold of:\n%s", want, text)
		}
	}
}

// sent checks the last request's references against the pictures of these names.
func (f *fixture) sent(names ...string) {
	f.Helper()
	references := f.painter.last().References
	if len(references) != len(names) {
		f.Fatalf("%d references were sent, want %v", len(references), names)
	}
	for i, name := range names {
		if string(references[i].Data) != string(pictureOf(name)) {
			f.Errorf("reference %d is %s, want %s", i+1, references[i].Source, name)
		}
	}
}
