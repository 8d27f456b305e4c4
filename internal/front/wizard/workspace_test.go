package wizard_test

import (
	"strings"
	"testing"

	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/front/wizard"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func TestAWorkspaceIsAskedForWhenTheKeyHasNone(t *testing.T) {
	dir := folder(t)
	server, err := llmtest.Start(llmtest.Script{Key: goodKey, Workspace: "wrkspc_01", Steps: []llmtest.Step{{Text: "hi"}}})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	t.Setenv("ANTHROPIC_BASE_URL", server.URL)
	p, err := project.Load(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	typed := strings.NewReader("anthropic\n" + goodKey + "\nwrong\nwrkspc_01\n\nnone\n")
	w := &wizard.Wizard{Asker: plain.NewPrompter(typed, &out), Project: p, Models: provider.Models}
	if err := w.Setup(t.Context()); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	model, err := provider.Text(w.Project, w.Project.TextModel(), "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := model.Generate(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "hi"}}}, nil); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestAzureIsAskedForItsEndpoint(t *testing.T) {
	p, out, err := answer(t, folder(t), true, "azure", "mine.openai.azure.com", goodKey, "my-deployment", "none")
	if err != nil || p.Account("azure").BaseURL != "https://mine.openai.azure.com" || p.TextModel().String() != "azure:my-deployment" {
		t.Errorf("%v\n%s", err, out)
	}
}
