package agent_test

import (
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

func TestACallPrintedAsTextIsAskedForAgainAndNeverRun(t *testing.T) {
	for _, printed := range []string{
		"<tool_call>\n<function=look>\n<parameter=name>a</parameter>\n</function>\n</tool_call>",
		`Let me see.<tool_call>{"name": "look", "arguments": {"name": "a"}}</tool_call>`,
		`<function=look>{"name":"a"}</function>`,
		`[TOOL_CALLS]look[ARGS]{"name":"a"}`,
		"<｜tool▁call▁begin｜>function<｜tool▁sep｜>look\n```json\n{}\n```",
		`{"name": "look", "parameters": {"name": "a"}}`,
		"```json\n{\"name\": \"look\", \"arguments\": {}}\n```",
	} {
		m := scripted(say(printed), use(`look {"name":"b"}`))
		r := newRig(t, m)
		r.say("go", rind.Completed)
		r.wantDid("look b")
		wantIn(t, text(m.last()), "as text, so nothing ran")

		r = newRig(t, scripted(say(printed), say(printed), say(printed)))
		wantIn(t, r.say("go", rind.Failed).err.Error(), "as text", "3 tries")
		r.wantDid()
	}
}

func TestACallThatIsOnlyShownIsAnAnswer(t *testing.T) {
	for _, answer := range []string{
		"Qwen writes:\n```xml\n<tool_call><function=look>\n```\n",
		"Qwen writes `<function=look>`.",
		"The <tool_call> tag wraps a call, such as one of look.",
		"<function=other>",
		`{"name": "look"}`,
	} {
		if got := newRig(t, scripted(say(answer))).say("go", rind.Completed).Text; got != answer {
			t.Errorf("got %q, want %q", got, answer)
		}
	}
}

func TestTheModelIsToldWhyACallWasLeftOut(t *testing.T) {
	beside := use(`look {"name":"a"}`)
	beside.BrokenCalls, beside.CallFault = 1, "the limit"
	m := scripted(llm.Reply{BrokenCalls: 1, CallFault: "a stray comma"}, beside)
	newRig(t, m).say("go", rind.Completed)
	wantIn(t, text(m.last()), "nothing ran (a stray comma)", "did a", "did not run (the limit)")
}
