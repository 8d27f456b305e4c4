package main

import (
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheFormIsAnsweredOnceAcrossRestarts(t *testing.T) {
	dir := t.TempDir()
	const answer = `{"type":"ui:action","data":{"action":"publish","reviewer":"Ada"}}`
	for _, step := range []struct{ event, want string }{
		{`{"type":"user:text","data":{"content":"Big news"}}`, `"status":"suspended"`},
		{answer, "Ada published: Big news"},
		{answer, "Nothing is waiting"},
	} {
		request := httptest.NewRequest("POST", "/api/chat", strings.NewReader(`{"threadId":"a","event":`+step.event+`}`))
		request.Header.Set("Content-Type", "application/json")
		response := httptest.NewRecorder()
		handler(dir).ServeHTTP(response, request)
		if !strings.Contains(response.Body.String(), step.want) {
			t.Fatalf("want %s in\n%s", step.want, response.Body)
		}
	}
}
