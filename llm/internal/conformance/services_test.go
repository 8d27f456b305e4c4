package conformance

import (
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func TestEachServicesWordsForAFullContext(t *testing.T) {
	classed(t, llm.ContextFull,
		answer{400, `{"code":"Client specified an invalid argument",` +
			`"error":"This model's maximum prompt length is 131072 but the request contains 140000 tokens."}`},
		coded(400, "", "Please reduce the length of the messages or completion."),
		coded(400, "", "Input is too long for requested model."),
		coded(400, "", "The input token count is 70000 but model only supports up to 65536."),
		coded(400, "", "The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
		coded(400, "", "Your request exceeded model token limit: 8192"),
		coded(400, "", "invalid params, context window exceeds limit"),
		coded(400, "", "Prompt contains 140000 tokens, too large for model with 131072 maximum context length"),
		coded(400, "", "You passed 9000 input tokens. However, the model's context length is only 8192 tokens."),
		coded(400, "", "the input length exceeds the context length"),
		coded(400, "", "Context length exceeded"),
		coded(400, "model_context_window_exceeded", "The request failed."),
		coded(400, "", "tokens in request more than max tokens allowed"),
		coded(400, "", "prompt token count of 9000 exceeds the limit of 8192"),
		coded(400, "", "Prompt has 9,000 tokens, but the configured context size is 8,192 tokens"),
		coded(400, "", "Range of input length should be [1, 8192]"))
}

func TestACallThatGroqCouldNotParseIsRetried(t *testing.T) {
	const body = `{"error":{"message":"Failed to call a function.","type":"invalid_request_error","code":"tool_use_failed"}}`
	classed(t, llm.Transient, answer{400, body}, answer{0, body})
}

func TestAMonthlySpendingCapIsNotRetried(t *testing.T) {
	classed(t, llm.OutOfCredit,
		answer{429, `{"error":{"code":429,"message":"Your project has exceeded its monthly spending cap.","status":"RESOURCE_EXHAUSTED"}}`},
		coded(429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."))
}

func TestAWholeReplyToAStreamedRequestIsTaken(t *testing.T) {
	const usage = `"usage":{"input_tokens":7,"output_tokens":2}}`
	for _, c := range []*talk{
		claude.talk(t, llmtest.Step{Body: `{"type":"message","stop_reason":"tool_use",` + "\n" +
			`"content":[{"type":"text","text":"hi"},{"type":"tool_use","id":"c","name":"read","input":{"path":"a"}}],` + usage}),
		responses.talk(t, llmtest.Step{Body: `{"object":"response","status":"completed","error":null,` + "\n" +
			`"output":[{"type":"message","content":[{"text":"hi"}]},` +
			`{"type":"function_call","call_id":"c","name":"read","arguments":"{\"path\":\"a\"}"}],` + usage}),
	} {
		reply := c.step()
		same(t, reply.Message.Content, "hi")
		same(t, c.shown().Text, "hi")
		same(t, calls(reply.Message), `read{"path":"a"}`)
		same(t, reply.Usage, llm.Usage{Input: 7, Output: 2})
	}
	same(t, claude.talk(t, llmtest.Step{Body: `{"type":"message","stop_reason":"max_tokens"}`}).step().Truncated, true)
	same(t, responses.talk(t, llmtest.Step{Body: `{"object":"response","status":"incomplete"}`}).step().Truncated, true)
}
