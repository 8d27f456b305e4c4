package plain

import (
	"io"
	"strings"
	"testing"

	"github.com/rind/rind"
)

func TestAnAnswerAfterALoneClosingTagIsPrintedOnce(t *testing.T) {
	const streamed = "hm\n</think>\n\nhi"
	for streams, want := range map[bool]string{false: "hi\n", true: streamed + "\n"} {
		var out strings.Builder
		p := &Printer{answer: &out, progress: io.Discard, streams: streams}
		p.say(streamed)
		p.finish(rind.RunFinished{Status: rind.Completed, Text: "hi"})
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}
