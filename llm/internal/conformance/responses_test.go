package conformance

import (
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

const completed = `{"type":"response.completed","response":{}}`

func TestResponsesToolsAreFlatAndNotStrict(t *testing.T) {
	c := responses.talk(t, ok)
	c.step()
	c.sent(`{"type":"function","name":"list","description":"List files","parameters":{"type":"object","properties":{}},"strict":false}`)
}

func TestResponsesPairsByCallIDNotItemID(t *testing.T) {
	c := responses.talk(t, llmtest.Step{Reasoning: "hm", Calls: []llmtest.Call{{ID: "call_a", Name: "list"}}}, ok)
	c.step()
	c.step()
	c.sent(`"id":"fc_rs_`, `{"type":"function_call_output","call_id":"call_a"`)
}

func TestResponsesStoresNothingAndReplaysFinishedReasoning(t *testing.T) {
	c := responses.talk(t, thinkAndCall(), ok)
	c.step()
	c.step()
	c.sent(`"store":false`, `"include":["reasoning.encrypted_content"]`, `"type":"reasoning"`, "!partial")
	c.clean()
}

func TestResponsesKeepsAnEmptySummaryAndLeavesOutUnencryptedReasoning(t *testing.T) {
	done := func(item string) string { return `{"type":"response.output_item.done","item":{` + item + `}}` }
	c := responses.talk(t, sse(done(`"type":"reasoning","id":"rs_1"`), done(`"type":"reasoning","id":"rs_2","encrypted_content":"x"`),
		done(`"type":"message","content":[{"text":"hi"}]`), completed), ok)
	c.step()
	c.step()
	holds(t, string(c.Requests()[1].Body), `{"type":"reasoning","id":"rs_2","summary":[],"encrypted_content":"x"}`, "!rs_1")
}

func TestResponsesDropsItemIDsThatTheServiceCannotFind(t *testing.T) {
	c := responses.talk(t, thinkAndCall(),
		reject(404, "Item with id 'rs_1' not found. Items are not persisted when `store` is set to false."), ok)
	c.step()
	c.step()
	c.sent(`"type":"reasoning"`, `!"id":`)
}

func TestResponsesNeverSendsReasoningOrItsCallAlone(t *testing.T) {
	cut := llmtest.Use("read", `{"path":"a"}`)
	cut.Reasoning, cut.Truncated = "hm", true
	c := responses.talk(t, cut, thinkAndCall(), ok)
	same(t, c.step().Message.Replay, nil)
	c.step()
	c.use(responses.with("gpt-6-sol"), nil).step()
	c.sent(`!"id":`, `!"type":"reasoning"`)
	c.clean()
}

func TestResponsesReplaysThePhase(t *testing.T) {
	c := responses.talk(t, thinkAndCall(), llmtest.Say("done"), ok)
	c.step()
	c.step()
	c.step()
	c.sent(`"phase":"commentary"`, `"phase":"final_answer"`)
}

func TestResponsesCarriesImagesInTheResult(t *testing.T) {
	c := responses.talk(t, thinkAndCall(), ok)
	c.step()
	c.req.Messages[2].Images = []llm.Image{picture("a")}
	c.step()
	same(t, c.last().Messages[2].Images, []llm.Image{picture("a")})
}

func TestResponsesEndsInFourWays(t *testing.T) {
	c := responses.talk(t,
		sse(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`),
		sse(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`),
		sse(`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"No"}}}`),
		sse(`{"type":"error","code":"server_error","message":"Oops"}`))
	same(t, c.step().Truncated, true)
	c.fails(llm.Refused)
	c.fails(llm.ContextFull)
	same(t, c.fails(llm.Transient).Message, "Oops")
}

func TestResponsesTakesArgumentsFromWhicheverEventHasThem(t *testing.T) {
	const item, arguments = `"item":{"type":"function_call","id":"fc","call_id":"c","name":"read"`, `"{\"path\":\"a\"}"`
	const added, done = `{"type":"response.output_item.added",` + item + `}}`, `{"type":"response.output_item.done",` + item
	for _, step := range []llmtest.Step{
		sse(added, done+`,"arguments":`+arguments+`}}`, completed),
		sse(added, `{"type":"response.function_call_arguments.done","item_id":"fc","arguments":`+arguments+`}`, done+`}}`, completed),
		sse(added, `{"type":"response.function_call_arguments.delta","item_id":"fc","delta":`+arguments+`}`, done+`}}`, completed),
		sse(`{"type":"response.completed","response":{"output":[{"type":"function_call","name":"read","arguments":` + arguments + `}]}}`),
	} {
		same(t, calls(responses.talk(t, step).step().Message), `read{"path":"a"}`)
	}
}

func TestResponsesDoesWithoutSummariesThatNeedAVerifiedOrganisation(t *testing.T) {
	c := responses.talk(t, reject(400, "Your organization must be verified to generate reasoning summaries."),
		ok).use(responses, effort("low"))
	c.step()
	c.sent(`"reasoning":{"effort":"low"}`)
}
