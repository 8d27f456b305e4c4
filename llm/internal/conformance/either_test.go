package conformance

import (
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/llm/openai"
)

func either(model string) adapter {
	return adapter{"either", "openai", model, openai.NewChatOrResponses, openai.Models}
}

func TestARefusalThatNamesResponsesMovesTheModelThere(t *testing.T) {
	only := reject(404, "This model is only supported in v1/responses and not in v1/chat/completions.")
	for _, c := range []*talk{
		either("gpt-5.6-sol").talk(t, ok, ok).use(either("gpt-5.6-sol"), effort("high")),
		either("gpt-5.2").talk(t, only, ok, ok),
	} {
		same(t, c.step().Warning, "")
		c.step()
		same(t, c.last().API, llmtest.Responses)
		same(t, len(c.Requests()), 3)
	}
	holds(t, chat.talk(t, only).fails(llm.Invalid).text, `api to "responses"`)
}

func TestAGatewayWithoutResponsesStaysOnChat(t *testing.T) {
	c := either("gpt-5.6-sol").talk(t, reject(404, "Not Found"), ok, ok)
	c.step()
	c.step()
	c.sent(`"reasoning_effort":"none"`)
	same(t, len(c.Requests()), 5)
}
