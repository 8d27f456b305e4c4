package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// A wire is a running rind that speaks JSON-RPC on stdio. Any line of its
// stdout that is not such a message fails the test.
type wire struct {
	t      testing.TB
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	sent   int
	// hear gets each request and notification that comes before an awaited answer.
	hear func(rpcMessage)
}

type rpcMessage struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *struct {
		Code    int
		Message string
	} `json:"error"`
}

func (b *box) wire(args ...string) *wire {
	b.t.Helper()
	w := &wire{t: b.t, cmd: b.command(args...), hear: func(rpcMessage) {}}
	w.cmd.Stderr = &w.stderr
	out, err := w.cmd.StdoutPipe()
	if err == nil {
		w.in, err = w.cmd.StdinPipe()
	}
	if err == nil {
		err = w.cmd.Start()
	}
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(w.kill)
	w.out = bufio.NewReader(out)
	return w
}

func (w *wire) kill() {
	_ = w.cmd.Process.Kill() // it may have ended
	_ = w.cmd.Wait()
}

func (w *wire) send(line string) {
	w.t.Helper()
	if _, err := io.WriteString(w.in, line+"\n"); err != nil {
		w.t.Fatal(err)
	}
}

// next returns false at the end of the output.
func (w *wire) next() (rpcMessage, bool) {
	w.t.Helper()
	line, err := w.out.ReadBytes('\n')
	if err != nil && len(line) == 0 {
		return rpcMessage{}, false
	}
	m := decoded[rpcMessage](w.t, line)
	if m.Version != "2.0" {
		w.t.Fatalf("not the protocol: %s", line)
	}
	return m, true
}

// ask sends a request, and returns its id.
func (w *wire) ask(method, params string) string {
	w.t.Helper()
	w.sent++
	w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, w.sent, method, params))
	return fmt.Sprint(w.sent)
}

func (w *wire) until(wanted func(rpcMessage) bool) rpcMessage {
	w.t.Helper()
	for {
		m, ok := w.next()
		if !ok {
			w.t.Fatalf("rind ended early: %v\n%s", w.cmd.Wait(), &w.stderr)
		}
		if wanted(m) {
			return m
		}
		w.hear(m)
	}
}

func (w *wire) answer(id string) rpcMessage {
	w.t.Helper()
	return w.until(func(m rpcMessage) bool { return m.Method == "" && string(m.ID) == id })
}

// call returns the result of a request that must succeed.
func (w *wire) call(method, params string) json.RawMessage {
	w.t.Helper()
	m := w.answer(w.ask(method, params))
	if m.Error != nil {
		w.t.Fatalf("%s: %+v", method, *m.Error)
	}
	return m.Result
}

// refused checks that a request gets an error with the code and the words.
func (w *wire) refused(method, params string, code int, words string) {
	w.t.Helper()
	if m := w.answer(w.ask(method, params)); m.Error == nil || m.Error.Code != code || !strings.Contains(m.Error.Message, words) {
		w.t.Errorf("%s %s: got %s %+v, want error %d with %q", method, params, m.Result, m.Error, code, words)
	}
}

// hangUp closes rind's input, and returns the stderr of a clean exit.
func (w *wire) hangUp() string {
	w.t.Helper()
	w.in.Close()
	for m, ok := w.next(); ok; m, ok = w.next() {
		w.hear(m)
	}
	if err := w.cmd.Wait(); err != nil {
		w.t.Fatalf("%v\n%s", err, &w.stderr)
	}
	return w.stderr.String()
}

// garble sends malformed messages, each of which must get its error.
func (w *wire) garble() {
	w.t.Helper()
	for _, c := range []struct {
		line, id string
		code     int
	}{
		{`{"jsonrpc":"2.0","id":900,`, "null", -32700},
		{"\x00\xff not JSON", "null", -32700},
		{strings.Repeat("[", 100_000), "null", -32700},
		{`[]`, "null", -32600},
		{`42`, "null", -32600},
		{`{"id":901,"method":"ping"}`, "901", -32600},
		{`{"jsonrpc":"2.0","id":902,"method":7}`, "902", -32600},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null", -32600},
		{`{"jsonrpc":"2.0","id":"x","method":"no/such"}`, `"x"`, -32601},
		{`{"jsonrpc":"2.0","id":903,"method":"ping","params":"` + strings.Repeat("a", 10_000_000) + `"}`, "903", -32600},
	} {
		w.send(c.line)
		if m := w.answer(c.id); m.Error == nil || m.Error.Code != c.code {
			w.t.Errorf("%.60q: got %s %+v, want error %d", c.line, m.Result, m.Error, c.code)
		}
	}
	// These have no answer.
	w.send("")
	w.send(`{"jsonrpc":"2.0","method":"no/such"}`)
	w.send(`{"jsonrpc":"2.0","method":"session/cancel","params":7}`)
	w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled"}`)
	w.send(`{"jsonrpc":"2.0","id":999,"result":{}}`)
}

func decoded[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%s: %v", data, err)
	}
	return value
}

// inOrder checks that a text has the parts, one after another.
func inOrder(t testing.TB, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}
