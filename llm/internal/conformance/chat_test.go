package conformance

import (
	"strings"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

// deltas returns a Chat stream that ends with the finish reason "stop".
func deltas(each ...string) llmtest.Step {
	var events []string
	for _, delta := range each {
		events = append(events, `{"choices":[{"delta":{`+delta+`}}]}`)
	}
	return sse(append(events, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`, "[DONE]")...)
}

func TestChatTurnsReasoningOffWhereToolsForbidIt(t *testing.T) {
	for model, level := range map[string]string{"gpt-5.4": "high", "gpt-5.6-sol": ""} {
		c := chat.talk(t, ok, ok).use(chat.with(model), effort(level))
		holds(t, c.step().Warning, `"responses"`)
		c.sent(`"reasoning_effort":"none"`)
		same(t, c.step().Warning, "")
		same(t, len(c.Requests()), 3)
	}
}

func TestChatNamesTheTokenLimitAsTheServerWants(t *testing.T) {
	for _, test := range []struct {
		adapter
		want     string
		requests int
	}{{chat, "max_completion_tokens", 1}, {local, "max_tokens", 1}, {local.with("gpt-5.2"), "max_completion_tokens", 2}} {
		c := test.talk(t, ok)
		c.req.MaxTokens = 100
		c.step()
		c.sent(`"` + test.want + `":100`)
		same(t, len(c.Requests()), test.requests)
	}
}

func TestChatSendsToolImagesAfterAllTheResults(t *testing.T) {
	c := chat.talk(t, thinkAndCall(), ok)
	c.step()
	c.req.Messages[2].Images = []llm.Image{picture("a")}
	c.step()
	same(t, c.last().Messages[3].Role, llm.RoleTool)
	same(t, c.last().Messages[4].Images, []llm.Image{picture("a")})
}

func TestChatAsksForUsageAndDoesWithoutIt(t *testing.T) {
	c := local.talk(t, sse(`{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}`),
		reject(400, "unknown field stream_options"), ok)
	same(t, c.step().Message.Content, "hi")
	c.sent(`"include_usage":true`)
	c.step()
	c.sent("!stream_options")
}

func TestALongCacheKeyIsShortened(t *testing.T) {
	for _, a := range []adapter{chat, responses, openRouter} {
		c := a.talk(t, ok)
		c.req.CacheKey = strings.Repeat("日", 70) + "end"
		c.step()
		c.sent(`日end"`)
		c.clean()
	}
}

func TestNoEmptyListIsSent(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, ok, ok)
		c.req.Tools, c.req.System = nil, ""
		c.step()
		c.step()
		c.sent(`!"tools"`, "!tool_calls", `!"system`, "!null")
		c.clean()
	})
}

func TestLocalServersGetThePlainestRequest(t *testing.T) {
	c := local.talk(t, llmtest.Say("hi"), ok)
	c.req.CacheKey = "session"
	c.step()
	c.step()
	c.sent(`"messages":[{"role":"system","content":"Be brief."}`, `{"role":"assistant","content":"hi"}`,
		"!developer", "!store", "!strict", "!cache", "!reasoning", "!max_")
}

