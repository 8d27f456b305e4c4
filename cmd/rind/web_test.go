//go:build chromium

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// webScript runs one of web/test's scripts, which .ci/web has compiled.
func webScript(t *testing.T, name string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", append([]string{"--enable-source-maps", ".test/" + name + ".js"}, args...)...)
	cmd.Dir = "../../web"
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestWebAGUIClient(t *testing.T) {
	write := llmtest.Use("write_file", `{"path":"note.txt","content":"夜市\n"}`)
	write.Reasoning, write.Text = "A file will do.", "Writing."
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		write, llmtest.Say("It is written."), {Text: "The whole answer.", Break: true}, llmtest.Say("The whole answer."),
	}})
	webScript(t, "agui", b.serve().link)
	wantParts(t, b.read("note.txt"), "夜市")
	b.usedUp()
}

// browse serves the box's project, and has one of web/test's scripts drive the app in Chromium.
func (b *box) browse(t *testing.T, script string) {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	webScript(t, script, b.serve().link, b.dir, browser)
}

// newDemoBox is in the project that the demo leaves, with a cast, a space and an episode.
func newDemoBox(t *testing.T) *box {
	b := newBox(t, llmtest.Script{})
	b.env = append(b.env, "TMPDIR="+b.dir)
	b.run("demo")
	made, _ := filepath.Glob(b.path("*/noodles"))
	b.dir = made[0]
	b.run("trust")
	return b
}

func TestWebApp(t *testing.T) {
	b := newDemoBox(t)
	var cards []string
	for i, name := range []string{"the bowl", "the cat"} {
		panel, _ := filepath.Glob(b.path(fmt.Sprintf(".rind/artifacts/night-shift-last-bowl-%s/*/image.png", []string{"closing", "tab"}[i])))
		cards = append(cards, fmt.Sprintf(`{"type":"card","props":{"title":"Open on %s"},"children":[{"type":"image","props":{"src":%q,"alt":%q}},
			{"type":"button","props":{"label":"Use %[1]s","onClickAction":{"type":"ui:action","data":{"pick":%[1]q}}}}]}`, name, panel[0], name))
	}
	scene, _ := filepath.Glob(b.path(".rind/artifacts/night-shift-last-bowl-closing/*/image.png"))
	b.run("reference", "add", "counter", "--image", scene[0], "--description", "The noodle counter at night")
	read := llmtest.Use("read_file", `{"path":"bill.sh"}`)
	read.Text, read.Reasoning = "First, the till.", "The bill is summed in bill.sh."
	b.fake.Add(
		read, llmtest.Use("edit_file", `{"path":"bill.sh","old_text":"total=0","new_text":"total=0 tips=0"}`),
		llmtest.Step{Calls: []llmtest.Call{bashCall("until [ -e go-on ]; do sleep 0.05; done; sh test.sh")}},
		llmtest.Say("The till has a **tip jar**, and `test.sh` passes.\n\n| Input | Shown as |\n|---|---|\n| 夜市 | <script>alert(1)</script> |\n\n```sh\nsh test.sh\n```"),
		llmtest.Use("show_ui", `{"node":{"type":"row","children":[`+strings.Join(cards, ",")+`]}}`),
		llmtest.Step{Match: "the cat", Text: "The cat it is."},
		delegate("explorer", "Find the prices"), llmtest.Use("list_files", `{}`), llmtest.Say("In bill.sh."), llmtest.Say("The till has them."),
	)
	b.browse(t, "browser")
	b.usedUp()
}
