package policy_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/llm"
)

func outcome(v agent.Verdict) string {
	switch {
	case v.Ruling == agent.Block:
		return "block"
	case v.Ruling == agent.Ask && v.Dangerous:
		return "danger"
	case v.Ruling == agent.Ask:
		return "ask"
	case v.Confined:
		return "sandbox"
	}
	return "run"
}

func TestWorkspaceAndPlanModes(t *testing.T) {
	root := newProject(t)
	p := newPolicy(t, policy.Config{Root: root, Allow: []string{"bash(npm install *)"}, Deny: []string{"bash(git push *)"}})
	command := func(effect agent.Effect, line string) agent.Action {
		return agent.Action{Effect: effect, Command: line}
	}
	on := func(effect agent.Effect, paths ...string) agent.Action {
		return agent.Action{Effect: effect, Paths: paths}
	}
	looks, edits := agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindRead}, agent.Traits{Writes: agent.WritesPaths}
	runs := agent.Traits{Kind: agent.KindExecute}
	// Where the kernel offers no sandbox, commands ask.
	inWorkspace, inPlan := "sandbox", "sandbox"
	if p.SandboxError() != nil {
		inWorkspace, inPlan = "ask", "block"
	}
	for _, c := range []struct {
		traits          agent.Traits
		action          agent.Action
		plan, workspace string
	}{
		{looks, on(policy.Read, "a"), "run", "run"},
		{looks, on(policy.Read, "../notes.txt"), "ask", "ask"},
		{looks, on(policy.Read, ".env"), "block", "block"},
		{edits, on(policy.Write, "src/new.go"), "block", "run"},
		{edits, on(policy.Write, "out"), "block", "ask"},
		{edits, on(policy.Write, ".Claude/settings.json"), "block", "ask"},
		{edits, on(policy.Write, ".git/hooks/pre-commit"), "block", "block"},
		{agent.Traits{}, on(policy.Commit, "a"), "block", "ask"},
		{agent.Traits{}, on(policy.Canon), "block", "ask"},
		{agent.Traits{}, on(policy.External), "block", "ask"},
		{agent.Traits{}, on(""), "block", "run"},
		{agent.Traits{Spends: true}, on(policy.Read), "block", "run"},
		{runs, on(""), "run", "run"},
		{runs, command(policy.Command, "python3 -c 'import x' && make"), inPlan, inWorkspace},
		{runs, command(policy.Unsandboxed, "curl localhost"), "block", "ask"},
		{runs, command(policy.Unsandboxed, "npm install left-pad"), "block", "run"},
		{runs, command(policy.Command, "rm -rf src"), "block", "danger"},
		{runs, command(policy.Command, "$program push"), "block", "ask"},
		{runs, command(policy.Unsandboxed, "git push"), "block", "block"},
		{runs, command(policy.Command, "sudo make"), "block", "block"},
	} {
		for mode, want := range map[policy.Mode]string{policy.Plan: c.plan, policy.Workspace: c.workspace} {
			if err := p.SetMode(mode); err != nil {
				t.Fatal(err)
			}
			name := map[bool]string{true: "bash", false: "some_tool"}[c.action.Command != ""]
			if got := outcome(p.Gate(t.Context(), &agent.Call{ToolCall: llm.ToolCall{Name: name}, Traits: c.traits}, c.action)); got != want {
				t.Errorf("in %s, %s %s%v: %s, want %s", mode, c.action.Effect, c.action.Command, c.action.Paths, got, want)
			}
		}
	}
}

func TestAWildcardForGitCoversNothingThatDiscardsWork(t *testing.T) {
	p := newPolicy(t, policy.Config{Root: newProject(t), Allow: []string{"bash(git *)"}})
	for want, commands := range map[string][]string{
		"danger": {"rm -rf src", "rm --force a", "worktree remove --force ../w", "submodule deinit -f lib", "read-tree --reset -u HEAD"},
		"ask": {
			"restore a", "restore --staged --worktree a", "checkout src", "checkout HEAD~1 a", "checkout '*.go'", "checkout -B main",
			"checkout $file", "switch -C main", "mv -f a README.md", "checkout-index -af", "reset --merge", "branch -f main HEAD~3",
			"reflog expire --all", "gc --prune=now", "prune", "update-ref -d refs/heads/x", "rebase --abort", "submodule update -f",
		},
		"run": {"rm a", "rm -rf --cached src", "restore --staged a", "checkout main", "checkout -b src", "switch -c x", "mv a b", "stash"},
	} {
		for _, command := range commands {
			if got := outcome(gate(t, p, "bash", agent.Action{Effect: policy.Command, Command: "git " + command})); got != want {
				t.Errorf("git %s: %s, want %s", command, got, want)
			}
		}
	}
}

func TestInAMonoreposSubfolderHistoryNeedsNoConsent(t *testing.T) {
	top := newProject(t)
	if err := os.Remove(filepath.Join(top, ".env")); err != nil {
		t.Fatal(err)
	}
	git(t, top, "init", "-q")
	git(t, top, "add", "a", "src")
	git(t, top, "commit", "-qm", "start")
	p := newPolicy(t, policy.Config{Root: filepath.Join(top, "src"), Mode: policy.Auto})
	for command, allowed := range map[string]bool{"log": true, "log --oneline --stat": true, "log -p main.go": true, "log -p": false} {
		verdict := gate(t, p, "bash", agent.Action{Effect: policy.Command, Command: "git " + command})
		if (verdict.Ruling == agent.Allow) != allowed {
			t.Errorf("git %s: %+v", command, verdict)
		}
	}
}

func TestStrictModeAsksWithoutTheJudge(t *testing.T) {
	p := newPolicy(t, policy.Config{Root: newProject(t), Judge: func(context.Context, *agent.Call, string, string) (string, error) {
		t.Error("the judge was asked")
		return "AUTO", nil
	}})
	if got := outcome(gate(t, p, "bash", agent.Action{Effect: policy.Command, Command: "./run.sh"})); got != "ask" {
		t.Errorf("got %s", got)
	}
}

func TestRestrictionsGuardWhatTheyMean(t *testing.T) {
	root := newProject(t)
	reader := func(tool string) (agent.Traits, bool) {
		return agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindRead}, tool == "read_file"
	}
	for _, config := range []policy.Config{
		{Protect: []string{`src\**`}}, {Protect: []string{`src\main.go`}}, {Protect: []string{`.\src\`}},
		{Deny: []string{`read_file(src/**)`}}, {Deny: []string{`read_file(src\*.go)`}},
	} {
		config.Root, config.Traits = root, reader
		p, err := policy.New(config)
		if err != nil || !p.Protected(filepath.Join(root, "src", "main.go")) || p.Protected(filepath.Join(root, "a")) {
			t.Errorf("%v%v guards the wrong files (%v)", config.Protect, config.Deny, err)
		}
	}
}
