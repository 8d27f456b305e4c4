package wizard_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/front/wizard"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
)

const goodKey = "sk-good-0123456789abcdef"

// folder returns a new folder, for a user who has no settings or keys.
func folder(t *testing.T) string {
	t.Setenv("RIND_HOME", t.TempDir())
	for _, p := range catalog.Providers() {
		t.Setenv(p.KeyVariable(), "")
		t.Setenv(p.URLVariable(), "")
	}
	return t.TempDir()
}

func models(_ context.Context, account project.Account) ([]string, error) {
	switch {
	case account.Key == goodKey, account.BaseURL == "http://localhost:9":
		return []string{"small:1b", "large:70b"}, nil
	case account.Key == "" || account.Key == "offline":
		return nil, errors.New("no answer")
	}
	return nil, &llm.Error{Kind: llm.BadKey, Model: account.Provider, Message: "bad key " + account.Key}
}

func ready(p *project.Project) bool {
	return p.TextModel().Model != "" && p.Account(p.TextModel().Provider).Key != ""
}

// answer runs the first run, or setup, and returns the project as a later start finds it.
func answer(t *testing.T, dir string, setup bool, lines ...string) (*project.Project, string, error) {
	t.Helper()
	p, err := project.Load(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	w := &wizard.Wizard{Asker: plain.NewPrompter(strings.NewReader(strings.Join(lines, "\n")+"\n"), &out), Project: p, Models: models}
	failure := error(nil)
	if setup {
		failure = w.Setup(t.Context())
	} else {
		failure = w.FirstRun(t.Context(), ready)
	}
	p, err = project.Load(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p, out.String(), failure
}

func TestFirstRunWithEveryDefault(t *testing.T) {
	dir := folder(t)
	p, out, err := answer(t, dir, false, "", "", "sk-wrong-0123456789abcdef", "two words", goodKey, "", "")
	first := catalog.Providers()[0]
	if err != nil || !p.Trusted || p.Account(first.Name).Key != goodKey ||
		p.TextModel().Model != first.TextModels[0] || p.ImageModel().Model != first.ImageModels[0] {
		t.Fatalf("%v: %+v\n%s", err, p, out)
	}
	if ignored, _ := os.ReadFile(filepath.Join(p.Dir, ".gitignore")); !strings.Contains(string(ignored), "credentials.json") {
		t.Errorf(".gitignore: %q", ignored)
	}
	if strings.Contains(out, "0123456789") || !strings.Contains(out, "rejected") || !strings.Contains(out, "copy it again") {
		t.Errorf("a key showed, or a failure didn't:\n%s", out)
	}

	if other, out, err := answer(t, t.TempDir(), false, "yes"); err != nil || other.Dir == "" || strings.Contains(out, "Provider") {
		t.Errorf("a second folder needs only trust: %v\n%s", err, out)
	}
}

func TestARejectedKeyIsNeverSaved(t *testing.T) {
	p, _, err := answer(t, folder(t), true, "openai", "sk-wrong")
	if !errors.Is(err, io.EOF) || p.Account("openai").Key != "" {
		t.Errorf("%v: %+v", err, p.Account("openai"))
	}
}

func TestAKeyThatCannotBeCheckedMayBeKept(t *testing.T) {
	p, out, err := answer(t, folder(t), true, "openai", "offline", "keep", "my-model", "none")
	if err != nil || p.Account("openai").Key != "offline" || p.TextModel().String() != "openai:my-model" || p.ImageModel().Model != "" {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAKeyInTheEnvironmentIsOfferedAndStaysThere(t *testing.T) {
	dir := folder(t)
	t.Setenv("ANTHROPIC_API_KEY", goodKey)
	p, out, err := answer(t, dir, false, "no", "", "", "", "")
	if err != nil || p.TextModel().Provider != "anthropic" || p.Account("anthropic").KeySource != "$ANTHROPIC_API_KEY" ||
		!strings.Contains(out, "from $ANTHROPIC_API_KEY") {
		t.Errorf("%v\n%s", err, out)
	}
	if p.Trusted || p.Dir != "" {
		t.Error("an untrusted folder was changed")
	}
}

func TestALocalServerListsItsModels(t *testing.T) {
	p, out, err := answer(t, folder(t), true, "ollama", "localhost:8", "", "localhost:9", "2", "")
	if err != nil || p.TextModel().String() != "ollama:large:70b" || p.Account("ollama").BaseURL != "http://localhost:9" {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestSetupKeepsOtherKeysAndBeatsTheProjectsModel(t *testing.T) {
	dir := folder(t)
	p, _, _ := answer(t, dir, false, "", "openai", goodKey, "", "")
	if err := p.SetIn(p.FilePath(), project.Values{project.Provider: "openai", project.Model: "pinned"}); err != nil {
		t.Fatal(err)
	}
	p, out, err := answer(t, dir, true, "anthropic", goodKey, "claude-x", "gemini:paint", goodKey)
	if err != nil || p.Account("openai").Key != goodKey || p.TextModel().String() != "anthropic:claude-x" ||
		p.ImageModel().String() != "gemini:paint" || p.Account("gemini").Key != goodKey {
		t.Errorf("%v: %v %v\n%s", err, p.TextModel(), p.ImageModel(), out)
	}
}

func TestANewProjectIsRecommendedWorkspaceMode(t *testing.T) {
	p, out, err := answer(t, folder(t), false, "", "", goodKey, "", "", "")
	if mode := p.Get(project.Mode); err != nil || mode.Value != "workspace" || mode.Source != p.FilePath() {
		t.Errorf("%v: %+v\n%s", err, mode, out)
	}
}
