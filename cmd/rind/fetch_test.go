package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestWebFetchNeedsConsentForItsHost(t *testing.T) {
	var visits atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		visits.Add(1)
		_, _ = io.WriteString(w, `<html><h1>Dev "server"</h1>`)
	}))
	defer server.Close()
	fetch := llmtest.Use("web_fetch", fmt.Sprintf(`{"url":%q}`, server.URL))
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{fetch, llmtest.Say("no"), fetch, llmtest.Say("yes")}})

	_, stderr, status := b.try("-p", "Look", "--mode", "auto")
	if status != 3 || visits.Load() != 0 || !strings.Contains(stderr, "--allow 'web_fetch(127.0.0.1)'") {
		t.Errorf("exit %d after %d visits: %s", status, visits.Load(), stderr)
	}
	b.run("-p", "Look", "--allow", "web_fetch(127.0.0.1)")
	requests := b.fake.Requests()
	if got := requests[3].Messages[2].Content; got != `# Dev "server"` {
		t.Errorf("the model read %q", got)
	}
	if size := len(requests[0].Body); size >= 8000 {
		t.Errorf("the first request has %d bytes", size)
	}
	t.Logf("the first request has %d bytes", len(requests[0].Body))
}
