package images_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/skill"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/llm"
)

func TestContinuityIsEnforced(t *testing.T) {
	f := setUp(t)
	must(f.library.Add(library.Reference, "stall", library.Change{Description: new("A steel cart"), Images: []string{f.picture("stall.png")}}))
	old := must(f.spaces.Decide("market", space.Decision{Target: "lao-wang", Decision: "He wears a red apron"}))
	must(f.spaces.Decide("market", space.Decision{Supersedes: old.ID, Decision: "He wears a blue apron"}))
	must(f.library.Add(library.Character, "mei", library.Change{Name: new("Mei")}))
	must(f.spaces.Decide("market", space.Decision{Target: "mei", Decision: "Mei wears a hat"}))
	must(f.spaces.Decide("market", space.Decision{Target: "palette", Decision: "No green"}))
	must(f.spaces.Decide("market", space.Decision{Target: "caption_style", Decision: "Captions rhyme"}))
	must(f.spaces.AddAsset("market", space.Asset{Description: "Lanterns", Status: space.Canonical, Files: []string{f.picture("lanterns.png")}}))
	must(f.spaces.AddAsset("market", space.Asset{Description: "Tried once", Files: []string{f.picture("other.png")}}))
	f.picture("extra.png")

	const request = `{"prompt":%q,"characters":["Lao Wang"],"references":["stall"],"space_id":"market","label":"../Night 1",
		"reference_images":["extra.png",".rind/characters/lao-wang/portrait.png"]}`
	got := f.call("generate_image", request, fullPrompt)
	f.sent("wang.png", "stall.png", "extra.png", "lanterns.png")
	f.contains(f.painter.last().Prompt, fullPrompt, "Image 1 is the portrait of Lao Wang", "A steel cart", "grey crew cut", "Never show: a beard",
		"blue apron", "Ink and wash", "No green", "!red apron", "!hat.", "!rhyme", "!Camera:")
	f.contains(got.Path, ".rind/sessions/s1/night-1-")
	if data := f.read(got.Path); got.SHA256 != artifact.Hash(data) || got.SizeBytes != len(data) || got.Prompt != f.painter.last().Prompt ||
		!bytes.Equal(got.result.Images[0].Data, data) {
		t.Errorf("the result doesn't describe the file: %s", got.result.Content)
	}

	f.write(".rind/spaces/market/canon.md", []byte("## Visual Style\n- Woodcut\n\n## Voice\n- Dry\n"))
	f.call("generate_image", request, fullPrompt)
	f.contains(f.painter.last().Prompt, "Woodcut", "!Ink and wash", "!Dry")
}

func TestNamedCharactersAndTheActiveSpaceNeedNoArguments(t *testing.T) {
	f := setUp(t)
	f.Space = func() string { return "market" }
	must(f.library.Add(library.Character, "rose", library.Change{Name: new("Rose"), Images: []string{f.picture("rose.png")}}))
	must(f.library.Add(library.Character, "mei", library.Change{Name: new("Mei"), Description: new("Nine, in yellow boots")}))
	for prompt, want := range map[string][]string{
		"lao wang grilling": {"wang.png"}, "老王在夜市烤串": {"wang.png"}, "Rose pays Lao Wang": {"rose.png", "wang.png"},
		"a rose in a jar": nil, "An empty stall. Avoid: Lao Wang": nil,
	} {
		f.call("generate_image", `{"prompt":%q}`, prompt)
		f.sent(want...)
		f.contains(f.painter.last().Prompt, "Ink and wash")
	}
	got := f.call("generate_image", `{"prompt":"Mei jumps a puddle"}`)
	f.contains(got.Prompt+strings.Join(got.Notes, ""), "yellow boots", "mei has no portrait")
}

func TestAShortIntentIsNeverSentAsTyped(t *testing.T) {
	f := setUp(t)
	for _, intent := range []string{"a cat", "夜市里的烤串摊"} {
		f.call("generate_image", `{"prompt":%q}`, intent)
		f.contains(f.painter.last().Prompt, intent, "Setting:", "Light:", "Camera:", "Avoid:")
	}
	for _, full := range []string{fullPrompt, strings.Repeat("炭火映着他的脸，", 9)} {
		if got := f.call("generate_image", `{"prompt":%q}`, full); got.Prompt != full {
			t.Errorf("a full prompt became %q", got.Prompt)
		}
	}
}

