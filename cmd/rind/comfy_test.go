//go:build unix

package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/studio/comfy/comfytest"
	"github.com/rind/rind/llm/llmtest"
)

// comfyBox is a [cafeBox] that draws with a sample workflow, as comfyui:mine, on the server at an address.
func comfyBox(t *testing.T, address, sample string) *box {
	b := cafeBox(t, func(llmtest.Request) {})
	b.env = append(b.env, "COMFYUI_BASE_URL="+address)
	b.write("mine.json", comfytest.Workflow(sample))
	b.run("workflow", "add", "mine.json")
	b.run("config", "set", "image_model", "comfyui:mine")
	return b
}

func TestAWorkflowDrawsAShotAndIsReproducedAsItWas(t *testing.T) {
	t.Parallel()
	server := comfytest.Start(t, comfytest.Options{})
	b := comfyBox(t, server.URL, "qwen")
	portrait := b.addCharacter("bao", "Bao", "--identity", "round face", "--avoid", "glasses")
	b.write(boardFile, `{"shots":[{"id":"door","scene":"Bao at the door. Avoid: umbrellas.","lines":[{"speaker":"bao","text":"Hello."}]}]}`)
	wantParts(t, b.run("draw", "cafe/decaf", "--dry-run"), "Negative prompt: umbrellas, glasses, text,")

	stdout, stderr, _ := b.try("draw", "cafe/decaf")
	wantParts(t, stdout, "door: .rind/artifacts/cafe-decaf-door/")
	wantParts(t, stderr, "door: drawing\n")
	first := server.Jobs()[0]
	prompt := first.Input("111", "prompt")
	wantParts(t, prompt, "Bao at the door", "Image 1 is the portrait of Bao", "round face", "gouache")
	wantParts(t, first.Input("110", "prompt"), "umbrellas, glasses, text, speech balloons")
	if !bytes.Equal(server.File(first.Input("78", "image")), portrait) || strings.Contains(prompt, "glasses") || strings.Contains(prompt, "balloons") {
		t.Errorf("the graph is %s", first.Raw)
	}
	wantParts(t, b.run("artifact", "show", "cafe-decaf-door"), "comfyui:mine", "seed="+first.Input("4", "seed"), "size=912x1152")

	b.run("draw", "cafe/decaf", "door")
	second := server.Jobs()[1]
	if second.Input("4", "seed") == first.Input("4", "seed") {
		t.Error("a redraw has the same seed")
	}

	b.write(".rind/workflows/mine.json", comfytest.Workflow("flux"))
	elsewhere := comfytest.Start(t, comfytest.Options{})
	b.env = append(b.env, "COMFYUI_BASE_URL="+elsewhere.URL)
	b.run("artifact", "reproduce", "cafe-decaf-door")
	if again := elsewhere.Jobs()[0]; again.Raw != second.Raw {
		t.Errorf("first:\n%s\nthen:\n%s", second.Raw, again.Raw)
	}
	b.run("artifact", "reproduce", "cafe-decaf-door", "--image-model", "openai:gpt-image-2")
	wantParts(t, b.pictureRequests()[0], "Avoid: umbrellas, glasses")
	if record := b.run("artifact", "show", "cafe-decaf-door", "--json"); strings.Contains(record, "class_type") {
		t.Errorf("another model's picture claims the graph: %s", record)
	}
	b.run("artifact", "verify")

	b.run("draw", "cafe/decaf", "door")
	b.env = append(b.env, "RIND_HOME="+t.TempDir()) // someone who has cloned the project
	_, stderr, _ = b.try("artifact", "reproduce", "cafe-decaf-door")
	wantParts(t, stderr, "this folder is not trusted")
}

func TestPortraitsThatAWorkflowHasNoPlaceForAreDescribed(t *testing.T) {
	t.Parallel()
	server := comfytest.Start(t, comfytest.Options{})
	b := comfyBox(t, server.URL, "collage")
	b.addCharacter("bao", "Bao", "--identity", "round face")
	b.write(boardFile, `{"shots":[{"id":"door","scene":"Two at the door","characters":["lin","bao"]}]}`)
	_, stderr, _ := b.try("draw", "cafe/decaf")
	wantParts(t, stderr, "takes 1 picture, so it has no place for the portrait of Bao, who was drawn from the description")

	b.write("flux.json", comfytest.Workflow("flux"))
	wantParts(t, b.run("workflow", "add", "flux.json"), "node 12:3 (CLIPTextEncode)", "missing: characters are drawn from their descriptions")
	wantParts(t, b.run("workflow", "list"), "comfyui:flux", "prompt, size, seed, 1 reference")
	_, stderr, _ = b.try("draw", "cafe/decaf", "door", "--image-model", "comfyui:flux")
	wantParts(t, stderr, "comfyui:flux has no place for the portrait of Lin")
	if prompt := server.Jobs()[1].Input("12:3", "text"); strings.Contains(prompt, "Image 1") || !strings.Contains(prompt, "round face") {
		t.Errorf("the prompt is %s", prompt)
	}
}

