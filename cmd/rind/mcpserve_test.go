package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

type mcpResult struct {
	Content []struct {
		Type, Text string
		Data       []byte
	}
	IsError bool
}

// newStudio is a project with a character and a space, and no text model.
func newStudio(t *testing.T, script llmtest.Script) *box {
	t.Helper()
	b := newBox(t, script)
	b.write(b.home+"/.rind/config.json", `{"defaults": {"image_provider": "openai", "image_model": "gpt-image-2"}}`)
	b.write("mei.png", string(llmtest.PNG(64, 64, "mei")))
	b.run("init")
	b.run("character", "add", "mei", "--name", "Mei Lin", "--portrait", "mei.png", "--identity", "silver bob")
	b.run("space", "create", "market", "--name", "Night Market")
	b.run("space", "activate", "market", "One stall a post")
	return b
}

func (b *box) studioClient(flags ...string) *wire {
	b.t.Helper()
	w := b.wire(append([]string{"mcp", "serve"}, flags...)...)
	w.call("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	w.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return w
}

// use returns a tool's text, after "failed: " if it is an error.
func (w *wire) use(tool, arguments string) string {
	w.t.Helper()
	result := decoded[mcpResult](w.t, w.call("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)))
	if result.IsError {
		return "failed: " + result.Content[0].Text
	}
	return result.Content[0].Text
}

func TestAnotherAgentDrawsWithTheCastAndSaves(t *testing.T) {
	t.Parallel()
	b := newStudio(t, llmtest.Script{})
	w := b.studioClient()
	inOrder(t, w.use("search", `{"query":"mei"}`), "Mei Lin")
	inOrder(t, w.use("get_context_packet", `{"space_id":"market"}`), "One stall a post")
	drawn := decoded[struct{ Path string }](t, []byte(w.use("generate_image", `{"prompt":"At a stall","characters":["mei"]}`)))
	if sent := b.fake.ImageRequests()[0]; len(sent.References) != 1 || string(sent.References[0].Data) != b.read("mei.png") {
		t.Errorf("the portrait was not the one reference of %q", sent.Prompt)
	}
	saved := decoded[struct{ Path string }](t, []byte(w.use("save_artifact", fmt.Sprintf(`{"slug":"stall","image_path":%q}`, drawn.Path))))
	if b.read(saved.Path) != b.read(drawn.Path) || saved.Path == drawn.Path {
		t.Errorf("%s is not a copy of %s", saved.Path, drawn.Path)
	}
	if stderr := w.hangUp(); stderr != "" {
		t.Errorf("stderr: %s", stderr)
	}
}

func TestAnotherAgentIsHeldToThePolicy(t *testing.T) {
	t.Parallel()
	b := newStudio(t, llmtest.Script{})
	b.write("../outside.png", string(llmtest.PNG(8, 8, "outside")))
	b.write(".rind/project.json", `{"id":"work","settings":{"hooks":{
		"tool:call":[{"tools":["list_spaces"],"command":"echo private; exit 1"}],
		"tool:result":[{"tools":["search"],"command":"echo noisy; exit 1"}]}}}`)
	const decision = `{"space_id":"market","decision":"No rain"}`

	w := b.studioClient()
	inOrder(t, w.use("record_decision", decision), "failed: ", "--allow record_decision")
	inOrder(t, w.use("generate_image", `{"prompt":"x","reference_images":["../outside.png"]}`), "failed: ", "consent")
	inOrder(t, w.use("list_spaces", `{}`), "failed: ", "private")
	inOrder(t, w.use("search", `{"query":"mei"}`), "Mei Lin")
	w.refused("tools/call", `{"name":"bash","arguments":{"command":"ls"}}`, -32602, "bash")
	inOrder(t, w.hangUp(), "noisy")
	const decisions = ".rind/spaces/market/decisions.jsonl"
	if strings.Contains(b.read(decisions), "No rain") || len(b.fake.ImageRequests()) > 0 {
		t.Error("a refused call had its effect")
	}

	w = b.studioClient("--allow", "record_decision", "--budget", "0.000001")
	w.use("record_decision", decision)
	inOrder(t, b.read(decisions), "No rain")
	inOrder(t, w.use("generate_image", `{"prompt":"x"}`), "failed: ", "budget")
}

func TestAnotherAgentsMistakesGetErrorsAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	w := newStudio(t, llmtest.Script{}).studioClient()
	w.garble()
	w.refused("tools/call", `7`, -32602, "")
	inOrder(t, w.use("search", `{"query":7}`), "failed: ", "query")
	inOrder(t, w.use("search", `[]`), "failed: ")
	inOrder(t, w.use("get_character", `{"slug":"../../up"}`), "failed: ")
	inOrder(t, w.use("list_characters", `null`), "mei")
	w.hangUp()
}

// Other agents read .mcp.json too, so it may list `rind mcp serve` itself.
func TestServingTheStudioStartsNoServer(t *testing.T) {
	t.Parallel()
	b := newStudio(t, llmtest.Script{})
	b.run("mcp", "add", "marker", "--", "touch", "started")
	w := b.studioClient()
	w.use("generate_image", `{"prompt":"Something that takes a moment"}`)
	w.hangUp()
	b.absent("started")
}

func TestAClientThatLeavesEndsItsDrawing(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	b := newStudio(t, llmtest.Script{Images: []llmtest.Step{{Func: func(llmtest.Request) llmtest.Step {
		close(asked)
		<-t.Context().Done()
		return llmtest.Step{}
	}}}})
	w := b.studioClient()
	w.ask("tools/call", `{"name":"generate_image","arguments":{"prompt":"Slow"}}`)
	<-asked
	inOrder(t, w.use("list_characters", `{}`), "mei")
	w.hangUp()
}
