package workers_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workers"
	"github.com/rind/rind/llm"
)

func anyFile(string) error { return nil }

func load(t *testing.T, files map[string]string) (map[string]workers.Definition, string) {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	list, warnings := workers.Load(false, anyFile, filepath.Join(dir, "missing"), dir)
	byName := map[string]workers.Definition{}
	for _, worker := range list {
		byName[worker.Name] = worker
	}
	return byName, strings.Join(warnings, "\n")
}

const clean = "---\nname: copy-editor\ndescription: It's for this: captions #1 and on\ntools: read_file, search_files\nmodel: ollama:qwen3:8b\n---\nMend the text.\n\n---\nBe brief.\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := workers.Definition{
		Name: "copy-editor", Description: "It's for this: captions #1 and on", Model: "ollama:qwen3:8b",
		Tools: []string{"read_file", "search_files"}, Prompt: "Mend the text.\n\n---\nBe brief.",
	}
	for name, change := range map[string][]string{
		"clean":          {},
		"BOM and CRLF":   {"---\nname", "\uFEFF---\r\nname", "\n", "\r\n"},
		"blank lines":    {"---\nname", "\n\n--- \n\nname", "8b\n---", "8b\n\n---  \n"},
		"letter case":    {"name: copy-editor", "Name: Copy Editor", "description", "Description", "tools: read_file", "TOOLS: Read_File"},
		"named for file": {"name: copy-editor\n", ""},
		"block list":     {" read_file, search_files", "\n  - read_file\n  - search_files"},
		"flow list":      {"read_file, search_files", "[read_file, search_files]"},
		"spaces":         {", ", " "},
		"Claude Code":    {"read_file, search_files", "Read, Grep\ncolor: blue"},
		"wrapped":        {" captions", "\n  captions"},
		"folded":         {"It's", ">\n  It's"},
		"quoted":         {"It's", `"It's`, "and on", `and on"`},
	} {
		got, warnings := load(t, map[string]string{"Copy Editor.MD": strings.NewReplacer(change...).Replace(clean)})
		if !reflect.DeepEqual(got[want.Name], want) || warnings != "" {
			t.Errorf("%s: got %+v, %s", name, got[want.Name], warnings)
		}
	}
}

func TestABadFileCostsOneWarning(t *testing.T) {
	for text, want := range map[string]string{
		"Just a prompt":                                 "must start with",
		"---\ndescription: d\nprompt":                   "must start with",
		"---\nname: bad\n---\np":                        "needs a description",
		"---\ndescription: d\n---\n":                    "needs a prompt",
		"---\ndescription: d\nname: a/b\n---\np":        "can't name a worker",
		"---\ndescription: d\ntools: [a\n---\np":        "line ",
		"---\ndescription: d\ntools: {a: b}\n---\np":    "line 3: tools must be",
		"---\ndescription: d\ntools: Bash(ls *\n---\np": "don't pair up",
		"---\ndescription: d\ntool: read_file\n---\np":  "line 3: tool is not a field",
		"---\ndescription: caf\xe9\n---\np":             "not UTF-8",
		clean:                                           "already named copy-editor",
		clean + strings.Repeat("x", 70_000):             "over 64 KB",
	} {
		got, warnings := load(t, map[string]string{"a.md": clean, "bad.md": text, "README.md": "About these files", "notes.txt": ""})
		if len(got) != 2 || strings.Contains(warnings, "\n") || !strings.Contains(warnings, "bad.md") || !strings.Contains(warnings, want) {
			t.Errorf("%.50q: %d workers, warnings %q; want %q", text, len(got), warnings, want)
		}
	}
}

func named(name string) agent.Tool {
	traits := map[string]agent.Traits{
		"read_file":      {Writes: agent.WritesNothing, Kind: agent.KindRead},
		"generate_image": {Spends: true, Tags: []string{policy.ForDrawing}},
	}
	return agent.Tool{Tool: llm.Tool{Name: name}, Traits: traits[name]}
}

func TestWhichToolsAWorkerGets(t *testing.T) {
	got, _ := load(t, map[string]string{
		"all.md":    "---\ndescription: d\nmodel: inherit\n---\np",
		"none.md":   "---\ndescription: d\ntools: []\n---\np",
		"github.md": "---\ndescription: d\ntools: mcp__GitHub__*\n---\np",
	})
	offered := []string{"read_file", "write_file", "bash", "generate_image", "record_decision", "mcp__GitHub__getIssue"}
	for name, want := range map[string][]string{"all": offered, "none": {}, "github": {"mcp__GitHub__getIssue"}, "explorer": {"read_file"}} {
		uses := slices.DeleteFunc(slices.Clone(offered), func(tool string) bool { return !got[name].Uses(named(tool)) })
		if !slices.Equal(uses, want) || got[name].Model != "" {
			t.Errorf("%s uses %v and the model %q", name, uses, got[name].Model)
		}
	}
}

func TestBuiltInWorkers(t *testing.T) {
	if list, _ := workers.Load(true, anyFile); len(list) != 2 || list[1].Name != "illustrator" || !list[1].Uses(named("generate_image")) {
		t.Errorf("with an image model: %+v", list)
	}
	if got, _ := load(t, map[string]string{"explorer.md": "---\ndescription: mine\n---\np"}); len(got) != 1 || got["explorer"].Description != "mine" {
		t.Errorf("with the user's own explorer: %+v", got)
	}
}

func FuzzAFileGivesAWorkerOrAWarning(f *testing.F) {
	f.Add(clean)
	f.Add("---\ndescription: &a [*a]\ntools: *a\n---\np")
	f.Fuzz(func(t *testing.T, text string) {
		got, warnings := load(t, map[string]string{"w.md": text})
		for _, worker := range got {
			if worker.Name == "" || worker.Description == "" || worker.Prompt == "" {
				t.Errorf("incomplete: %+v", worker)
			}
		}
		if len(got) == 2 && warnings != "" {
			t.Errorf("both a worker and %q", warnings)
		}
	})
}
