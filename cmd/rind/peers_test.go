//go:build node

package main

import (
	"bufio"
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/llm/llmtest"
)

// node returns Node with a script of testdata/peers, where .ci/peers installs the packages.
func (b *box) node(script string, args ...string) *exec.Cmd {
	b.t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "peers", script))
	if err != nil {
		b.t.Fatal(err)
	}
	cmd := exec.CommandContext(b.t.Context(), "node", append([]string{path}, args...)...)
	cmd.Dir, cmd.Env = b.dir, b.env
	return cmd
}

func (b *box) peer(script string, args ...string) []byte {
	b.t.Helper()
	var stderr bytes.Buffer
	cmd := b.node(script, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		b.t.Fatalf("%s: %v\n%s%s", script, err, stdout, &stderr)
	}
	return stdout
}

func (b *box) everythingOverHTTP() (address string) {
	b.t.Helper()
	server := b.node("everything-http.js")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://") {
			return lines.Text()
		}
	}
	b.t.Fatal("server-everything gave no address")
	return ""
}

func TestPeerServerEverything(t *testing.T) {
	for name, target := range map[string]func(*box) []string{
		"stdio": func(b *box) []string {
			return b.node("node_modules/@modelcontextprotocol/server-everything/dist/index.js").Args
		},
		"http": func(b *box) []string { return []string{b.everythingOverHTTP()} },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t, llmtest.Script{})
			b.run("init")
			b.run(append([]string{"mcp", "add", "all", "--"}, target(b)...)...)
			inOrder(t, b.run("mcp", "list", "--json"), `"ready"`, "mcp__all__echo")
			for _, model := range textModels() {
				useEverything(t, b, model)
			}
			b.usedUp()
		})
	}
}

// awaitTool talks until a tool is offered: on a busy machine, Node may take
// longer to start than the first request waits.
func (e *editor) awaitTool(b *box, name string) {
	for range 100 {
		b.fake.Add(llmtest.Say("Hello"))
		e.prompt("Hello")
		if requests := b.fake.Requests(); requests[len(requests)-1].HasTool(name) {
			return
		}
		time.Sleep(500 * time.Millisecond)
	}
	e.t.Fatalf("%s was never offered:\n%s", name, &e.shown)
}

func useEverything(t *testing.T, b *box, model string) {
	e := b.editor("--model", model, "--allow", "mcp__all__*").open()
	e.awaitTool(b, "mcp__all__echo")
	b.fake.Add(llmtest.Step{Calls: slices.Concat(
		llmtest.Use("mcp__all__echo", `{"message":"夜市 <b>"}`).Calls,
		llmtest.Use("mcp__all__get-sum", `{"a":2,"b":40}`).Calls,
		llmtest.Use("mcp__all__get-sum", `{"a":"two"}`).Calls,
		llmtest.Use("mcp__all__get-structured-content", `{"location":"Chicago"}`).Calls,
		llmtest.Use("mcp__all__get-resource-links", `{"count":1}`).Calls,
		llmtest.Use("mcp__all__get-tiny-image", `{}`).Calls,
	)}, llmtest.Say("Done"))
	inOrder(t, e.prompt("Use them"), `"completed"`, `"completed"`, `"failed"`, `"completed"`, `"completed"`, `"completed"`)
	e.hangUp()
	requests := b.fake.Requests()
	text, images := "", 0
	for _, m := range requests[len(requests)-1].Messages {
		text, images = text+m.Content+"\n", images+len(m.Images)
	}
	inOrder(t, text, "Echo: 夜市 <b>", "is 42", "expected number", "temperature", "demo://resource")
	if images != 1 {
		t.Errorf("%s got %d images, want 1", model, images)
	}
}

func TestPeerMCPClient(t *testing.T) {
	b := newStudio(t, llmtest.Script{})
	got := decoded[struct {
		Tools   []string
		Results []mcpResult
	}](t, b.peer("mcp-client.js",
		"search", `{"query":"mei"}`,
		"get_context_packet", `{"space_id":"market"}`,
		"generate_image", `{"prompt":"At a stall","characters":["mei"]}`,
		"save_artifact", `{"slug":"portrait","image_path":"mei.png"}`,
		"record_decision", `{"space_id":"market","decision":"No rain"}`,
	))
	if !slices.Contains(got.Tools, "list_characters") || slices.Contains(got.Tools, "bash") {
		t.Errorf("the tools are %q", got.Tools)
	}
	for i, want := range []string{"Mei Lin", "One stall a post", ".png", "artifacts", "--allow record_decision"} {
		result := got.Results[i]
		if inOrder(t, result.Content[0].Text, want); result.IsError != (i == 4) {
			t.Errorf("call %d: %+v", i+1, result)
		}
	}
	if drawn := got.Results[2].Content; len(drawn) != 2 || drawn[1].Type != "image" || len(drawn[1].Data) == 0 {
		t.Errorf("the picture is missing from %+v", drawn)
	}
}

func TestPeerACPClient(t *testing.T) {
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("todo", `{"items":[{"content":"Warm it","status":"in_progress"}]}`),
		delegate("explorer", "Find it"), llmtest.Use("list_files", `{}`), llmtest.Say("In a.txt"),
		{Reasoning: "Read", Calls: llmtest.Use("read_file", `{"path":"a.txt"}`).Calls},
		llmtest.Use("edit_file", `{"path":"a.txt","old_text":"cold","new_text":"warm"}`),
		llmtest.Say("It is warm now, as you asked."),
		{Text: "Slowly, and never to the end of it", Silent: true},
	}})
	b.write("a.txt", "cold\n")
	const diff = `["cold\n","warm\n"]`
	inOrder(t, string(b.peer("acp-client.js", "Warm it", "Go on")),
		"plan Warm it=in_progress", "tool_call search explorer: list_files", "agent_thought_chunk", "tool_call edit",
		"permission "+diff, "tool_call_update completed "+diff, "agent_message_chunk", "agent_message_chunk", "stop end_turn",
		"stop cancelled", "exit 0",
		`user_message_chunk "Warm it"`, "plan Warm it", "tool_call_update completed "+diff, `"It is warm now, as you asked."`, "exit 0")
	inOrder(t, b.read("a.txt"), "warm")
	b.usedUp()
}
