package conformance

import (
	"testing"

	"github.com/rind/rind/llm"
)

func TestMistralGetsNoUserMessageAfterAResultAndOnlyItsOwnKindOfID(t *testing.T) {
	c := local.talk(t, thinkAndCall(), ok, ok)
	c.step()
	c.req.Messages[2].Images = []llm.Image{picture("a")}
	c.use(local.with("mistral-medium-latest"), nil).step()
	same(t, c.last().Messages[4].Role, llm.RoleAssistant)
	same(t, c.last().Messages[5].Images, []llm.Image{picture("a")})
	same(t, len(c.Requests()), 4)
	c.step()
	same(t, len(c.Requests()), 5)
}

func TestATemplateThatWantsRolesToAlternateGetsThat(t *testing.T) {
	c := local.talk(t, reject(500, "Conversation roles must alternate user/assistant/user/assistant/..."), ok)
	c.add(user("again"))
	c.step()
	same(t, c.last().Messages[1].Role, llm.RoleAssistant)
}