func TestFaultsAreReportedBeforePaying(t *testing.T) {
	f := setUp(t)
	must(f.library.Add(library.Character, "mei", library.Change{}))
	must(f.library.Add(library.Reference, "bare", library.Change{}))
	f.write("empty.png", nil)
	f.write("half.png", pictureOf("x")[:60])
	f.picture(".env")
	must(f.spaces.AddAsset("market", space.Asset{ID: "gone", Description: "Gone", Status: space.Canonical, Files: []string{f.picture("gone.png")}}))
	os.Remove(filepath.Join(f.root, "gone.png"))
	var many []string
	for i := range 17 {
		many = append(many, f.picture(fmt.Sprint(i, ".png")))
	}
	for arguments, want := range map[string]string{
		`"characters":["wong"]`:                                  "choose from lao-wang",
		`"characters":["mei"]`:                                   "mei has no portrait",
		`"references":["bare"]`:                                  "bare has no image",
		`"references":["nope"]`:                                  `no reference "nope"`,
		`"space_id":"nope"`:                                      `no space "nope"`,
		`"space_id":"market"`:                                    "canonical asset gone",
		`"reference_images":["no.png"]`:                          "no.png",
		`"reference_images":["empty.png"]`:                       "empty.png: the image file is empty",
		`"reference_images":["half.png"]`:                        "half.png: the image is broken",
		`"reference_images":[".env"]`:                            "protected",
		`"reference_images":` + string(must(json.Marshal(many))): "17 reference images",
	} {
		f.refuses("generate_image", `{"prompt":"a cat",`+arguments+`}`, want)
	}
	f.refuses("generate_image", `{"prompt":" "}`, "empty")
	f.refuses("generate_image", `{"prompt":"`+strings.Repeat("a ", 17000)+`"}`, "over the limit")
	if len(f.painter.requests) > 0 {
		t.Errorf("%d requests were paid for", len(f.painter.requests))
	}
}

func TestOutsidePathsNeedConsentButTheSessionsOwnDoNot(t *testing.T) {
	f := setUp(t)
	session := filepath.Join(t.TempDir(), "sessions", "s1")
	f.Session = func() (string, string) { return "s1", session }
	drawn := f.call("generate_image", `{"prompt":"a cat"}`).Path
	photo := filepath.Join(t.TempDir(), "photo.png")
	if err := os.WriteFile(photo, pictureOf("photo"), 0o644); err != nil {
		t.Fatal(err)
	}
	for name, format := range map[string]string{
		"generate_image": `{"prompt":"a","reference_images":[%q]}`, "edit_image": `{"prompt":"a","image_path":%q}`, "save_artifact": `{"slug":"cat","image_path":%q}`,
	} {
		for path, want := range map[string]agent.Ruling{photo: agent.Ask, drawn: agent.Allow} {
			call := &agent.Call{ToolCall: llm.ToolCall{Name: name, Arguments: fmt.Appendf(nil, format, path)}}
			if got := f.Policy.Gate(t.Context(), call, must(f.tool(name).Plan(t.Context(), call))); got.Ruling != want {
				t.Errorf("%s of %s: %+v", name, path, got)
			}
		}
	}
}

func TestFourAtATimeAndCancellingKeepsWhatWasDrawn(t *testing.T) {
	f := setUp(t)
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		f.painter.before = func(ctx context.Context, _ int, _ *llm.ImageReply) error {
			select {
			case <-release:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		tool := f.tool("generate_image")
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() { _, _ = tool.Call(ctx, `{"prompt":"a cat"}`) })
		}
		synctest.Wait()
		if !tool.Concurrent || len(f.painter.requests) != 4 {
			t.Errorf("%d requests are in flight, want 4", len(f.painter.requests))
		}
		for range 5 {
			release <- struct{}{}
		}
		synctest.Wait()
		cancel()
		calls.Wait()
	})
	if drawn := must(filepath.Glob(filepath.Join(f.Dir, "sessions/s1/*.png"))); len(drawn) != 5 {
		t.Errorf("on disk: %v, want five images", drawn)
	}
}

