package workers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestARestrictionIsNeverLoosened(t *testing.T) {
	const offered = "read_file write_file edit_file bash mcp__github__get"
	for _, c := range []struct{ fields, want, warning string }{
		{"tools: Read, Agent(a, b), Task(c)", "read_file", ""},
		{"tools: Agent(a)", "", ""},
		{"tools: Read, Bash(git diff:*)", "read_file", "Bash(git diff:*)"},
		{"tools: Bash(*) mcp__github", "bash mcp__github__get", ""},
		{"disallowedTools: Edit, mcp__github", "read_file bash", ""},
		{"tools: Read, Bash\ndisallowedTools: [Bash]", "read_file", ""},
		{"disallowedTools:\n- Bash(rm *)\n- write_file", "read_file edit_file mcp__github__get", "Bash(rm *)"},
		{"permissionMode: plan", "read_file", ""},
		{"permissionMode: bypassPermissions", offered, ""},
		{"hooks:\n  PreToolUse:\n    - matcher: Bash|Edit", "read_file mcp__github__get", "a hook on Bash"},
		{"hooks:\n  PreToolUse:\n    - matcher: ^B.+", "", "a hook on *"},
		{"argument-hint: [a] [b]\ntools:\n- Read", "read_file", ""},
		{"<example>\nuser: never closed\ntools: Read", "read_file", ""},
		{"argument-hint: [a] [b]\n  tools: Read", "", "left out"},
	} {
		got, warnings := load(t, map[string]string{"w.md": "---\ndescription: 'd'\n" + c.fields + "\n---\np"})
		worker, loaded := got["w"]
		uses := slices.DeleteFunc(strings.Fields(offered), func(tool string) bool { return !loaded || !worker.Uses(named(tool)) })
		if strings.Join(uses, " ") != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%q: uses %v, warnings %q", c.fields, uses, warnings)
		}
	}
}

func TestADescriptionThatRunsOnIntoExamples(t *testing.T) {
	const name = "a-name-that-is-a-good-deal-longer-than-forty-characters"
	got, warnings := load(t, map[string]string{"w.md": "---\nname: " + name + "\ndescription: Reviews. Examples:\n\n" +
		"<example>\nContext: a fix\nuser: \"Look\" now\n</example>\ncolor: blue\ntools: Read\nmodel: fable\n---\np"})
	worker := got[name]
	const want = `Reviews. Examples: <example> Context: a fix user: "Look" now </example>`
	if worker.Description != want || worker.Model != "" || !slices.Equal(worker.Tools, []string{"read_file"}) || warnings != "" {
		t.Errorf("%+v, %s", worker, warnings)
	}
}

func TestALargeCollectionLoadsWhole(t *testing.T) {
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("w%d.md", i)] = "---\nmodel: sonnet[1m]\ndescription: " + strings.Repeat("word ", 100) + "\n---\np"
	}
	got, warnings := load(t, files)
	if last := got["w199"]; len(got) != 201 || warnings != "" || last.Model != "" || len([]rune(last.Description)) > 121 {
		t.Errorf("%d workers, %+v, %s", len(got), last, warnings)
	}
}