func TestCallsAreToldApartWhateverTheirIndexAndID(t *testing.T) {
	call := func(head, function string) string {
		return `"tool_calls":[{` + head + `"function":{` + function + `}}]`
	}
	const start, end, second = `"name":"read","arguments":"{\"path\":"`, `"arguments":"\"a\"}"`, `"name":"list","arguments":"{}"`
	for name, step := range map[string]llmtest.Step{
		"no index or id":   deltas(call("", start), call("", end), call("", second)),
		"index always 0":   deltas(call(`"index":0,"id":"x",`, start), call(`"index":0,`, end), call(`"index":0,"id":"y",`, second)),
		"one id twice":     deltas(call(`"index":0,"id":"x",`, start), call(`"index":0,`, end), call(`"index":1,"id":"x",`, second)),
		"new id each time": deltas(call(`"id":"x",`, start), call(`"id":"y",`, end), call(`"id":"z",`, second)),
		"name repeated":    deltas(call(`"id":"x",`, start), call(`"id":"x",`, `"name":"read",`+end), call("", second)),
		"interleaved":      deltas(call(`"index":0,`, start), call(`"index":1,`, second), call(`"index":0,`, end)),
		"object arguments": deltas(call("", `"name":"read","arguments":{"path": "a"}`), call("", `"name":"list"`)),
		"trailing space":   deltas(call("", `"name":"read","arguments":"{\"path\":\"a\"} \n"`), call("", second)),
		"whole, not stream": {Body: `{"choices":[{"finish_reason":"stop","message":{"tool_calls":[{"function":{"name":"read",` +
			`"arguments":{"path":"a"}}},{"function":{` + second + `}}]}}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			c := local.talk(t, step, ok)
			same(t, calls(c.step().Message), `read{"path":"a"} list{}`)
			c.step()
			c.clean()
		})
	}
}

func TestChunksMayLackChoicesAndUsageMaySitInOne(t *testing.T) {
	c := local.talk(t, sse(`{}`, `{"choices":null}`,
		`{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop","usage":{"prompt_tokens":7,"completion_tokens":2}}]}`))
	same(t, c.step().Usage, llm.Usage{Input: 7, Output: 2})
}

func TestMalformedArgumentsNeverEnterTheHistory(t *testing.T) {
	c := local.talk(t, deltas(`"content":"so"`, `"tool_calls":[{"id":"x","function":{"name":"read","arguments":"{path: a}"}}]`), ok)
	reply := c.step()
	same(t, reply.BrokenCalls, 1)
	same(t, calls(reply.Message), "")
	c.step()
	c.clean()
}

func TestReasoningComesUnderAnyNameAndGoesBackUnderTheSame(t *testing.T) {
	for delta, want := range map[string]string{
		`"reasoning_content":"hm"`:                  `"content":"hi","reasoning_content":"hm"}`,
		`"reasoning":"hm"`:                          `"content":"hi","reasoning":"hm"}`,
		`"reasoning":"hm","reasoning_content":"hm"`: `"content":"hi","reasoning_content":"hm"}`,
		`"content":"<think>hm</think>\n\n"`:         `"content":"hi"}`,
	} {
		c := local.talk(t, deltas(delta, `"content":"hi"`), ok)
		c.step()
		same(t, c.shown(), llm.Delta{Text: "hi", Reasoning: "hm"})
		c.step()
		c.sent(want)
	}
}

func TestALoneClosingTagEndsReasoningButAQuotedOneIsText(t *testing.T) {
	c := local.talk(t, deltas(`"content":"hm</think>\n\nhi"`), deltas(`"content":"write </think> there"`))
	same(t, c.step().Message.Content, "hi")
	same(t, c.step().Message.Content, "write </think> there")
}

func TestDeepSeekGetsAReasoningFieldOnEveryCall(t *testing.T) {
	c := local.with("deepseek-v4").talk(t, thinkAndCall(), llmtest.Use("list", "{}"), ok)
	c.step()
	c.step()
	c.step()
	c.sent(`"reasoning_content":"I should <look> first"`, `"reasoning_content":""`)
}

func TestAPromptThatIsCutSilentlyGetsOneWarning(t *testing.T) {
	counted := func(tokens int) llmtest.Step { return llmtest.Step{Text: "ok", Usage: &llmtest.Usage{Input: tokens}} }
	c := local.talk(t, counted(12000), counted(4096), counted(4096))
	c.req.System = strings.Repeat("word ", 10000)
	same(t, c.step().Warning, "")
	holds(t, c.step().Warning, "OLLAMA_CONTEXT_LENGTH")
	same(t, c.step().Warning, "")
}

func TestACallPrintedAsTextStaysText(t *testing.T) {
	const text = `{"name":"read","arguments":{"path":"a"}}`
	same(t, local.talk(t, llmtest.Say(text)).step().Message, llm.Message{Role: llm.RoleAssistant, Content: text})
}

func TestAReplyLimitThatOverflowsTheWindowIsLoweredForOneCall(t *testing.T) {
	c := local.talk(t, reject(400, "This model's maximum context length is 32768 tokens. However, "+
		"you requested 40000 tokens (20000 in the messages, 20000 in the completion)."), ok, ok)
	c.req.MaxTokens = 20000
	c.step()
	c.sent(`"max_tokens":4096`)
	c.step()
	c.sent(`"max_tokens":20000`)
}

func TestOpenRouterGetsALimitThatTheCreditCovers(t *testing.T) {
	c := openRouter.talk(t, reject(402, "You requested up to 64000 tokens, but can only afford 9000."), ok,
		reject(402, "You requested up to 64000 tokens, but can only afford 12."))
	c.step()
	c.sent(`"max_tokens":9000`)
	c.fails(llm.OutOfCredit)
}

func TestOpenRouterFailsAfterStatus200(t *testing.T) {
	for _, step := range []llmtest.Step{
		{Body: ": OPENROUTER PROCESSING\n\ndata: " + `{"error":{"code":502,"message":"down"},` +
			`"choices":[{"finish_reason":"error"}]}` + "\n\n"},
		{Body: `{"error":{"code":502,"message":"down"}}`},
		sse(`{"choices":[{"error":{"code":502,"message":"down"}}]}`),
	} {
		same(t, openRouter.talk(t, step).fails(llm.Transient).Message, "down")
	}
}

func TestOpenRoutersReasoningDetailsAreJoinedAndEchoed(t *testing.T) {
	detail := func(fields string) string { return `"reasoning_details":[` + fields + `]` }
	const (
		text      = `{"format":"anthropic-claude-v1","type":"reasoning.text",`
		encrypted = `{"data":"x","format":"f","id":"r1","index":1,"type":"reasoning.encrypted"}`
		hi        = `"content":"hi"`
	)
	for want, step := range map[string]llmtest.Step{
		`{"format":"anthropic-claude-v1","signature":"s","text":"ab","type":"reasoning.text"}`: deltas(
			detail(text+`"text":"a"}`), detail(text+`"text":"b"}`), hi, detail(text+`"signature":"s"}`)),
		`{"summary":"aa","type":"reasoning.summary"},` + encrypted: deltas(
			detail(`{"type":"reasoning.summary","summary":"a"}`), detail(`{"type":"reasoning.summary","summary":"a"}`),
			detail(encrypted), hi, detail(encrypted)),
		encrypted: deltas(detail(text+`"text":"unsigned"}`), detail(encrypted), hi),
		"":        deltas(detail(""), hi),
	} {
		c := openRouter.talk(t, step, ok)
		c.step()
		c.step()
		// The fake knows only its own signatures, so it may have had the adapter send again without.
		holds(t, string(c.Requests()[1].Body), detail(want))
	}
}

func TestOpenRouterIsAskedToCacheForClaudeAlone(t *testing.T) {
	c := openRouter.talk(t, ok, ok).use(openRouter, effort("low"))
	c.step()
	c.sent(`"cache_control":{"type":"ephemeral"}`, `"reasoning":{"effort":"low"}`)
	c.use(openRouter.with("openai/gpt-5.6-sol"), nil).step()
	c.sent("!cache_control")
}

func TestOpenRoutersChargeIncludesWhatTheUsersOwnKeyPaid(t *testing.T) {
	for own, want := range map[string]float64{"false": 0.25, "true": 1.25} {
		usage := `"usage":{"cost":0.25,"is_byok":` + own + `,"cost_details":{"upstream_inference_cost":1}}`
		same(t, *openRouter.talk(t, sse(`{`+usage+`}`, "[DONE]")).step().Usage.Cost, want)
		same(t, *responses.talk(t, sse(`{"type":"response.completed","response":{`+usage+`}}`)).step().Usage.Cost, want)
	}
}

func TestGeminisChatLayerGetsItsSignaturesBack(t *testing.T) {
	layer := func(c *llm.Config) { c.BaseURL += "/v1beta/openai/" }
	c := local.talk(t, thinkAndCall(), thinkAndCall(), ok).use(local.with("gemini-3.7-flash"), layer)
	same(t, len(c.step().Message.ToolCalls), 2)
	c.step()
	c.sent(`"thought_signature"`, "!skip_thought")
	same(t, len(c.Requests()), 2)
	c.reset()
	c.step()
	c.sent("skip_thought_signature_validator")
}
