package llmtest

import (
	"net/http"
	"strings"
	"testing"
)

func TestACloudRefusesAWrongPathOrKeyHeader(t *testing.T) {
	const (
		older   = "/openai/deployments/d/chat/completions"
		project = "/v1/projects/p/locations/global"
		gemini  = "/publishers/google/models/g:streamGenerateContent?alt=sse"
		claude  = "/publishers/anthropic/models/c:streamRawPredict"
		badKey  = "API key"
	)
	for _, c := range []struct {
		cloud, path, headers string
		status               int
	}{
		{"azure", "/v1/responses", "Authorization", 404},
		{"azure", "/openai/v1/responses?api-version=2025-01-01", "Authorization", 404},
		{"azure", "/openai/v1/responses", "X-Api-Key", 401},
		{"azure", older, "Api-Key", 404},
		{"azure", older + "?api-version=2025-01-01", "Authorization", 401},
		{"azure", "/anthropic/v1/messages", "Authorization X-Api-Key", 401},
		{"bedrock", "/v1/messages", "Authorization", 404},
		{"bedrock", "/anthropic/v1/messages", "X-Api-Key", 401},
		{"bedrock", "/openai/v1/responses", "", 401},
		{"vertex", "/v1beta/models/g:streamGenerateContent?alt=sse", "X-Goog-Api-Key", 404},
		{"vertex", "/v1beta" + gemini, "X-Goog-Api-Key", 404},
		{"vertex", "/v1beta1" + gemini, "Authorization", 400},
		{"vertex", project + gemini, "X-Goog-Api-Key", 400},
		{"vertex", "/v1" + claude, "Authorization", 404},
		{"vertex", project + claude, "X-Api-Key", 401},
	} {
		server, err := Start(Script{Cloud: c.cloud, Key: "k"})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(server.Close)
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+c.path, strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		for name := range strings.FieldsSeq(c.headers) {
			req.Header.Set(name, "k")
		}
		if req.Header.Get("Authorization") != "" {
			req.Header.Set("Authorization", "Bearer k")
		}
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		res.Body.Close()
		// Gemini's status for a bad key is also that of a bad body.
		if res.StatusCode != c.status || c.status == 400 && !strings.Contains(server.Requests()[0].Refusal, badKey) {
			t.Errorf("%+v: status %d, %v", c, res.StatusCode, server.Err())
		}
	}
}
