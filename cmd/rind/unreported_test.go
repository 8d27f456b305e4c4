//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func drawsWithoutUsage() llmtest.Script {
	return llmtest.Script{Images: []llmtest.Step{{Usage: &llmtest.Usage{}, Times: -1}}}
}

func TestPicturesWithNoUsageCountAtTheTablesPrice(t *testing.T) {
	t.Parallel()
	b := newStudio(t, drawsWithoutUsage())
	w := b.studioClient("--budget", "0.30")
	for drawn := range 40 {
		answer := w.use("generate_image", fmt.Sprintf(`{"prompt":"Stall %d"}`, drawn))
		if strings.HasPrefix(answer, "failed: ") {
			wantParts(t, answer, "budget")
			if drawn == 0 {
				t.Error("nothing was drawn")
			}
			return
		}
	}
	t.Error("40 pictures were drawn for 30 cents")
}

func TestAnUnlistedModelWithNoUsageIsNotFree(t *testing.T) {
	t.Parallel()
	b := newStudio(t, drawsWithoutUsage())
	b.write(b.home+"/.rind/config.json", `{"models": {"openai:mine": {"price": {"input": 5, "output": 40}}}}`)
	w := b.studioClient("--budget", "0.30", "--image-model", "openai:mine")
	w.use("generate_image", `{"prompt":"A stall"}`)
	wantParts(t, w.hangUp(), "openai:mine reported no usage")
}

func TestPicturesWhoseLinkIsDeadCountAgainstTheBudget(t *testing.T) {
	t.Parallel()
	files := httptest.NewServer(http.NotFoundHandler())
	defer files.Close()
	b := newStudio(t, llmtest.Script{Images: []llmtest.Step{{Body: `{"data":[{"url":"` + files.URL + `/a.png"}],` +
		`"usage":{"input_tokens":10,"output_tokens":100000}}`, Times: -1}}})
	w := b.studioClient("--budget", "0.30")
	wantParts(t, w.use("generate_image", `{"prompt":"A stall"}`), files.URL+"/a.png")
	wantParts(t, w.use("generate_image", `{"prompt":"A stall"}`), "budget")
}
