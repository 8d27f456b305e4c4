package app

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/workers"
)

// offeredTools opens an agent that has an image model, and returns all of its built-in tools.
func offeredTools(t *testing.T, options Options) (*App, []agent.Tool) {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("OPENAI_API_KEY", "sk-test")
	p, err := project.Init(t.TempDir(), project.Info{ID: "orchard", Name: "Orchard"})
	if err != nil {
		t.Fatal(err)
	}
	p, err = project.Load(p.Root, project.Values{project.ImageModel: "openai:gpt-image-1"})
	if err != nil {
		t.Fatal(err)
	}
	options.ShowUI = true
	a, err := Open(p, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	thread := a.directThread()
	return a, slices.Concat(thread.tools().base, thread.tools().studio())
}

func wantTools(t *testing.T, tools []agent.Tool, keep func(agent.Tool) bool, want string) {
	t.Helper()
	var names []string
	for _, tool := range tools {
		if keep(tool) {
			names = append(names, tool.Name)
		}
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const studioLookUps = "list_characters get_character list_references get_reference search list_spaces get_context_packet"

func TestReadOnlyAgentIsOfferedNoToolThatWritesOrSpends(t *testing.T) {
	_, tools := offeredTools(t, Options{ReadOnly: true, Unattended: true})
	wantTools(t, tools, func(tool agent.Tool) bool { return tool.Traits.Writes != agent.WritesNothing || tool.Traits.Spends }, "")
	wantTools(t, tools, func(agent.Tool) bool { return true }, "read_file list_files search_files git_status git_diff finish "+studioLookUps)
}

func TestReadOnlyAgentThatCanAskMayFetch(t *testing.T) {
	_, tools := offeredTools(t, Options{ReadOnly: true})
	wantTools(t, tools, func(tool agent.Tool) bool { return tool.Traits.Writes != agent.WritesNothing || tool.Traits.Spends }, "")
	wantTools(t, tools, func(tool agent.Tool) bool { return !tool.Traits.OnlyLooks() }, "finish web_fetch")
}

func TestBuiltInToolsStateTheirTraits(t *testing.T) {
	a, tools := offeredTools(t, Options{})
	wantTools(t, tools, func(tool agent.Tool) bool { return !reflect.DeepEqual(a.ToolTraits(tool.Name), tool.Traits) }, "")
	wantTools(t, tools, func(tool agent.Tool) bool { return tool.Traits.Writes == agent.WritesPaths }, "write_file edit_file")
	wantTools(t, tools, func(tool agent.Tool) bool { return tool.Traits.Spends }, "generate_image edit_image write_storyboard edit_shot export_episode")
	wantTools(t, tools, func(tool agent.Tool) bool { return tool.Traits.ManagerOnly }, "show_ui")
	builtin, _ := workers.Load(true, nil)
	wantTools(t, tools, builtin[0].Uses, "read_file list_files search_files git_status git_diff "+studioLookUps)
	wantTools(t, tools, builtin[1].Uses, "read_file "+studioLookUps+" compile_skill generate_image save_artifact")
}
