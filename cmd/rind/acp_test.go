package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// An editor drives `rind acp`, and keeps a line for each thing that it is sent.
type editor struct {
	*wire
	place, session string
	shown          strings.Builder
	// choose answers a request for permission with an option's id.
	choose func(request string) string
}

func (b *box) editor(flags ...string) *editor {
	b.t.Helper()
	e := &editor{wire: b.wire(append([]string{"acp"}, flags...)...), place: fmt.Sprintf(`"cwd":%q,"mcpServers":[]`, b.dir)}
	e.choose = func(request string) string {
		b.t.Errorf("nothing should be asked: %s", request)
		return "no"
	}
	e.hear = func(m rpcMessage) {
		fmt.Fprintf(&e.shown, "%s %s\n", m.Method, m.Params)
		if m.Method == "session/request_permission" {
			e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"outcome":{"outcome":"selected","optionId":%q}}}`, m.ID, e.choose(string(m.Params))))
		}
	}
	e.call("initialize", `{"protocolVersion":1}`)
	return e
}

func (e *editor) open() *editor {
	e.t.Helper()
	e.session = decoded[struct{ SessionID string }](e.t, e.call("session/new", "{"+e.place+"}")).SessionID
	return e
}

func (e *editor) about(fields string) string {
	return fmt.Sprintf(`{"sessionId":%q,%s}`, e.session, fields)
}

func (e *editor) message(text string) string {
	return e.about(fmt.Sprintf(`"prompt":[{"type":"text","text":%q}]`, text))
}

// prompt returns what a turn that must end by itself showed.
func (e *editor) prompt(text string) string {
	e.t.Helper()
	e.shown.Reset()
	inOrder(e.t, string(e.call("session/prompt", e.message(text))), `"end_turn"`)
	return e.shown.String()
}

// begin starts a turn, and returns its id once a line with the words has come.
func (e *editor) begin(text, words string) string {
	e.t.Helper()
	id := e.ask("session/prompt", e.message(text))
	e.until(func(m rpcMessage) bool {
		if m.Method == "" {
			e.t.Fatalf("the turn ended without %q: %s %+v\n%s", words, m.Result, m.Error, &e.shown)
		}
		return strings.Contains(m.Method+" "+string(m.Params), words)
	})
	return id
}

func (e *editor) cancel(turn string) {
	e.t.Helper()
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"session/cancel","params":{"sessionId":%q}}`, e.session))
	inOrder(e.t, string(e.answer(turn).Result), `"cancelled"`)
}

func (b *box) absent(name string) {
	b.t.Helper()
	if _, err := os.Stat(b.path(name)); err == nil {
		b.t.Errorf("%s exists", name)
	}
}

func (b *box) usedUp() {
	b.t.Helper()
	if err := b.fake.Err(); err != nil {
		b.t.Error(err)
	}
}

func TestEditorSeesADiffBeforeTheEditAndLoadsTheSession(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("read_file", `{"path":"a.txt"}`),
		llmtest.Use("edit_file", `{"path":"a.txt","old_text":"cold","new_text":"warm"}`),
		llmtest.Use("bash", `{"command":"touch refused"}`),
		llmtest.Say("Done"), llmtest.Say("Again"),
	}})
	b.write("a.txt", "cold\n")
	e := b.editor().open()
	e.choose = func(request string) string {
		if strings.Contains(request, "touch refused") {
			return "no"
		}
		inOrder(t, b.read("a.txt"), "cold")
		inOrder(t, request, `"newText":"warm\n"`)
		return "yes"
	}
	inOrder(t, e.prompt("Warm it"), `"kind":"read"`, "request_permission", `"completed"`, "request_permission", `"failed"`, "agent_message_chunk")
	inOrder(t, b.read("a.txt"), "warm")
	b.absent("refused")
	if stderr := e.hangUp(); stderr != "" {
		t.Errorf("stderr: %s", stderr)
	}

	later := b.editor()
	later.session = e.session
	later.call("session/load", later.about(later.place))
	inOrder(t, later.shown.String(), "Warm it", `"newText":"warm\n"`, "Done", "available_commands_update")
	later.prompt("And?")
	requests := b.fake.Requests()
	if err := requests[4].Extends(requests[3]); err != nil {
		t.Error(err)
	}
	b.usedUp()
}