func TestTheFileIsNamedByItsBytesAndABadReplyLeavesNone(t *testing.T) {
	f := setUp(t)
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 2000, 1000)), nil); err != nil {
		t.Fatal(err)
	}
	f.painter.before = func(_ context.Context, n int, reply *llm.ImageReply) error {
		reply.Image.Data = [][]byte{nil, pictureOf("x")[:60], photo.Bytes()}[n-1]
		return nil
	}
	f.refuses("generate_image", `{"prompt":"a"}`, "not an image")
	f.refuses("generate_image", `{"prompt":"a"}`, "broken")
	got := f.call("generate_image", `{"prompt":"a","label":"out.png"}`)
	preview, _, _ := image.DecodeConfig(bytes.NewReader(got.result.Images[0].Data))
	if files := must(os.ReadDir(filepath.Join(f.Dir, "sessions/s1"))); len(files) != 2 || filepath.Ext(got.Path) != ".jpg" || preview.Width != 1024 {
		t.Errorf("%v; the result is %s with a preview %d wide", files, got.Path, preview.Width)
	}
}

func TestAnEditInheritsTheCastAndTheShape(t *testing.T) {
	f := setUp(t)
	first := f.call("generate_image", `{"prompt":%q,"characters":["lao-wang"],"space_id":"market","aspect_ratio":"4:5"}`, fullPrompt)
	f.call("edit_image", `{"image_path":%q,"prompt":"more smoke"}`, "/moved/from/"+first.Path)
	got := f.painter.last()
	f.contains(got.Prompt, "more smoke", "Image 2 is the portrait of Lao Wang", "grey crew cut", "Ink and wash")
	if !bytes.Equal(got.References[0].Data, f.read(first.Path)) || got.AspectRatio != "4:5" {
		t.Errorf("sent %s at %q", got.References[0].Source, got.AspectRatio)
	}
	f.call("edit_image", `{"image_path":"wang.png","prompt":"at dusk"}`)
	if f.sent("wang.png"); f.painter.last().AspectRatio != "3:2" {
		t.Errorf("a 30×20 photo is edited at %q", f.painter.last().AspectRatio)
	}
}

type critic struct {
	answers  []string
	requests []llm.Request
}

func (*critic) Name() string { return "fake:eye" }

func (c *critic) Generate(_ context.Context, request llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	c.requests = append(c.requests, request)
	if len(c.requests) > len(c.answers) {
		return llm.Reply{}, errors.New("no vision today")
	}
	return llm.Reply{Message: llm.Message{Content: c.answers[len(c.requests)-1]}, Usage: llm.Usage{Cost: new(0.001)}}, nil
}

func TestReview(t *testing.T) {
	const pass, fail = "```json\n{\"pass\":true}\n```", `{"pass":false,"problems":["shave the beard"]}`
	for _, c := range []struct {
		answers []string
		draws   int
		want    string
	}{
		{[]string{pass}, 1, `"passed":true`},
		{[]string{fail, pass}, 2, `"passed":true,"redraws":1`},
		{[]string{fail, fail, fail}, 3, `"passed":false,"problems":["shave the beard"],"redraws":2`},
		{[]string{"Lovely!"}, 1, "gave no verdict"},
		{nil, 1, "no vision today"},
	} {
		f, eye := setUp(t), &critic{answers: c.answers}
		f.Reviewer = func() (llm.Model, *llm.Price, error) { return eye, nil, nil }
		f.call("generate_image", `{"prompt":"an empty street"}`)
		got := f.call("generate_image", `{"prompt":"Lao Wang waves"}`)
		f.contains(got.result.Content, c.want)
		shown := eye.requests[len(eye.requests)-1].Messages[0].Images
		if len(f.painter.requests)-1 != c.draws || strings.Contains(got.Prompt, "shave") != (c.draws > 1) ||
			!bytes.Equal(shown[0].Data, pictureOf("wang.png")) || !bytes.Equal(shown[1].Data, f.read(got.Path)) {
			t.Errorf("%v: %d draws, the last from %q", c.answers, len(f.painter.requests)-1, got.Prompt)
		}
		f.call("save_artifact", `{"slug":"wave","image_path":%q}`, got.Path)
		if cost, want := *must(f.artifacts.Get("wave")).Provenance.Cost, 0.04*float64(c.draws)+0.001*float64(len(c.answers)); math.Abs(cost-want) > 1e-9 {
			t.Errorf("%v: cost %v, want %v", c.answers, cost, want)
		}
	}
}

