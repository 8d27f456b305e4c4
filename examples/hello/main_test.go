package main

import (
	"net/http/httptest"
	"strings"
	"testing"
)

func TestHelloDrawsACardAndCounts(t *testing.T) {
	server := handler()
	for _, want := range []string{"message 1 of", "message 2 of"} {
		request := httptest.NewRequest("POST", "/api/chat", strings.NewReader(`{"threadId":"a","event":{"type":"user:text","data":{"content":"Ada"}}}`))
		request.Header.Set("Content-Type", "application/json")
		response := httptest.NewRecorder()
		server.ServeHTTP(response, request)
		if body := response.Body.String(); !strings.Contains(body, `{"type":"card","props":{"title":"Hello, Ada"}`) || !strings.Contains(body, want) {
			t.Errorf("want a card with %q in\n%s", want, body)
		}
	}
}
