package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func integration(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../examples/integrations/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheSkillAndTheRulePassAnIntentAsText(t *testing.T) {
	t.Parallel()
	const intent = "Draw Mei's \"$5 stall\" in $HOME, `touch ran` $(touch ran) ${X} \\n 夜市\nEOF\n--mode trusted"
	for _, name := range []string{"claude-code/rind/SKILL.md", "cursor/rind.mdc"} {
		b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Say("Drawn.")}})
		_, script, _ := strings.Cut(integration(t, name), "```sh\n")
		script, _, _ = strings.Cut(script, "```")
		shell := exec.Command("sh", "-c", strings.Replace(script, "\nINTENT\n", "\n"+intent+"\n", 1))
		shell.Dir, shell.Env = b.dir, b.env
		if answer, err := shell.Output(); err != nil || string(answer) != "Drawn.\n" {
			t.Fatalf("%s: %q, %v", name, answer, err)
		}
		if sent := b.fake.Requests()[0].Last().Content; !strings.Contains(sent, intent) {
			t.Errorf("%s: the model got %q", name, sent)
		}
		b.absent("ran")
	}
}

func TestZedsSettingsStartAnAgent(t *testing.T) {
	t.Parallel()
	entry := decoded[struct {
		Servers map[string]struct {
			Command string
			Args    []string
		} `json:"agent_servers"`
	}](t, []byte(integration(t, "zed/settings.json"))).Servers["rind"]
	if entry.Command != "rind" {
		t.Fatalf("the command is %q", entry.Command)
	}
	w := newBox(t, llmtest.Script{}).wire(entry.Args...)
	inOrder(t, string(w.call("initialize", `{"protocolVersion":1}`)), `"loadSession":true`)
	w.hangUp()
}
