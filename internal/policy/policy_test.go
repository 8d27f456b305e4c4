package policy_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/llm"
)

// newProject makes a project inside a home folder, and returns its path.
func newProject(t testing.TB) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root := filepath.Join(home, "project")
	for _, name := range []string{"a", "README.md", ".env", ".env.example", "src/main.go", "src/util.go", "certs/server.pem", "run.sh", "../notes.txt"} {
		write(t, filepath.Join(root, name), "text of "+name+"\n")
	}
	for link, target := range map[string]string{"alias": ".env", "out": "../notes.txt", "up": "..", "deep": "src", "dangling": "../new.txt", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func toolTraits(tool string) (agent.Traits, bool) {
	if tool == "write_file" || tool == "edit_file" {
		return agent.Traits{Writes: agent.WritesPaths}, true
	}
	return agent.Traits{}, tool == "todo"
}

func newPolicy(t testing.TB, config policy.Config) *policy.Policy {
	t.Helper()
	config.Traits = toolTraits
	p, err := policy.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func gate(t testing.TB, p *policy.Policy, tool string, action agent.Action, grants ...string) agent.Verdict {
	traits, _ := toolTraits(tool)
	return p.Gate(t.Context(), &agent.Call{ToolCall: llm.ToolCall{Name: tool}, Traits: traits, Grants: grants}, action)
}

func bash(t testing.TB, p *policy.Policy, command string, grants ...string) agent.Verdict {
	return gate(t, p, "bash", agent.Action{Effect: policy.Command, Command: command}, grants...)
}

func word(v agent.Verdict) string {
	switch {
	case v.Ruling == agent.Allow:
		return "run"
	case v.Ruling == agent.Block:
		return "block"
	case v.Dangerous:
		return "danger"
	}
	return "ask"
}

func on(effect agent.Effect, paths ...string) agent.Action {
	return agent.Action{Effect: effect, Paths: paths}
}

func TestWhatMayRun(t *testing.T) {
	root := newProject(t)
	command := func(text string) agent.Action { return agent.Action{Effect: policy.Command, Command: text} }
	for _, row := range []struct {
		tool   string
		action agent.Action
		want   string // in strict, auto and trusted mode
	}{
		{"todo", on(""), "run run run"},
		{"read_file", on(policy.Read, "a"), "run run run"},
		{"read_file", on(policy.Read, ".env.example"), "run run run"},
		{"generate_image", on(policy.Read), "run run run"},
		{"generate_image", on(policy.Read, "a", "../notes.txt"), "ask ask run"},
		{"read_file", on(policy.Read, "out"), "ask ask run"},
		{"bash", command("ls src"), "ask run run"},
		{"write_file", on(policy.Write, "a"), "ask ask run"},
		{"write_file", on(policy.Write, "dangling"), "ask ask run"},
		{"git_commit", on(policy.Commit, "a"), "ask ask run"},
		{"bash", command("touch a"), "ask ask run"},
		{"mcp__db__query", on(policy.External), "ask ask run"},
		{"other", on("new kind"), "ask ask run"},
		{"record_decision", on(policy.Canon), "ask ask run"},
		{"bash", command("git reset --hard"), "danger block run"},
		{"bash", command("sudo ls"), "block block block"},
		{"read_file", on(policy.Read, ".env"), "block block block"},
		{"generate_image", on(policy.Read, "alias"), "block block block"},
		{"git_commit", on(policy.Commit, "a", "certs/server.pem"), "block block block"},
		{"write_file", on(policy.Write, ".git/config"), "block block block"},
	} {
		var got []string
		for _, mode := range []policy.Mode{policy.Strict, policy.Auto, policy.Trusted} {
			v := gate(t, newPolicy(t, policy.Config{Root: root, Mode: mode}), row.tool, row.action)
			got = append(got, word(v))
			if v.Ruling == agent.Ask && (v.Needs == "" || v.Dangerous == (len(v.Grants) > 0)) || v.Ruling == agent.Block && v.Reason == "" {
				t.Errorf("%s %v in %s: incomplete verdict %+v", row.tool, row.action, mode, v)
			}
		}
		if strings.Join(got, " ") != row.want {
			t.Errorf("%s %v: got %v, want %s", row.tool, row.action, got, row.want)
		}
	}
}

func TestReadOnlyConversation(t *testing.T) {
	p := newPolicy(t, policy.Config{Root: newProject(t), Mode: policy.Trusted, ReadOnly: true, Allow: []string{"*"}})
	got := []string{word(gate(t, p, "read_file", on(policy.Read, "a"))), word(bash(t, p, "ls")), word(bash(t, p, "touch a")), word(bash(t, p, "grep -r x ."))}
	for _, effect := range []agent.Effect{policy.Write, policy.Commit, policy.Canon, policy.External} {
		got = append(got, word(gate(t, p, "tool", on(effect))))
	}
	if want := "run run block block block block block block"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestResolve(t *testing.T) {
	root := newProject(t)
	home := filepath.Dir(root)
	p := newPolicy(t, policy.Config{Root: root, OwnDirs: []string{filepath.Join(home, "settings")}})
	for path, want := range map[string]string{
		"": ".", "./src//main.go": "src/main.go", "deep/new/file": "src/new/file", root + "/a": "a", "~/project/a": "a",
		"out": home + "/notes.txt", "dangling": home + "/new.txt", "up/project/a": "a", "up/../x": filepath.Dir(home) + "/x",
		"missing/../out": home + "/notes.txt", "../project2/a": home + "/project2/a",
	} {
		if got, err := p.ResolveWrite(path); err != nil || got.Rel != want || got.Outside != filepath.IsAbs(want) {
			t.Errorf("%q: got %+v, %v; want %s", path, got, err, want)
		}
	}
	if err := os.Symlink(".git/hooks/pre-commit", filepath.Join(root, "hook")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{".git", ".git/config", ".GIT/config", "sub/.git/HEAD", "hook", ".mcp.json", ".openmind.json", ".rind/policy.json", ".openmelon/project.json", "~/settings/config.json"} {
		if _, err := p.ResolveWrite(path); err == nil {
			t.Errorf("%s can be written", path)
		}
		if _, err := p.Resolve(path); err != nil {
			t.Errorf("%s can't be read: %v", path, err)
		}
	}
	for _, path := range []string{"loop", "a\x00b", strings.Repeat("a/", 3000), "alias", "missing/../alias"} {
		if got, err := p.Resolve(path); err == nil {
			t.Errorf("%.20q resolved to %+v", path, got)
		}
	}
}

func TestProtected(t *testing.T) {
	root := newProject(t)
	p := newPolicy(t, policy.Config{Root: root, Protect: []string{"Secrets/", "*.sqlite", "config/prod.*", "./data/**/raw", "~/taxes", "/private"}})
	for want, names := range map[bool]string{
		true: `.env .ENV .env.local .env.production .envrc sub/.env prod.env id_rsa id_ed25519_sk x.pem tls.KEY x.crt x.p12 .netrc
			.rind/credentials.json credentials ../.ssh/config ../.aws/credentials ../.kube/config secrets secrets/x lib/secrets/deep/x db.sqlite
			config/prod.yml data/a/b/raw/x ../taxes/2020.pdf private/x`,
		false: `.env.example .env.sample .env.local.template example.env id_rsa.pub credentials.go credentials/store.go key.go env.go .env/bin/python
			secrets.go lib/config/prod.yml ../db.sqlite data/raw.txt lib/private/x`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := p.Protected(filepath.Join(root, name)); got != want {
				t.Errorf("Protected(%s) = %t", name, got)
			}
		}
	}
}

func TestAttach(t *testing.T) {
	p := newPolicy(t, policy.Config{Root: newProject(t)})
	p.Attach("~/notes.txt")
	p.Attach(".env")
	got := fmt.Sprint(word(gate(t, p, "read_file", on(policy.Read, "out"))), " ", word(gate(t, p, "read_file", on(policy.Read, "../other.txt"))), " ",
		word(gate(t, p, "write_file", on(policy.Write, "out"), "write_file")), " ", word(gate(t, p, "read_file", on(policy.Read, ".env"))))
	if want := "run ask ask block"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPathRules(t *testing.T) {
	root := newProject(t)
	for _, row := range []struct {
		allow, deny, tool string
		action            agent.Action
		want              string
	}{
		{"write_file", "", "write_file", on(policy.Write, "a"), "run"},
		{"write_file", "", "edit_file", on(policy.Write, "a"), "ask"},
		{"write_file", "", "write_file", on(policy.Write, "out"), "ask"},
		{"write_file(**)", "", "write_file", on(policy.Write, "../x"), "ask"},
		{"write_file(~/*.txt)", "", "write_file", on(policy.Write, "out"), "run"},
		{"write_file(.env)", "", "write_file", on(policy.Write, ".env"), "block"},
		{"*_file(src/**)", "", "edit_file", on(policy.Write, "src/main.go"), "run"},
		{"edit_file(src)", "", "edit_file", on(policy.Write, "src/../a"), "ask"},
		{"git_commit(*.go)", "", "git_commit", on(policy.Commit, "src/main.go", "a"), "ask"},
		{"mcp__db__*", "", "mcp__db__query", on(policy.External), "run"},
		{"mcp__db__*(x)", "", "mcp__db__query", on(policy.External), "ask"},
		{"write_file", "write_file(src/**)", "write_file", on(policy.Write, "deep/main.go"), "block"},
		{"edit_file", "write_file(SRC)", "edit_file", on(policy.Write, "src/main.go"), "block"},
		{"", "Todo", "todo", on(""), "block"},
		{"", "read_file(*.md)", "read_file", on(policy.Read, "README.md"), "block"},
	} {
		p := newPolicy(t, policy.Config{Root: root, Allow: strings.Fields(row.allow), Deny: strings.Fields(row.deny)})
		if got := word(gate(t, p, row.tool, row.action)); got != row.want {
			t.Errorf("%+v: got %s", row, got)
		}
	}
}

func TestMalformedConfiguration(t *testing.T) {
	for _, rule := range []string{"", "bash(", "bash()", "go test *", "bash(ls) bash(pwd", "(ls)", "write_file([)", "write_file(!a)", "a,b", "bash(git\u00a0push *)"} {
		if _, err := policy.New(policy.Config{Deny: []string{rule}}); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("deny rule %q", rule)) {
			t.Errorf("%q: %v", rule, err)
		}
	}
	if _, err := policy.New(policy.Config{Mode: "yolo"}); err == nil {
		t.Error("an unknown mode was taken")
	}
}

func TestLoadTeam(t *testing.T) {
	path := filepath.Join(t.TempDir(), "policy.json")
	if team, err := policy.LoadTeam(path, knownTools); err != nil || team.Deny != nil {
		t.Errorf("missing file: %v, %v", team, err)
	}
	write(t, path, "\uFEFF{\r\n\"$schema\": \"x\", \"version\": 1, \"Deny\": [\" bash(git push *) \"],\r\n\"protect\": [\"x\"]}\r\n")
	if team, err := policy.LoadTeam(path, knownTools); err != nil || len(team.Deny) != 1 || len(team.Protect) != 1 {
		t.Errorf("got %v, %v", team, err)
	}
	write(t, path, `{"deny": ["todo", "search", "finish"]}`)
	if _, err := policy.LoadTeam(path, knownTools); err != nil {
		t.Errorf("tools with names of one word: %v", err)
	}
	for text, want := range map[string]string{`{"deny": ["a",]}`: "line 1", `{"deny": "bash"}`: "a list", `{"deny": ["bash("]}`: "closing )", `{"denied": ["bash"]}`: `"denied"`,
		`{"deny": ["bash"], "Deny": []}`: "twice", `{"deny": ["curl"]}`: "no tool curl", `{"deny": ["Read(.env)"]}`: "read_file(PATH)"} {
		write(t, path, text)
		if _, err := policy.LoadTeam(path, knownTools); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestEnvironHasNoKeys(t *testing.T) {
	for name, value := range map[string]string{"OPENAI_API_KEY": "x", "HEADER": "Bearer key-from-config", "KEPT": "z"} {
		t.Setenv(name, value)
	}
	env := newPolicy(t, policy.Config{Secrets: []string{"", "z", "key-from-config"}}).Environ()
	for entry, want := range map[string]bool{"OPENAI_API_KEY=x": false, "HEADER=Bearer key-from-config": false, "KEPT=z": true} {
		if slices.Contains(env, entry) != want {
			t.Errorf("%s: inherited is %t", entry, !want)
		}
	}
}

func BenchmarkProtected(b *testing.B) {
	p := newPolicy(b, policy.Config{Root: b.TempDir(), Protect: []string{"secrets/", "*.sqlite"}})
	path := filepath.Join(p.Root(), "src/cmd/compile/internal/ssa/rewrite_amd64.go")
	for b.Loop() {
		p.Protected(path)
	}
}

func knownTools(name string) (agent.Traits, bool) {
	return agent.Traits{}, name == "todo" || name == "finish" || name == "search"
}
