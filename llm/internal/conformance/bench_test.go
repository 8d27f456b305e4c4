package conformance

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/rind/rind/llm"
)

// BenchmarkStep is an adapter's own cost for one step of a tool loop, with no
// network: it encodes the history, and reads a reply that reasons, speaks and
// makes two calls. The cost grows no faster than the request if ns/KB doesn't rise.
func BenchmarkStep(b *testing.B) {
	output := strings.Repeat("\tif err := run(\"step\"); err != nil { return err }\n", 20)
	for _, a := range []adapter{local, responses, claude, google} {
		stream, reply := a.record(b, thinkAndCall())
		for _, steps := range []int{1, 10, 100, 1000} {
			req := llm.Request{System: strings.Repeat("Be brief. ", 400), Tools: tools(), Messages: []llm.Message{user("hello")}}
			for step := range steps {
				turn := stored(b, []llm.Message{reply.Message})
				for i := range turn[0].ToolCalls {
					turn[0].ToolCalls[i].ID = fmt.Sprintf("call_%d_%d", step, i)
					turn = append(turn, llm.Message{Role: llm.RoleTool, ToolCallID: turn[0].ToolCalls[i].ID, Content: output})
				}
				req.Messages = append(req.Messages, turn...)
			}
			b.Run(fmt.Sprintf("%s/steps=%d", a.name, steps), func(b *testing.B) {
				var size int64
				model := a.build(inMemory(a.config(""), func(req *http.Request) io.Reader {
					size, _ = io.Copy(io.Discard, req.Body)
					return bytes.NewReader(stream)
				}))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := model.Generate(b.Context(), req, func(llm.Delta) {}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(size)/1e3, "KB/request")
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(float64(size)/1e3), "ns/KB")
			})
		}
	}
}