func TestEditorCancelsAReplyAndAQuestion(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		{Reasoning: "Hm", Text: "A reply that never comes to its end", Silent: true},
		llmtest.Use("write_file", `{"path":"a.txt","content":"x"}`),
		llmtest.Say("Fine"),
	}})
	e := b.editor().open()
	e.cancel(e.begin("One", "agent_message_chunk"))
	e.cancel(e.begin("Two", "request_permission"))
	inOrder(t, e.prompt("Three"), "declined", "agent_message_chunk")
	b.absent("a.txt")
	b.usedUp()
}

func TestEditorsModeHoldsAtOnceAndOnlyForItsSession(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("list_files", `{}`),
		{Func: func(llmtest.Request) llmtest.Step {
			select {
			case <-release:
			case <-t.Context().Done():
			}
			return llmtest.Use("write_file", `{"path":"a.txt","content":"x"}`)
		}},
		llmtest.Say("Done"),
	}})
	b.run("init")
	e := b.editor().open()
	turn := e.begin("Write", `"completed"`)
	e.refused("session/set_mode", e.about(`"modeId":"wild"`), -32602, "strict, auto, plan, workspace or trusted")
	e.call("session/set_mode", e.about(`"modeId":"trusted"`))
	close(release)
	inOrder(t, string(e.answer(turn).Result), "end_turn")
	inOrder(t, b.read("a.txt"), "x")
	inOrder(t, string(e.call("session/new", "{"+e.place+"}")), `"currentModeId":"strict"`)
}

func TestEditorBringsItsOwnServerAndUsesCommands(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Use("mcp__own__environment", `{}`), llmtest.Say("Done")}})
	e := b.editor()
	e.place = fmt.Sprintf(`"cwd":%q,"mcpServers":[{"name":"own","command":"mcptest","args":[],"env":[{"name":"FROM","value":"editor"}]}]`, b.dir)
	e.choose = func(string) string { return "yes" }
	inOrder(t, e.open().prompt("Look"), "request_permission", "FROM=editor")
	inOrder(t, e.prompt("/cost"), "openai:fake")
	inOrder(t, e.prompt("/settings"), "/settings auto")
	e.refused("session/prompt", e.message("/nonsense"), -32603, "/help")
	e.hangUp()
	b.usedUp()
}

func TestEditorsMistakesGetErrorsAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{{Fail: "out of credit"}, llmtest.Say("Here")}})
	b.write(".mcp.json", `{}`) // the folder isn't trusted, which earns a warning
	e := b.editor().open()
	e.garble()
	e.refused("session/new", `{"cwd":"relative","mcpServers":[]}`, -32602, "absolute")
	e.refused("session/new", `null`, -32602, "")
	e.refused("session/prompt", `{"sessionId":"none","prompt":[]}`, -32002, "not open")
	e.refused("session/prompt", e.about(`"prompt":[]`), -32602, "empty")
	e.refused("session/prompt", e.about(`"prompt":[{"type":"smell"}]`), -32602, "")
	e.refused("session/prompt", e.about(`"prompt":7`), -32602, "")
	e.refused("session/load", `{"sessionId":"none",`+e.place+`}`, -32002, "no session")
	e.refused("session/load", `{"sessionId":"../up",`+e.place+`}`, -32002, "no session")
	e.refused("session/prompt", e.message("Hello"), -32603, "credit")
	inOrder(t, e.shown.String(), "not trusted")
	inOrder(t, e.prompt("Hello again"), "agent_message_chunk")
	e.hangUp()
	b.usedUp()
}