func TestTheAgentsSeedReachesEachServiceThatTakesOne(t *testing.T) {
	t.Parallel()
	server := comfytest.Start(t, comfytest.Options{})
	b := comfyBox(t, server.URL, "flux")
	generate := func(model, seed string) string {
		b.fake.Add(llmtest.Use("generate_image", `{"prompt":"a fox","seed":`+seed+`}`), llmtest.Say("Done."))
		return b.run("-p", "Draw", "--json", "--image-model", model)
	}
	const large = "18446744073709551613"
	wantParts(t, generate("comfyui:mine", large), large, "tool:output")
	if got := server.Jobs()[0].Input("12:6", "noise_seed"); got != large {
		t.Errorf("the seed became %s", got)
	}
	for i, model := range []string{"gemini:gemini-3-pro-image", "openrouter:google/gemini-3-pro-image"} {
		generate(model, "77")
		wantParts(t, string(b.fake.ImageRequests()[i].Body), `"seed":77`)
	}
	wantParts(t, generate("gemini:gemini-3-pro-image", large), "takes at most 2147483647")
	wantParts(t, generate("openai:gpt-image-2", "77"), "takes no seed")
}

func TestAnInterruptTakesTheJobOutOfTheQueue(t *testing.T) {
	t.Parallel()
	server := comfytest.Start(t, comfytest.Options{Busy: true})
	b := comfyBox(t, server.URL, "sd15")
	b.write(boardFile, `{"shots":[{"scene":"The door"}]}`)
	cmd := b.command("draw", "cafe/decaf")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); len(server.Jobs()) < 2; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no job came")
		}
	}
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	if jobs := server.Jobs(); jobs[0].State != "running" || jobs[1].State != "deleted" {
		t.Errorf("the other job is %s, and rind's is %s", jobs[0].State, jobs[1].State)
	}
}

func TestDoctorChecksComfyUIAndTheWorkflow(t *testing.T) {
	t.Parallel()
	server := comfytest.Start(t, comfytest.Options{})
	b := comfyBox(t, server.URL, "qwen")
	doctor := func() string {
		stdout, _, _ := b.try("doctor")
		return stdout
	}
	wantParts(t, doctor(), "ComfyUI 0.3.64 on cpu", "rind fills prompt, negative, size, seed, 2 references")
	b.write(".rind/workflows/mine.json", strings.Replace(comfytest.Workflow("qwen"), "UNETLoader", "UnetLoaderGGUF", 1))
	wantParts(t, doctor(), "ComfyUI lacks the nodes UnetLoaderGGUF")
	b.write(".rind/workflows/mine.json", `{"nodes": []}`)
	b.env = append(b.env, "COMFYUI_BASE_URL="+b.fake.URL)
	wantParts(t, doctor(), "editor's format", "is ComfyUI's address")
}

func TestAWorkflowWithNoTextIsRunWithAWarning(t *testing.T) {
	t.Parallel()
	server := comfytest.Start(t, comfytest.Options{})
	b := comfyBox(t, server.URL, "collage")
	b.write("mine.json", `{"1": {"class_type": "LoadImage", "inputs": {"image": "a.png"}},
	  "2": {"class_type": "ImageScaleToTotalPixels", "inputs": {"image": ["1", 0], "upscale_method": "bilinear", "megapixels": 2}},
	  "3": {"class_type": "SaveImage", "inputs": {"images": ["2", 0], "filename_prefix": "up"}}}`)
	wantParts(t, b.run("workflow", "add", "mine.json", "--update"), "the prompt goes nowhere")
	portrait := b.addCharacter("bao", "Bao")
	b.write(boardFile, `{"shots":[{"id":"door","scene":"Bao at the door."}]}`)
	_, stderr, _ := b.try("draw", "cafe/decaf")
	wantParts(t, stderr, "the prompt goes nowhere")
	if jobs := server.Jobs(); len(jobs) != 1 || !bytes.Equal(server.File(jobs[0].Input("1", "image")), portrait) {
		t.Errorf("jobs %+v", jobs)
	}
}

func TestSettingAProvidersAddressSaysWhereItGoes(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.wantFailure(`config.json, not by this command; add this there: {"providers": {"comfyui": {"base_url": "http://127.0.0.1:8000"}}}`,
		"config", "set", "providers.comfyui.base_url", "http://127.0.0.1:8000")
}
