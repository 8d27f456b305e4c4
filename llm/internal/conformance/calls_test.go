package conformance

import (
	"encoding/json"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestTheLastCallAtTheTokenLimitIsLeftOutThoughItsJSONIsWhole(t *testing.T) {
	const chatCalls = `{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"list","arguments":"{}"}},` +
		`{"index":1,"function":{"name":"read","arguments":"{\"path\":\"a\"}"}}]},"finish_reason":`
	for _, test := range []struct {
		adapter
		step llmtest.Step
	}{
		{chat, sse(chatCalls + `"length"}]}`)},
		{local, sse(chatCalls + `"model_length"}]}`)},
		{responses, sse(`{"type":"response.incomplete","response":{"output":[{"type":"function_call","name":"list","arguments":"{}"},` +
			`{"type":"function_call","name":"read","arguments":"{\"path\":\"a\"}"}]}}`)},
		{claude, blocks("max_tokens", `{"type":"tool_use","name":"list"}`, `{"type":"tool_use","name":"read","input":{"path":"a"}}`)},
		{google, parts("MAX_TOKENS", `{"functionCall":{"name":"list"}},{"functionCall":{"name":"read","args":{"path":"a"}}},{"text":""}`)},
	} {
		t.Run(test.name, func(t *testing.T) {
			reply := test.talk(t, test.step).step()
			same(t, calls(reply.Message), "list{}")
			same(t, reply.BrokenCalls, 1)
			holds(t, reply.CallFault, "output limit")
		})
	}
}

func TestBareNewlinesAndTabsInArgumentsAreMended(t *testing.T) {
	for _, a := range []adapter{local, responses, claude} {
		c := a.talk(t, llmtest.Use("read", "{\n\t\"path\": \"a\\\"\n\tb\\\\\r\n\"\n}"), ok)
		same(t, calls(c.step().Message), `read{"path":"a\"\n\tb\\\r\n"}`)
		c.step()
		c.clean()
	}
}

func TestMendedCallsThatShareAnIndexAreToldApart(t *testing.T) {
	arguments, _ := json.Marshal("{\"path\":\"a\nb\"}")
	call := `"tool_calls":[{"function":{"name":"read","arguments":` + string(arguments) + `}}]`
	same(t, calls(local.talk(t, deltas(call, call)).step().Message), `read{"path":"a\nb"} read{"path":"a\nb"}`)
}

func TestArgumentsThatCannotBeMendedComeWithTheReason(t *testing.T) {
	c := local.talk(t, llmtest.Use("read", `{"path":"a\d"}`), llmtest.Use("read", `["a"]`))
	holds(t, c.step().CallFault, "arguments of read", "escape", `{"path":"a\d`)
	holds(t, c.step().CallFault, "not a JSON object")
}
