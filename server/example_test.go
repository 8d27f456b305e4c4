package server_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/server"
)

func Example() {
	app := rind.New().On(rind.TypeUserText, func(run *rind.Run, in rind.Event) error {
		return run.Emit(rind.AssistantText{Content: "Hello, " + in.Data.(rind.UserText).Content}.Event())
	})
	handler := server.RequireToken("secret", server.New(app)) // for http.ListenAndServe

	request := httptest.NewRequest("POST", "/api/chat", strings.NewReader(`{"type":"user:text","data":{"content":"Ada"}}`))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer secret")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)

	for line := range strings.Lines(response.Body.String()) {
		var event rind.Event
		if data, ok := strings.CutPrefix(line, "data: "); ok && event.UnmarshalJSON([]byte(data)) == nil {
			text, _ := json.Marshal(event.Data)
			fmt.Println(event.Type, string(text))
		}
	}
	// Output:
	// user:text {"content":"Ada"}
	// assistant:text {"content":"Hello, Ada"}
	// run:finished {"status":"completed","text":""}
}
