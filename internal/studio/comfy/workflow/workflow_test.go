package workflow_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/comfy/comfytest"
	"github.com/rind/rind/internal/studio/comfy/workflow"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, text string) *workflow.Workflow {
	t.Helper()
	w, err := workflow.Read(write(t, "w.json", text))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// changed returns a sample with each old text replaced by the one after it.
func changed(sample string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(comfytest.Workflow(sample))
}

// titled gives nodes titles, from pairs of id and title.
func titled(text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		start := fmt.Sprintf("%q: {", pairs[i])
		text = strings.Replace(text, start, fmt.Sprintf(`%s"_meta": {"title": %q}, `, start, pairs[i+1]), 1)
	}
	return text
}

// places lists the ids of each place's nodes.
func places(w *workflow.Workflow) string {
	var parts []string
	for _, place := range w.Places() {
		part := place.Name
		for _, node := range place.Nodes {
			part += " " + strings.Fields(node)[1]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestPlaces(t *testing.T) {
	twoPrompts := changed("sdxl", `"text": "a lighthouse"`, `"text": "sharp details"`)
	for name, c := range map[string]struct{ text, want string }{
		"a title ends a doubt": {titled(twoPrompts, "22", " Rind: Prompt"), "prompt 22; negative 7 16; size 5; seed 20; reference; output 19"},
		"numbers order the references": {
			titled(changed("qwen"), "78", "rind:reference 2", "106", "rind：reference-1"),
			"prompt 111; negative 110; size 112; seed 4; reference 106 78; output 60",
		},
		"titles pick the output and the seed": {
			titled(changed("sd15"), "2", "rind:output", "3", "rind:seed"), "prompt 6; negative 7; size 5; seed 3; reference; output 2",
		},
		"a cfg of 1 ignores the negative": {
			changed("qwen", "2.5", "1.0"), "prompt 111; negative; size 112; seed 4; reference 78 106; output 60",
		},
		"an upscale to another shape": {
			changed("sd15", `"width": 1024`, `"width": 2048`), "prompt 6; negative 7; size; seed 3 12; reference; output 9",
		},
		"a start image is no portrait": {changed("kontext", "ReferenceLatent", "Other"), "prompt 6; negative; size; seed 31; reference; output 9"},
		"numbers in quotes":            {changed("flux", "1024", `"1024"`), "prompt 12:3; negative; size 12:10 12:13; seed 12:6; reference; output 9"},
		"an all-in-one loader": {
			titled(`{"1": {"class_type": "Loader", "inputs": {"positive": "a", "negative": "b", "empty_latent_width": 8, "empty_latent_height": 8}},
			  "2": {"class_type": "Sampler", "inputs": {"positive": ["1", 1], "negative": ["1", 2], "seed": -1}},
			  "3": {"class_type": "PreviewImage", "inputs": {"images": ["2", 5]}}}`, "1", "rind:size"),
			"prompt 1; negative 1; size 1; seed 2; reference; output 3",
		},
		"a sampler that takes conditioning": {
			changed("flux", "BasicGuider", "OwnSampler"), "prompt 12:3; negative; size 12:10 12:13; seed 12:6; reference; output 9",
		},
		"a loop": {
			changed("sdxl", `"value": 1024`, `"value": ["21", 0]`), "prompt 22 15; negative 7 16; size; seed 20; reference; output 19",
		},
		"a whole request, from Notepad": {
			"\ufeff{\"client_id\": \"x\",\r\n\"prompt\": " + changed("flux") + "}",
			"prompt 12:3; negative; size 12:10 12:13; seed 12:6; reference; output 9",
		},
	} {
		if got := places(read(t, c.text)); got != c.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAWorkflowWithNoTextReworksAPicture(t *testing.T) {
	const invert = `{"1": {"class_type": "LoadImage", "inputs": {"image": "a.png"}},
	  "2": {"class_type": "ImageInvert", "inputs": {"image": ["1", 0]}}, "3": {"class_type": "SaveImage", "inputs": {"images": ["2", 0]}},
	  "4": {"class_type": "LoadImage", "inputs": {"image": "b.png"}}}`
	blend := strings.Replace(invert, `"image": ["1", 0]`, `"image1": ["1", 0], "image2": ["4", 0]`, 1)
	for _, text := range []string{invert, titled(blend, "1", "rind:reference")} {
		w := read(t, text)
		if got := places(w); got != "prompt; negative; size; seed; reference 1; output 3" || !strings.Contains(w.Places()[0].Missing, "nowhere") {
			t.Errorf("places %s: %+v", got, w.Places()[0])
		}
		if _, err := w.Fill(workflow.Request{Prompt: "A cat"}, nil); err == nil || !strings.Contains(err.Error(), "no picture to send") {
			t.Errorf("with no picture: %v", err)
		}
	}
	for text, want := range map[string]string{
		blend: "title the right one rind:reference", strings.ReplaceAll(invert, "LoadImage", "EmptyImage"): "neither a prompt nor a picture",
	} {
		if _, err := workflow.Read(write(t, "w.json", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileThatCannotBeUsedSaysWhatToDo(t *testing.T) {
	for want, text := range map[string]string{
		"editor's format, which a server":  `{"nodes": [{"id": 1}], "links": [], "version": 0.4}`,
		"it has no nodes":                  "",
		`"name" is not a node`:             `{"name": "my-package"}`,
		"node 5 has no class_type":         changed("sd15", `"class_type": "EmptyLatentImage", `, ""),
		"no node saves a picture":          changed("sd15", "SaveImage", "SaveImageWebsocket"),
		"could go in node 22":              changed("sdxl", `"text": "a lighthouse"`, `"text": "sharp"`),
		"compute the text of node 6":       changed("sdxl", `{"value": "a lighthouse"}`, `{"string_a": "a", "string_b": "b"}`),
		"can't tell where the prompt goes": changed("collage", "rind:prompt", "Words"),
		"a title that rind doesn't know":   changed("collage", "rind:prompt", "rind:promt"),
		"has no width and height":          titled(changed("flux"), "1", "rind:size"),
		"no text of its own":               titled(changed("qwen", `"prompt": ""`, `"prompt": ["1", 0]`), "110", "rind:negative"),
		"has no seed":                      titled(changed("flux"), "1", "rind:seed"),
		"loads no picture":                 titled(changed("flux"), "1", "rind:reference"),
		"has no one text to fill":          titled(changed("flux"), "12:5", "rind:prompt"),
		"doesn't lead to the picture":      changed("collage", `["2", 0]`, "0"),
	} {
		if _, err := workflow.Read(write(t, "w.json", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWhatIsNotFilledStaysAsWritten(t *testing.T) {
	w := read(t, titled(changed("sd15", "inkstyle, %prompt%", "a dog <lora:ink:0.8>"), "3", "rind:seed"))
	filled, err := w.Fill(workflow.Request{Prompt: "a cat", Seed: 5}, nil)
	seed, text := string(filled.Graph["12"].Inputs["seed"]), string(filled.Graph["6"].Inputs["text"])
	if err != nil || seed != "18446744073709551615" || !strings.HasPrefix(text, `"a cat `) || !strings.Contains(text, "lora:ink:0.8") {
		t.Errorf("%v: %s, %s", err, seed, text)
	}
}

func TestAnyRatioKeepsTheWorkflowsPixelsAndTheWorkflow(t *testing.T) {
	w, random := read(t, changed("flux")), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		x, y := 1+random.IntN(20), 1+random.IntN(20)
		filled, err := w.Fill(workflow.Request{AspectRatio: fmt.Sprintf("%d:%d", x, y)}, nil)
		var width, height int
		_, _ = fmt.Sscanf(filled.Sent["size"], "%dx%d", &width, &height)
		off := max(math.Abs(float64(width*height)/(1<<20)-1), math.Abs(float64(width*y)/float64(height*x)-1))
		if err != nil || width%16 != 0 || height%16 != 0 || off > 0.05 {
			t.Fatalf("%d:%d gives %dx%d, %v", x, y, width, height, err)
		}
	}
	if !reflect.DeepEqual(w, read(t, changed("flux"))) {
		t.Error("filling changed the workflow")
	}
}

func TestTheStore(t *testing.T) {
	store := workflow.Store{Project: t.TempDir(), User: t.TempDir()}
	flux, qwen := write(t, "My Flow.JSON", changed("flux")), write(t, "qwen.json", changed("qwen"))
	add := func(a workflow.Addition) error {
		_, _, err := store.Add(a)
		return err
	}
	if err := errors.Join(add(workflow.Addition{File: flux, User: true}), add(workflow.Addition{File: flux, User: true})); err != nil {
		t.Fatal(err)
	}
	if add(workflow.Addition{File: qwen, Name: "My-Flow", User: true}) == nil || add(workflow.Addition{File: qwen, Name: "../out"}) == nil {
		t.Error("a workflow was replaced unasked, or left the folder")
	}
	if w, err := store.Load("my-flow.json"); err != nil || w.References() != 0 {
		t.Errorf("the user's own workflow needs no trust: %v", err)
	}
	if err := add(workflow.Addition{File: qwen, Name: "My-Flow"}); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Load("My-Flow"); !errors.Is(err, workflow.ErrUntrusted) {
		t.Errorf("a stranger's workflow: %v", err)
	}
	store.Trusted = true
	if w, err := store.Load("My-Flow"); err != nil || w.References() != 2 || len(store.List()) != 1 {
		t.Errorf("the project's workflow comes first: %v", err)
	}
}
