//go:build sdk

package sdktest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

const (
	key    = "stand-in-key"
	schema = `{"type":"object"}`
)

// A twin is a loopback server that an adapter and a vendor's SDK both call.
type twin struct {
	url      string
	requests chan string
}

// newTwin answers every request with the body, which is a stream unless it is a JSON object.
func newTwin(t *testing.T, answer func(*http.Request) string) twin {
	requests := make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, err := describe(r)
		if err != nil {
			t.Errorf("%s %s: %v", r.Method, r.URL, err)
		}
		requests <- text
		body := answer(r)
		w.Header().Set("Content-Type", "text/event-stream")
		if strings.HasPrefix(body, "{") {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return twin{server.URL, requests}
}

func always(body string) func(*http.Request) string {
	return func(*http.Request) string { return body }
}

func (w twin) config(provider, model string) llm.Config {
	return llm.Config{Provider: provider, Model: model, APIKey: key, BaseURL: w.url, Effort: "low"}
}

// agree compares the two requests that have come: the adapter's, then the SDK's.
func (w twin) agree(t *testing.T) {
	t.Helper()
	if len(w.requests) != 2 {
		t.Fatalf("%d requests came, want 2", len(w.requests))
	}
	ours, theirs := <-w.requests, <-w.requests
	if ours != theirs {
		t.Errorf("the adapter sent\n%s\n\nand the SDK\n%s", ours, theirs)
	}
}

// describe writes a request so that two differ only if their meaning does.
func describe(r *http.Request) (string, error) {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	var lines []string
	for name, values := range r.Header {
		if matters(name) {
			lines = append(lines, fmt.Sprintf("%s: %q", name, values))
		}
	}
	slices.Sort(lines)
	head := fmt.Sprintf("%s %s\n%s\n", r.Method, r.URL, strings.Join(lines, "\n"))
	body, err := io.ReadAll(r.Body)
	if err != nil || len(body) == 0 {
		return head, err
	}
	var content string
	if mediaType == "multipart/form-data" {
		content, err = describeForm(multipart.NewReader(bytes.NewReader(body), params["boundary"]))
	} else {
		content, err = sortKeys(body)
	}
	return head + mediaType + "\n" + content, err
}

// matters is false for the headers that describe the client or the encoding.
func matters(header string) bool {
	ignored := []string{"Accept", "Content-Length", "Content-Type", "User-Agent", "X-Goog-Api-Client"}
	return !slices.Contains(ignored, header) && !strings.HasPrefix(header, "X-Stainless-")
}

func sortKeys(body []byte) (string, error) {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return "", err
	}
	sorted, err := json.Marshal(value)
	return string(sorted), err
}

// describeForm lists the fields by name, then the files in the order they came.
func describeForm(form *multipart.Reader) (string, error) {
	var fields, files []string
	for {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) {
			slices.Sort(fields)
			return strings.Join(append(fields, files...), "\n"), nil
		}
		if err != nil {
			return "", err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return "", err
		}
		line := fmt.Sprintf("%s %q %s %q", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), data)
		if part.FileName() == "" {
			fields = append(fields, line)
		} else {
			files = append(files, line)
		}
	}
}

func picture(seed string) llm.Image {
	return llm.Image{MIME: "image/png", Data: llmtest.PNG(2, 2, seed)}
}

// conversation holds a system prompt, a picture, a tool, a call and its result.
func conversation() llm.Request {
	call := llm.ToolCall{ID: "c", Name: "look", Arguments: json.RawMessage(`{"at":"a"}`)}
	return llm.Request{
		System: "Be brief.", MaxTokens: 50, CacheKey: "thread",
		Tools: []llm.Tool{{Name: "look", Description: "Look.", Schema: json.RawMessage(schema)}},
		Messages: []llm.Message{
			{Role: llm.RoleUser, Content: "Hello", Images: []llm.Image{picture("a")}},
			{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{call}},
			{Role: llm.RoleTool, ToolCallID: "c", Content: "seen"},
		},
	}
}

// outcome names how a model's reply to a greeting ends.
func outcome(t *testing.T, model llm.Model) string {
	reply, err := model.Generate(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "Hi"}}}, nil)
	switch {
	case err != nil:
		return string(llm.KindOf(err))
	case reply.Truncated:
		return "truncated"
	case reply.BrokenCalls > 0:
		return "broken"
	}
	return "whole"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkIDs(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got the models %q, want %q", got, want)
	}
}
