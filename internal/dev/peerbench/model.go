package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"
)

// An answerer gets a request as soon as it has arrived, and returns the call to
// answer with, or no tool to end the conversation.
type answerer func(body []byte, arrived time.Time) (tool, arguments string)

// A model speaks just enough Chat Completions and Responses. Unlike llmtest it
// checks nothing, so as to take no time from the agent beside it.
type model struct {
	*httptest.Server
	answer atomic.Pointer[answerer]
	serial atomic.Int64
}

func startModel() *model {
	m := new(model)
	m.Server = httptest.NewServer(m)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	_, err := body.ReadFrom(r.Body)
	arrived, answer := time.Now(), m.answer.Load()
	if err != nil || r.Method != http.MethodPost || answer == nil {
		http.NotFound(w, r)
		return
	}
	var tool, arguments string
	if bytes.Contains(body.Bytes(), []byte(`"tools":[{`)) { // others ask for a title or the like
		tool, arguments = (*answer)(body.Bytes(), arrived)
	}
	reply := chatReply
	if strings.HasSuffix(r.URL.Path, "/responses") {
		reply = responsesReply
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, reply(m.serial.Add(1), tool, arguments)) // an agent that has gone fails its run
}

func chatReply(n int64, tool, arguments string) string {
	delta, reason := `"content":"Done."`, "stop"
	if tool != "" {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function",`+
			`"function":{"name":%q,"arguments":%q}}]`, n, tool, arguments)
		reason = "tool_calls"
	}
	chunk := `data: {"id":"c","object":"chat.completion.chunk","model":"` + modelName + `","choices":[{"index":0,`
	return chunk + `"delta":{"role":"assistant",` + delta + "}}]}\n\n" +
		chunk + `"delta":{},"finish_reason":"` + reason + `"}],"usage":{"prompt_tokens":100,"completion_tokens":5,"total_tokens":105}}` +
		"\n\ndata: [DONE]\n\n"
}

func responsesReply(n int64, tool, arguments string) string {
	item := `{"type":"message","id":"m","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	if tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","id":"fc_%d","call_id":"call_%[1]d","name":%q,"arguments":%q}`, n, tool, arguments)
	}
	event := func(kind, fields string) string {
		return fmt.Sprintf("event: response.%s\ndata: {\"type\":\"response.%[1]s\",%s}\n\n", kind, fields)
	}
	return event("created", `"response":{"id":"r"}`) + event("output_item.done", `"output_index":0,"item":`+item) +
		event("completed", `"response":{"id":"r","status":"completed","output":[`+item+`],"usage":{"input_tokens":100,`+
			`"output_tokens":5,"total_tokens":105}}`)
}
