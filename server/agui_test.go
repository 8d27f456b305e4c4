package server_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/dev/wiretest"
)

func emitAll(run *rind.Run, events ...rind.Event) error {
	for _, e := range events {
		if err := run.Emit(e); err != nil {
			return err
		}
	}
	return nil
}

// payer asks for two approvals at once, and fails or retries when told to.
func payer() *rind.App {
	call := func(id string) rind.Event {
		return rind.ToolCall{ID: id, Name: "pay", Arguments: json.RawMessage(`{"n":1}`)}.Event()
	}
	ask := func(id string) rind.Event {
		return rind.ApprovalRequest{ID: "a" + id, CallID: id, Tool: "pay", Summary: "Pay"}.Event()
	}
	return onText(func(run *rind.Run, in rind.Event) error {
		switch in.Data.(rind.UserText).Content {
		case "fail":
			return errors.Join(run.Emit(delta("so")), errors.New("no luck"))
		case "retry":
			return emitAll(run, delta("lost"), rind.Retry{Cause: "busy"}.Event(), delta("kept"))
		}
		return run.Suspend(rind.ReasoningDelta{Delta: "hm"}.Event(), delta("I'll "), delta(""), delta("pay"), call("1"), call("2"), ask("1"), ask("2"))
	}).On(rind.TypeApprovalResponse, func(run *rind.Run, in rind.Event) error {
		response := in.Data.(rind.ApprovalResponse)
		id := response.ID[1:]
		if err := emitAll(run, call(id), rind.ToolResult{ID: id, Name: "pay", Content: string(response.Decision)}.Event()); err != nil || id == "2" {
			return err
		}
		return run.Suspend(ask("2"))
	})
}

func aguiTypes(t *testing.T, response *wiretest.Response) (types, text string) {
	text = response.Want(200).Text()
	var names []string
	for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		var e struct{ Type, Content string }
		if err := json.Unmarshal([]byte(strings.TrimPrefix(block, "data: ")), &e); err != nil || strings.Contains(block, "null") {
			t.Fatalf("%s: %v", block, err)
		}
		names = append(names, e.Type+e.Content)
	}
	return strings.NewReplacer("TEXT_MESSAGE_", "text:", "TOOL_CALL_", "call:", "REASONING_", "r:").Replace(strings.Join(names, " ")), text
}

func TestAGUI(t *testing.T) {
	client, _ := serve(t, payer())
	const calls = `{"id":"m","role":"assistant","toolCalls":[{"id":"1"},{"id":"2"}]}`
	const resume = `"messages":[` + calls + `],"resume":[{"interruptId":"a1","status":"resolved","payload":{"decision":"yes"}},{"interruptId":"a2","status":"cancelled"}]`
	for _, step := range []struct{ fields, types, has string }{
		{`"messages":[{"id":"u","role":"user","content":[{"type":"text","text":"pay"}]}]`,
			"RUN_STARTED r:START r:MESSAGE_START r:MESSAGE_CONTENT r:MESSAGE_END r:END text:START text:CONTENT text:CONTENT text:END " +
				"call:START call:ARGS call:END call:START call:ARGS call:END CUSTOM RUN_FINISHED",
			`"outcome":{"type":"interrupt","interrupts":[{"id":"a1","reason":"approval","message":"Pay","toolCallId":"1"`},
		{resume, "RUN_STARTED call:RESULTyes CUSTOM call:RESULTno CUSTOM RUN_FINISHED", `{"type":"RUN_FINISHED","threadId":"t","runId":"r"}`},
		{`"messages":[{"role":"user","content":"fail"}]`, "RUN_STARTED text:START text:CONTENT RUN_ERROR", "no luck"},
		{`"messages":[{"role":"user","content":"retry"}]`,
			"RUN_STARTED text:START text:CONTENT text:END MESSAGES_SNAPSHOT CUSTOM text:START text:CONTENT text:END CUSTOM RUN_FINISHED",
			`"messages":[{"role":"user","content":"retry"}]`},
		{`"messages":[],"forwardedProps":{"event":{"type":"ui:action"}}`, "RUN_STARTED CUSTOM RUN_FINISHED", "completed"},
	} {
		types, text := aguiTypes(t, client.Do("POST", "/api/agui", `{"threadId":"t","runId":"r",`+step.fields+`}`))
		if types != step.types || !strings.Contains(text, step.has) {
			t.Fatalf("%s\ngot  %s\nwant %s\nand %s in\n%s", step.fields, types, step.types, step.has, text)
		}
	}
	client.Do("POST", "/api/agui", `{"threadId":"t",`+resume+`}`).Want(409)
	for _, fields := range []string{
		`"messages":[]`, `"messages":[` + calls + `]`, `"resume":[{"interruptId":"a1","status":"resolved"}]`,
		`"forwardedProps":{"event":{"type":"tool:result"}}`,
		`"messages":[{"role":"user","content":[{"type":"image","source":{"type":"url","value":"abcd"}}]}]`,
	} {
		client.Do("POST", "/api/agui", `{"threadId":"t",`+fields+`}`).Want(400)
	}
}