func TestAnArtifactOutlivesItsSessionAndItsPortrait(t *testing.T) {
	f := setUp(t)
	f.Size = "2K"
	must(f.spaces.AddEpisode("market", space.Episode{ID: "one", Topic: "Skewers"}))
	drawn := f.call("generate_image", `{"prompt":%q,"characters":["lao-wang"],"space_id":"market","aspect_ratio":"4:5"}`, fullPrompt)
	original := f.painter.last()
	f.picture(".rind/characters/lao-wang/portrait.png")
	const save = `{"slug":"skewers","image_path":%q,"prompt":"not what was sent","episode_id":"one"}`
	saved := f.call("save_artifact", save, drawn.Path)
	if again := f.call("save_artifact", save, drawn.Path); again.Path != saved.Path || !slices.Equal(saved.result.Artifacts, []string{filepath.Join(f.root, saved.Path)}) {
		t.Errorf("saved as %s, then as %s", saved.Path, again.Path)
	}
	os.RemoveAll(filepath.Join(f.Dir, "sessions"))

	a := must(f.artifacts.Get("skewers"))
	f.contains(string(f.read(filepath.Join(filepath.Dir(a.Path), "provenance.json"))), `"provider": "fake"`, `"model": "paint-1"`, `"size": "2K"`,
		`"ratio": "4:5"`, `"space": "market"`, `"episode": "one"`, `"session": "s1"`, `"cost": 0.04`, artifact.Hash(pictureOf("wang.png")), drawn.SHA256, "!"+f.root)
	if got := must(f.artifacts.Request(a)); fmt.Sprint(got) != fmt.Sprint(original) {
		t.Errorf("the request would now be %q", got.Prompt)
	}
	if outputs := must(f.spaces.Episode("market", "one")).Outputs; !slices.Equal(outputs, []string{saved.Path}) {
		t.Errorf("the episode has %v", outputs)
	}
	f.call("save_artifact", `{"slug":"copy","image_path":%q}`, saved.Path)
	if got := must(f.artifacts.Get("copy")); got.Prompt != original.Prompt {
		t.Errorf("a copy has the prompt %q", got.Prompt)
	}
}

func TestSavingTextsAndOtherImages(t *testing.T) {
	f := setUp(t)
	f.Writer = func() string { return "ollama:qwen3:8b" }
	f.call("save_artifact", `{"slug":"caption","text":"Cumin or chilli?"}`)
	if a := must(f.artifacts.Get("caption")); a.Kind != artifact.Text || a.Provenance.Model != "qwen3:8b" || string(f.read(a.Path)) != "Cumin or chilli?" {
		t.Errorf("%+v", a)
	}
	retouched := f.call("generate_image", `{"prompt":"a cat"}`).Path
	f.picture(retouched)
	f.call("save_artifact", `{"slug":"cat","image_path":%q,"prompt":"by hand"}`, retouched)
	if a := must(f.artifacts.Get("cat")); a.Provenance.Model != "" || a.Prompt != "by hand" {
		t.Errorf("a retouched image claims %+v", a.Provenance)
	}
	f.write("notes.png", []byte("text"))
	for arguments, want := range map[string]string{
		`{"slug":"../up","text":"a"}`:                                   `try "up"`,
		`{"slug":"ab"}`:                                                 "either",
		`{"slug":"ab","image_path":"notes.png"}`:                        "not a PNG",
		`{"slug":"ab","text":"a","episode_id":"x"}`:                     "needs space_id",
		`{"slug":"ab","text":"a","episode_id":"x","space_id":"market"}`: `no episode "x"`,
	} {
		f.refuses("save_artifact", arguments, want)
	}
	if got := f.artifacts.Slugs(); !slices.Equal(got, []string{"caption", "cat"}) {
		t.Errorf("saved: %v", got)
	}
}

