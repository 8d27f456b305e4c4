package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/policy/sandbox"
	"github.com/rind/rind/internal/tools/mcpclient/mcptest"
	"github.com/rind/rind/llm/llmtest"
)

// TestMain puts this package's main on PATH as rind, and an MCP server as mcptest.
func TestMain(m *testing.M) {
	sandbox.Serve()
	testscript.Main(m, map[string]func(){"rind": main, "mcptest": func() { mcptest.Main(os.Args[1:]) }})
}

const fakeKey = "sk-fake-0123456789abcdefghij"

// fakeEnv points every hosted provider at a fake.
func fakeEnv(url string) []string {
	env := []string{"FAKE_URL=" + url}
	for name, path := range map[string]string{"OPENAI": "/v1", "ANTHROPIC": "", "GEMINI": "", "OPENROUTER": "/api/v1"} {
		env = append(env, name+"_API_KEY="+fakeKey, name+"_BASE_URL="+url+path)
	}
	return env
}

// A box is a scratch user with a working folder and a fake of every provider,
// for tests that a script can't express.
type box struct {
	t         testing.TB
	dir, home string
	env       []string
	fake      *llmtest.Server
}

// newBox sets openai:fake as the user's text model. The folder is not yet a project.
func newBox(t testing.TB, script llmtest.Script) *box {
	t.Helper()
	fake, err := llmtest.Start(script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fake.Close)
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := &box{t: t, dir: filepath.Join(root, "work"), home: filepath.Join(root, "home"), fake: fake}
	b.env = append(fakeEnv(fake.URL), "PATH="+os.Getenv("PATH"), "HOME="+b.home, "RIND_HOME="+filepath.Join(b.home, ".rind"),
		"LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0")
	b.write(filepath.Join(b.home, ".rind", "config.json"), `{
		"defaults": {"llm_provider": "openai", "llm_model": "fake"},
		"providers": {"responses": {"api": "responses", "api_key": "`+fakeKey+`", "base_url": "`+fake.URL+`"}}}`)
	if err := os.MkdirAll(b.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return b
}

// textModels has a model for each text API, as a box knows them.
func textModels() []string {
	return []string{"openai:fake", "responses:fake", "anthropic:fake", "gemini:fake"}
}

// command returns rind with the arguments, not yet started.
func (b *box) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.t.Context(), "rind", args...)
	cmd.Dir, cmd.Env = b.dir, b.env
	return cmd
}

// try runs rind to its end.
func (b *box) try(args ...string) (stdout, stderr string, status int) {
	b.t.Helper()
	var out, errOut bytes.Buffer
	cmd := b.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			b.t.Fatal(err)
		}
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// run returns the stdout of a rind that must succeed.
func (b *box) run(args ...string) string {
	b.t.Helper()
	stdout, stderr, status := b.try(args...)
	if status != 0 {
		b.t.Fatalf("rind %s: exit %d\n%s%s", strings.Join(args, " "), status, stdout, stderr)
	}
	return stdout
}

func (b *box) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.dir, name)
}

func (b *box) write(name, content string) {
	b.t.Helper()
	err := os.MkdirAll(filepath.Dir(b.path(name)), 0o755)
	if err == nil {
		err = os.WriteFile(b.path(name), []byte(content), 0o644)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *box) read(name string) string {
	b.t.Helper()
	data, err := os.ReadFile(b.path(name))
	if err != nil {
		b.t.Fatal(err)
	}
	return string(data)
}

// events decodes the output of --json.
func (b *box) events(stdout string) []rind.Event {
	b.t.Helper()
	var events []rind.Event
	for line := range strings.Lines(stdout) {
		var e rind.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			b.t.Fatalf("%q: %v", line, err)
		}
		events = append(events, e)
	}
	return events
}
