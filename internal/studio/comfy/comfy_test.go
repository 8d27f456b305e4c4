package comfy_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/comfy"
	"github.com/rind/rind/internal/studio/comfy/comfytest"
	"github.com/rind/rind/internal/studio/comfy/workflow"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func open(t *testing.T, address, text string) *comfy.Model {
	t.Helper()
	store := workflow.Store{Project: t.TempDir(), User: t.TempDir(), Trusted: true}
	if err := os.WriteFile(filepath.Join(store.Project, "mine.json"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return comfy.New(llm.Config{Provider: "comfyui", Model: "mine", BaseURL: address}, store)
}

func portraits(count int) (images []llm.Image) {
	for i := range count {
		images = append(images, llm.Image{MIME: "image/png", Data: llmtest.PNG(8+i, 8, "portrait")})
	}
	return images
}

func draw(ctx context.Context, m *comfy.Model, req llm.ImageRequest, progress func(string)) (llm.Image, error) {
	filled, err := m.Fill(ctx, req, "hats")
	if err != nil {
		return llm.Image{}, err
	}
	return m.Run(ctx, filled, req.References, progress)
}

func TestEachFamilyOfGraphIsFilled(t *testing.T) {
	const prompt, seed = "a \"cat\" 猫", "18446744073709551614"
	for name, c := range map[string]struct {
		output string
		want   map[string]string
	}{
		"sd15": {"9", map[string]string{
			"6 text": "inkstyle, " + prompt, "7 text": "lowres, hats", "3 seed": seed, "12 seed": seed, "10 strength_model": "0.8",
			"5 width": "464", "5 height": "576", "11 width": "928", "11 height": "1152",
		}},
		"sdxl": {"19", map[string]string{
			"22 value": prompt, "15 text": prompt, "7 text": "hats", "16 text": "blurry, hats", "20 value": seed, "5 width": "912", "5 height": "1152",
		}},
		"flux": {"9", map[string]string{
			"12:3 text": prompt + "\nAvoid: hats", "12:6 noise_seed": seed, "12:10 width": "912", "12:13 width": "912", "12:13 height": "1152",
		}},
		"kontext": {"9", map[string]string{"6 text": prompt + "\nAvoid: hats", "31 seed": seed}},
		"qwen":    {"60", map[string]string{"111 prompt": prompt, "110 prompt": "hats", "112 height": "1152"}},
		"collage": {"8", map[string]string{"1 value": prompt + "\nAvoid: hats", "7 seed": seed, "3 width": "688"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := comfytest.Start(t, comfytest.Options{})
			req := llm.ImageRequest{Prompt: prompt, AspectRatio: "4:5", Seed: new(uint64(math.MaxUint64 - 1))}
			drawn, err := draw(t.Context(), open(t, server.URL+"/#an-editor-tab", comfytest.Workflow(name)), req, func(string) {})
			if err != nil || !bytes.Equal(drawn.Data, comfytest.Picture(0, c.output)) {
				t.Fatalf("not the picture of node %s: %v", c.output, err)
			}
			for place, want := range c.want {
				node, input, _ := strings.Cut(place, " ")
				if got := server.Jobs()[0].Input(node, input); got != want {
					t.Errorf("%s is %q, want %q", place, got, want)
				}
			}
		})
	}
}

// withAdapter has a portrait reach the model, and not the conditioning.
func withAdapter() string {
	return strings.NewReplacer(`"model": ["10", 0]`, `"model": ["31", 0]`, `  "4":`,
		`"30": {"class_type": "LoadImage", "inputs": {"image": "stranger.png"}, "_meta": {"title": "rind:reference"}},
		 "31": {"class_type": "IPAdapter", "inputs": {"model": ["10", 0], "image": ["30", 0]}}, "4":`).Replace(comfytest.Workflow("sd15"))
}

func TestPortraitsFillTheirNodesInOrderAndSpareNodesGo(t *testing.T) {
	for name, c := range map[string]struct {
		text      string
		portraits int
		loaders   []string
	}{
		"two of two, stitched":   {comfytest.Workflow("kontext"), 2, []string{"48", "47"}},
		"one of two, stitched":   {comfytest.Workflow("kontext"), 1, []string{"48"}},
		"none, and one is vital": {comfytest.Workflow("kontext"), 0, []string{"48"}},
		"two of two":             {comfytest.Workflow("qwen"), 2, []string{"78", "106"}},
		"one of two":             {comfytest.Workflow("qwen"), 1, []string{"78"}},
		"none of two":            {comfytest.Workflow("qwen"), 0, nil},
		"an adapter":             {withAdapter(), 1, []string{"30"}},
		"an adapter, bypassed":   {withAdapter(), 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := comfytest.Start(t, comfytest.Options{Rename: true})
			sent := portraits(c.portraits)
			if _, err := open(t, server.URL, c.text).Draw(t.Context(), llm.ImageRequest{Prompt: "cats", References: sent}); err != nil {
				t.Fatal(err)
			}
			job := server.Jobs()[0]
			loaders := slices.DeleteFunc(slices.Collect(maps.Keys(job.Graph)), func(id string) bool { return job.Graph[id].Class != "LoadImage" })
			if len(loaders) != len(c.loaders) || strings.Contains(job.Raw, "stranger") {
				t.Fatalf("the loaders are %v in %s", loaders, job.Raw)
			}
			for i, portrait := range sent {
				if !bytes.Equal(server.File(job.Input(c.loaders[i], "image")), portrait.Data) {
					t.Errorf("node %s doesn't load portrait %d", c.loaders[i], i+1)
				}
			}
		})
	}
}

func TestFailuresNameTheirNode(t *testing.T) {
	sd15 := comfytest.Workflow("sd15")
	for want, c := range map[string]struct {
		text    string
		options comfytest.Options
		req     llm.ImageRequest
	}{
		"node 4 (CheckpointLoaderSimple): Value not in list: ckpt_name: 'gone.ckpt'": {text: strings.Replace(sd15, "m.safetensors", "gone.ckpt", 1)},
		"node Fancy does not exist: Node ID '#11'":                                   {text: strings.Replace(sd15, "LatentUpscale", "Fancy", 1)},
		"node 12 (KSampler) failed: torch.OutOfMemoryError: Allocation on device (":  {text: sd15, options: comfytest.Options{FailAt: "12"}},
		"a place for 0 reference images, and got 1":                                  {text: sd15, req: llm.ImageRequest{References: portraits(1)}},
		`size "huge" is not WxH`:                                                     {text: sd15, req: llm.ImageRequest{Size: "huge"}},
		"takes 16384 a side":                                                         {text: sd15, req: llm.ImageRequest{Size: "99999x99999"}},
	} {
		_, err := open(t, comfytest.Start(t, c.options).URL, c.text).Draw(t.Context(), c.req)
		if err == nil || !strings.Contains(err.Error(), want) || llm.KindOf(err) == llm.Transient {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAServerThatIsOffIsSaidToBe(t *testing.T) {
	server := comfytest.Start(t, comfytest.Options{})
	server.Close()
	_, err := open(t, server.URL+"?token=secret", comfytest.Workflow("sd15")).Draw(t.Context(), llm.ImageRequest{})
	if err == nil || !strings.Contains(err.Error(), "can't reach ComfyUI") || strings.Contains(err.Error(), "secret") {
		t.Error(err)
	}
}

func TestAJobNeedsNoSocket(t *testing.T) {
	t.Parallel()
	var lines []string
	m := open(t, comfytest.Start(t, comfytest.Options{NoSocket: true}).URL, comfytest.Workflow("sd15"))
	_, err := draw(t.Context(), m, llm.ImageRequest{}, func(line string) { lines = append(lines, line) })
	if err != nil || !slices.Equal(lines, []string{"drawing"}) {
		t.Errorf("%v: %q", err, lines)
	}
}

func TestACancelRemovesOnlyItsOwnJob(t *testing.T) {
	for at, c := range map[string]struct {
		options comfytest.Options
		states  string
	}{
		"queued behind 1 job":                {comfytest.Options{Busy: true}, "running deleted"},
		"step 20 of 20 in node 3 (KSampler)": {comfytest.Options{Hold: true}, "interrupted"},
	} {
		server := comfytest.Start(t, c.options)
		ctx, cancel := context.WithCancel(t.Context())
		_, err := draw(ctx, open(t, server.URL, comfytest.Workflow("sd15")), llm.ImageRequest{}, func(line string) {
			if line == at {
				cancel()
			}
		})
		cancel()
		var states []string
		for _, job := range server.Jobs() {
			states = append(states, job.State)
		}
		if !errors.Is(err, context.Canceled) || strings.Join(states, " ") != c.states {
			t.Errorf("at %q: %v, and the jobs are %v", at, err, states)
		}
	}
}
