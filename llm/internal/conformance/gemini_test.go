package conformance

import (
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

var olderGemini = google.with("gemini-2.5-pro")

func parts(finish, each string) llmtest.Step {
	return sse(`{"candidates":[{"content":{"parts":[` + each + `]},"finishReason":"` + finish + `"}]}`)
}

func TestGeminiNeverGetsACallAfterAModelTurn(t *testing.T) {
	c := google.talk(t, ok)
	c.add(llm.Message{Role: llm.RoleAssistant, Content: "first"}, llm.Message{
		Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{Name: "list"}},
	})
	c.step()
	c.sent(`"systemInstruction"`, `{"role":"model","parts":[{"text":"first"},{"functionCall"`)
	c.clean()
}

func TestGeminiGetsAllResultsInATurnOfTheirOwn(t *testing.T) {
	c := google.talk(t, parts("STOP", `{"functionCall":{"id":"a","name":"read","args":{}}},{"functionCall":{"name":"list"}}`), ok)
	same(t, calls(c.step().Message), "read{} list{}")
	c.req.Messages[3].IsError = true
	c.add(user("typed meanwhile"))
	c.step()
	c.sent(`{"role":"user","parts":[{"functionResponse":{"id":"a","name":"read","response":{"output":"result of read"}}},` +
		`{"functionResponse":{"name":"list","response":{"error":"result of list"}}}]},{"role":"user","parts":[{"text":"typed meanwhile"}]}`)
	c.clean()
}

func TestGeminiGetsAPlaceholderSignatureOnlyOnForeignCalls(t *testing.T) {
	c := google.talk(t, thinkAndCall(), thinkAndCall(), ok)
	c.step()
	c.step()
	c.sent("thoughtSignature", "!skip_thought")
	c.reset()
	c.step()
	c.sent(`"thoughtSignature":"skip_thought_signature_validator"},{"functionCall":{"name":"list","args":{}}}`)
	c.clean()
}

func TestGeminiKeepsEachSignatureOnItsOwnPart(t *testing.T) {
	const signed = `{"text":"hm","thought":true,"thoughtSignature":"s1"},{"text":"a"},` +
		`{"text":"b","thoughtSignature":"s2"},{"text":"","thoughtSignature":"s3"}`
	c := google.talk(t, parts("STOP", signed), ok)
	same(t, c.step().Message.Content, "ab")
	c.step()
	holds(t, string(c.Requests()[1].Body), signed)
}

func TestGeminiGetsSchemasAsJSONSchema(t *testing.T) {
	c := google.talk(t, ok)
	c.step()
	c.sent(`"parametersJsonSchema":`+string(tools()[0].Schema), `!"parameters"`)
}

func TestGeminisFinishReasons(t *testing.T) {
	c := google.talk(t)
	for _, reason := range []string{"MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL"} {
		c.Add(parts(reason, ""))
		same(t, c.step().BrokenCalls, 1)
	}
	for reason, kind := range map[string]llm.ErrorKind{"SAFETY": llm.Refused, "RECITATION": llm.Refused, "OTHER": llm.Transient} {
		c.Add(parts(reason, `{"text":"hi"}`))
		holds(t, c.fails(kind).Message, reason)
	}
	c.Add(parts("MAX_TOKENS", ""), sse(`{"promptFeedback":{"blockReason":"BLOCKLIST"}}`))
	same(t, c.step().Truncated, true)
	holds(t, c.fails(llm.Refused).Message, "BLOCKLIST")
}

func TestGeminiGetsToolImagesWhereTheModelTakesThem(t *testing.T) {
	for at, a := range map[int]adapter{2: google, 4: olderGemini} {
		c := a.talk(t, thinkAndCall(), ok)
		c.step()
		c.req.Messages[2].Images = []llm.Image{picture("a")}
		c.step()
		same(t, c.last().Messages[at].Images, []llm.Image{picture("a")})
	}
}

func TestGeminiThinksByLevelOrBudgetNeverBoth(t *testing.T) {
	c := google.talk(t, ok, ok).use(google, effort("low"))
	c.step()
	c.sent(`"thinkingLevel":"LOW"`, "!thinkingBudget")
	c.use(olderGemini, effort("low")).step()
	c.sent("!thinkingLevel", `"thinkingBudget":2048`)
}
