package server

import (
	"encoding/json"
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rind/rind"
)

func TestTheMemoryStoreForgetsOnlyOldIdleThreads(t *testing.T) {
	store := &memoryStore{threads: map[string]*memoryThread{}, budget: 35_000}
	for _, id := range []string{"busy", "old", "kept", "new"} {
		claim, err := store.Claim(t.Context(), id, func() {})
		if err == nil {
			err = claim.Write(t.Context(), []json.RawMessage{make([]byte, 10_000)}, &Record{Thread: Thread{ID: id}})
		}
		if err == nil && id != "busy" {
			err = claim.Release(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, id := range []string{"busy", "old", "kept", "new"} {
		if _, err := store.Thread(t.Context(), id); errors.Is(err, ErrNotFound) != (id == "old") {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add(`{"threadId":"a","after":1,"event":{"id":"1","type":"user:text","data":{"text":"[\"{"}}}`)
	f.Add(`{"type":"ui:action","data":{"a":[[1]]}}`)
	f.Add(`{"threadId":"a","messages":[{"role":"user","content":[{"type":"text","text":"x"}]}],"resume":[],"forwardedProps":{}}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, path := range []string{"/api/chat", "/api/agui"} {
			request := httptest.NewRequest("POST", path, strings.NewReader(body))
			request.Header.Set("Content-Type", "application/json")
			response := httptest.NewRecorder()
			New(rind.New()).ServeHTTP(response, request)
			if response.Code >= 500 || response.Code == 200 && !strings.Contains(response.Body.String(), `"status":"completed"`) {
				t.Errorf("%s: %d %s", path, response.Code, response.Body)
			}
		}
	})
}
