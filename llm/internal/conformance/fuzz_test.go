package conformance

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rind/rind/llm"
)

func FuzzChatStream(f *testing.F) {
	fuzzStream(f, local,
		deltas(`"content":"<thi"`, `"content":"nk>a</think>b"`, `"content":[{"text":"c"}]`).Body,
		deltas(`"tool_calls":[{"function":{"name":"a","arguments":{"b":1}},"extra_content":{}}]`).Body,
		deltas(`"reasoning_details":[{"type":"reasoning.text","text":"a","signature":"s"},{"type":"reasoning.encrypted"}]`,
			`"content":"a"`).Body)
}

func FuzzResponsesStream(f *testing.F) {
	fuzzStream(f, responses, sse(`{"type":"response.completed","response":{"output":[{"type":"reasoning","encrypted_content":"x"},`+
		`{"type":"function_call","name":"a"}],"usage":{"input_tokens":1,"output_tokens":1,"cost":1}}}`).Body)
}

func FuzzAnthropicStream(f *testing.F) {
	fuzzStream(f, claude,
		blocks("max_tokens", `{"type":"redacted_thinking","data":"x"}`, `{"type":"tool_use","name":"a","input":{"b":1}}`).Body)
}

func FuzzGeminiStream(f *testing.F) {
	fuzzStream(f, google, parts("STOP", `{"text":"a","thought":true,"thoughtSignature":"s"},{"functionCall":{"name":"a"}}`).Body)
}

// fuzzStream wants any stream to give a classed error, or a message that needs
// no repair and that is sent back in the same bytes after a trip to disk.
func fuzzStream(f *testing.F, a adapter, seeds ...string) {
	stream, _ := a.record(f, thinkAndCall())
	for _, seed := range append(seeds, string(stream), "error: {\"error\":{\"code\":429,\"metadata\":{\"raw\":\"[{}]\"}}}\n\n") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		var sent []byte
		model := a.build(inMemory(a.config(""), func(req *http.Request) io.Reader {
			sent, _ = io.ReadAll(req.Body)
			return strings.NewReader(stream)
		}))
		history := []llm.Message{user("hi")}
		reply, err := model.Generate(t.Context(), llm.Request{Messages: history}, nil)
		if err != nil {
			printable(t, err)
			return
		}
		sound(t, reply.Usage)
		history = append(history, reply.Message)
		for i, call := range reply.Message.ToolCalls {
			same(t, llm.Repair(history)[1].ToolCalls[i].ID, call.ID)
			same(t, llm.Repair(history)[1].ToolCalls[i].Arguments, call.Arguments)
		}
		var bodies [2]string
		for i, history := range [][]llm.Message{history, stored(t, history)} {
			if _, err := model.Generate(t.Context(), llm.Request{Messages: llm.Repair(history)}, nil); err != nil {
				t.Fatal(err)
			}
			bodies[i] = string(sent)
		}
		same(t, bodies[1], bodies[0])
		if !utf8.Valid(sent) || !json.Valid(sent) {
			t.Errorf("the next request is not JSON: %q", sent)
		}
	})
}

func printable(t *testing.T, err error) {
	if llm.KindOf(err) == "" || strings.ContainsAny(err.Error(), "\n\x1b") || !utf8.ValidString(err.Error()) {
		t.Fatalf("unclassed or unprintable: %q", err)
	}
}

// sound wants no count that could lower what has been spent.
func sound(t *testing.T, u llm.Usage) {
	if min(u.Input, u.CacheRead, u.CacheWrite, u.Output, u.Prompt()) < 0 || u.Cost != nil && *u.Cost < 0 {
		t.Errorf("usage %+v", u)
	}
}

// FuzzThinkTags wants the same reasoning and text wherever a stream is cut.
func FuzzThinkTags(f *testing.F) {
	f.Add(" <think>a < b</think>\n\nc</think>", uint8(3))
	f.Add("a</think>\nb", uint8(1))
	f.Add(strings.Repeat(" ", 70)+"<think>a</think>b", uint8(1))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		read := func(size int) (shown llm.Delta, content string) {
			var pieces []string
			for runes := []rune(text); len(runes) > 0; runes = runes[min(size, len(runes)):] {
				piece, _ := json.Marshal(string(runes[:min(size, len(runes))]))
				pieces = append(pieces, `"content":`+string(piece))
			}
			model := local.build(inMemory(local.config(""),
				func(*http.Request) io.Reader { return strings.NewReader(deltas(pieces...).Body) }))
			reply, err := model.Generate(t.Context(), llm.Request{Messages: []llm.Message{user("hi")}}, func(d llm.Delta) {
				shown.Text, shown.Reasoning = shown.Text+d.Text, shown.Reasoning+d.Reasoning
			})
			same(t, err, nil)
			return shown, reply.Message.Content
		}
		wantShown, want := read(len(text))
		shown, got := read(int(size) + 1)
		same(t, shown, wantShown)
		same(t, got, want)
	})
}

// FuzzImageReply wants any status and body to give a picture or a classed error.
func FuzzImageReply(f *testing.F) {
	f.Add(uint8(0), []byte(drawn()))
	f.Add(uint8(0), []byte(`{"choices":[{"message":{"content":"no","images":[{"image_url":{"url":"data:,`+
		`"}}]}}],"usage":{"input_tokens":1}}`))
	f.Add(uint8(229), []byte(`[{"error":{"message":"try again in 1s.","details":[{"retryDelay":"1s"}],"param":"a"}}]`))
	f.Fuzz(func(t *testing.T, status uint8, body []byte) {
		for _, p := range painters {
			config := p.config("")
			config.HTTPClient = &http.Client{Transport: transport(func(*http.Request) (*http.Response, error) {
				res := respond(bytes.NewReader(body))
				res.StatusCode += int(status)
				return res, nil
			})}
			reply, err := p.build(config).Draw(t.Context(), llm.ImageRequest{Prompt: "a melon"})
			if err != nil {
				printable(t, err)
				continue
			}
			sound(t, reply.Usage)
			same(t, http.DetectContentType(reply.Image.Data), reply.Image.MIME)
		}
	})
}
