package conformance

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func TestAPictureInTheTextOfAReplyIsKept(t *testing.T) {
	text := "A draft: ![](data:image/png;base64," + encoded("a") + ") and done: ![it](data:image/png;base64," + encoded("b") + ")."
	body := fmt.Sprintf(`{"choices":[{"message":{"content":%q}}],"candidates":[{"content":{"parts":[{"text":%[1]q}]}}]}`, text)
	eachPainter(t, func(t *testing.T, p painter) {
		reply, _ := p.easel(t, llmtest.Step{Body: body}).draw(llm.ImageRequest{})
		same(t, reply.Image, picture("b"))
	})
}

// flakyLink returns a long link that answers 503 so many times, and a reply that holds it.
func flakyLink(t *testing.T, failures int32) (string, llmtest.Step) {
	var asked atomic.Int32
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) <= failures {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = w.Write(photo().Data)
	}))
	t.Cleanup(files.Close)
	link := files.URL + "/a.png?signature=" + strings.Repeat("f", 2000)
	return link, llmtest.Step{Body: `{"data":[{"url":"` + link + `"}]}`}
}

func TestALinkThatFailsOnceIsFetchedAgainAndNotDrawnAgain(t *testing.T) {
	t.Parallel()
	_, step := flakyLink(t, 1)
	e := gptImage.easel(t, step)
	reply, _ := e.draw(llm.ImageRequest{})
	same(t, reply.Image, photo())
	same(t, len(e.ImageRequests()), 1)
}

func TestALinkThatKeepsFailingIsReportedWhole(t *testing.T) {
	t.Parallel()
	link, step := flakyLink(t, 99)
	holds(t, gptImage.easel(t, step).fails(llm.Invalid).text, "503", link)
}
