package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func TestAReplyHasASizeLimit(t *testing.T) {
	megabyte := `"content":"` + strings.Repeat("a", 1<<20) + `"`
	c := local.talk(t, deltas(slices.Repeat([]string{megabyte}, 4)...), deltas(slices.Repeat([]string{megabyte}, 6)...),
		llmtest.Step{Body: "data: " + strings.Repeat("a", 17<<20)})
	reply, err := c.try()
	same(t, err, nil)
	same(t, len(reply.Message.Content), 4<<20)
	holds(t, c.fails(llm.Invalid).text, "limit of 4 MB")
	same(t, len(c.shown().Text), 4<<20)
	holds(t, c.fails(llm.Invalid).text, "limit of 4 MB")
}
