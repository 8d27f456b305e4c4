package wizard_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/front/wizard"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/comfy/comfytest"
)

// setUp runs setup for a server that lists some models, and returns the image model that it leaves.
func setUp(t *testing.T, dir string, served []string, lines ...string) (model, out string) {
	t.Helper()
	p, err := project.Load(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	var screen strings.Builder
	w := &wizard.Wizard{
		Asker: plain.NewPrompter(strings.NewReader(strings.Join(lines, "\n")+"\n"), &screen), Project: p,
		Models: func(context.Context, project.Account) ([]string, error) { return served, nil },
	}
	if p.Account("comfyui").BaseURL != "" {
		w.DescribeComfy = provider.DescribeComfy
	}
	if err := w.Setup(t.Context()); err != nil {
		t.Fatalf("%v\n%s", err, &screen)
	}
	return w.Project.ImageModel().String(), screen.String()
}

func TestARunningComfyUIIsFoundAndGivenAWorkflow(t *testing.T) {
	dir := folder(t)
	t.Setenv("COMFYUI_BASE_URL", comfytest.Start(t, comfytest.Options{}).URL)
	for name, text := range map[string]string{"editor.json": `{"nodes": []}`, "my flux.json": comfytest.Workflow("flux")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	served := []string{"small:1b"}
	model, out := setUp(t, dir, served, "ollama", "", "", "comfyui", "editor.json", `my\ flux.json`)
	if model != "comfyui:my-flux" || !strings.Contains(out, "Found ComfyUI 0.3.64") || !strings.Contains(out, "editor's format") {
		t.Errorf("%s\n%s", model, out)
	}
	setUp(t, dir, served, "ollama", "", "", "none")
	if model, out := setUp(t, t.TempDir(), served, "ollama", "", "", ""); model != "comfyui:my-flux" {
		t.Errorf("in another folder, the default is %q\n%s", model, out)
	}
}

func TestTheDefaultIsNoImageModelThatTheServerLacks(t *testing.T) {
	for want, served := range map[string][]string{"": {"qwen"}, "openai:gpt-image-2.5-sunburst": {"qwen", "gpt-image-2.5-sunburst"}} {
		dir := folder(t)
		t.Setenv("OPENAI_BASE_URL", "http://gateway.invalid/v1")
		if model, out := setUp(t, dir, served, "openai", goodKey, "", ""); model != want {
			t.Errorf("got %q, want %q\n%s", model, want, out)
		}
	}
}
