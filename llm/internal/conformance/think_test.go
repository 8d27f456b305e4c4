package conformance

import (
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestOnlyAClosingTagInProseEndsReasoning(t *testing.T) {
	for _, text := range []string{"hm\n</think>\n\nhi", "hm\r\n</think>\r\nhi", "```\n</think>\n```\nhm\n</think>\nhi"} {
		same(t, local.talk(t, llmtest.Say(text)).step().Message.Content, "hi")
	}
	for _, text := range []string{"So:\n```\n</think>\n```\nhi", "So:\n\n    </think>\n\nhi", "Close it with </think>"} {
		same(t, local.talk(t, llmtest.Say(text)).step().Message.Content, text)
	}
}