func (f *fixture) skills() *skill.Set {
	for _, name := range []string{"RIND_HOME", "HOME", "USERPROFILE", "PATH"} {
		f.Setenv(name, f.TempDir())
	}
	set := &skill.Set{Project: must(project.Load(f.root, nil))}
	f.ImageSkill, f.TextSkill = set.ForImage, set.ForText
	return set
}

func TestASkillsSchemaIsCheckedAndItsNameRecorded(t *testing.T) {
	f := setUp(t)
	set := f.skills()
	for name, field := range map[string]string{"shot": "generation_prompt", "post": "title"} {
		f.write("skills/"+name+"/SKILL.md", []byte("---\ndescription: d\n---\nDo it."))
		f.write("skills/"+name+"/schema.json", fmt.Appendf(nil, `{"type":"object","required":[%q],"properties":{%[1]q:{"type":"string"}}}`, field))
	}
	must(begin(t, set, "shot", "a cat"))
	f.refuses("generate_image", `{"prompt":"{}"}`, "generation_prompt")
	drawn := f.call("generate_image", `{"prompt":%q}`, `{"generation_prompt":"`+fullPrompt+`","negative_rules":["bokeh"]}`)
	f.contains(drawn.Prompt, fullPrompt, "Avoid: bokeh", "!{")

	must(begin(t, set, "post", "a caption"))
	f.refuses("save_artifact", `{"slug":"post","text":"{\"title\":3}"}`, "doesn't fit skill post")
	f.call("save_artifact", `{"slug":"post","text":"{\"title\":\"Hi\"}"}`)
	f.call("save_artifact", `{"slug":"shot","image_path":%q}`, drawn.Path)
	for _, a := range f.artifacts.List() {
		if a.Provenance.Skill != a.Slug {
			t.Errorf("%s records the skill %q", a.Slug, a.Provenance.Skill)
		}
	}
}

func TestTheFirstRequestsShare(t *testing.T) {
	f := setUp(t)
	set := f.skills()
	size := len(images.Instructions) + len(set.Listing())
	for _, tool := range append(images.New(f.Config).Tools(), set.Tool()) {
		size += len(must(json.Marshal(tool.Tool)))
	}
	if t.Logf("%d bytes", size); size > 3000 {
		t.Error("the tools, instructions and skills are over 3000 bytes")
	}
}

func TestASecondAttemptPaysForNothingTwice(t *testing.T) {
	f := setUp(t)
	dir := filepath.Join(f.Dir, "state", "row")
	ctx, _ := images.NewAttempt(t.Context(), dir)
	var first []string
	for range 2 {
		first = append(first, f.callIn(ctx, "generate_image", `{"prompt":"Lao Wang waves"}`).Path)
	}
	ctx, attempt := images.NewAttempt(t.Context(), dir)
	if got := attempt.Earlier(); len(got) != 2 {
		t.Errorf("earlier: %v", got)
	}
	for i := range 3 {
		got := f.callIn(ctx, "generate_image", `{"prompt":"Lao Wang waves"}`)
		if slices.Index(first, got.Path) != []int{0, 1, -1}[i] || len(got.result.Images[0].Data) == 0 {
			t.Errorf("call %d gave %s after %v", i+1, got.Path, first)
		}
	}
	if _, err := f.tool("generate_image").Call(ctx, `{"prompt":"a","characters":["nobody"]}`); err == nil || !errors.Is(attempt.Err(), err) {
		t.Errorf("the attempt's error is %v after %v", attempt.Err(), err)
	}
	if f.callIn(ctx, "generate_image", `{"prompt":"a"}`); attempt.Err() != nil || len(f.painter.requests) != 4 {
		t.Errorf("%d requests; error %v", len(f.painter.requests), attempt.Err())
	}
}

// begin starts a message, as a conversation does once it has stored it.
func begin(t *testing.T, set *skill.Set, picked, message string) (string, error) {
	text, begin, err := set.Prepare(t.Context(), picked, message)
	begin()
	return text, err
}
