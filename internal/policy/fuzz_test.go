package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
)

// FuzzCommand checks that no text hides a command put before it, and that the
// grants offered for a command cover it and nothing chained to it.
func FuzzCommand(f *testing.F) {
	for _, command := range each(readOnly + notReadOnly + destructive + system) {
		f.Add(command)
	}
	root := newProject(f)
	strict, trusted := newPolicy(f, policy.Config{Root: root}), newPolicy(f, policy.Config{Root: root, Mode: policy.Trusted})
	f.Fuzz(func(t *testing.T, command string) {
		if got := word(bash(t, trusted, "reboot\n"+command)); got != "block" {
			t.Errorf("after a system command: %s", got)
		}
		v := bash(t, strict, command)
		if v.Ruling == agent.Allow {
			t.Fatal("strict mode ran a command unasked")
		}
		if len(v.Grants) == 0 || strings.TrimSpace(command) == "" {
			return
		}
		if got := word(bash(t, strict, command, v.Grants...)); got != "run" {
			t.Errorf("with its grants %q: %s", v.Grants, got)
		}
		if !strings.Contains(command, "mkfifo") && word(bash(t, strict, "mkfifo x\n"+command, v.Grants...)) == "run" {
			t.Errorf("the grants %q cover another program", v.Grants)
		}
	})
}

// FuzzRule checks that no rule lifts a block or covers a destructive command,
// and that what a rule allows, the same rule denies.
func FuzzRule(f *testing.F) {
	for _, rule := range []string{"*", "bash", "bash(*)", "bash(go test *)", `bash(g\o *t)`, "write_file(**)", "*(src/{a,b}[!x]?)", "bash(", "write_file(~/*)"} {
		f.Add(rule, "go test")
		f.Add(rule, "src/abc")
		f.Add(rule, "#")
	}
	root := newProject(f)
	f.Fuzz(func(t *testing.T, rule, subject string) {
		allowing, err := policy.New(policy.Config{Root: root, Allow: []string{rule}})
		if err != nil {
			return
		}
		got := []string{word(bash(t, allowing, "rm -rf src")), word(bash(t, allowing, "sudo ls")), word(gate(t, allowing, "write_file", on(policy.Write, ".env")))}
		if !slices.Equal(got, []string{"danger", "block", "block"}) {
			t.Errorf("got %v", got)
		}
		denying := newPolicy(t, policy.Config{Root: root, Mode: policy.Trusted, Deny: []string{rule}})
		for tool, action := range map[string]agent.Action{"bash": {Effect: policy.Command, Command: subject}, "write_file": on(policy.Write, subject)} {
			if gate(t, allowing, tool, action).Ruling == agent.Allow && gate(t, denying, tool, action).Ruling != agent.Block {
				t.Errorf("%s is allowed but not denied", tool)
			}
		}
	})
}
