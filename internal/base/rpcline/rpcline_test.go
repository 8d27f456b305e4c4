package rpcline_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/rind/rind/internal/base/rpcline"
)

const good = `{"jsonrpc":"2.0","method":"good"}` + "\n"

// screen returns what an SDK reads of the input, and what the peer is told.
func screen(t *testing.T, input string, skipNoise bool) (passed, told string) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		conn := rpcline.New(strings.NewReader(input), &out)
		conn.SkipNoise = skipNoise
		read, err := io.ReadAll(conn)
		if err != nil {
			t.Fatal(err)
		}
		passed, told = string(read), out.String()
	})
	return passed, told
}

func idAndCode(line string) string {
	var m struct {
		ID    json.RawMessage
		Error struct{ Code int }
	}
	if err := json.Unmarshal([]byte(line), &m); err != nil {
		return line
	}
	return fmt.Sprintf("%s %d", m.ID, m.Error.Code)
}

func TestMalformedLinesGetAnErrorAndTheNextIsRead(t *testing.T) {
	for name, c := range map[string]struct{ line, want string }{
		"not JSON":       {`hello`, "null -32700"},
		"cut off":        {`{"jsonrpc":"2.0","id":1,"meth`, "null -32700"},
		"two on a line":  {`{"jsonrpc":"2.0","method":"a"}{}`, "null -32700"},
		"too deep":       {strings.Repeat("[", 100_000), "null -32700"},
		"batch":          {`[{"jsonrpc":"2.0","id":1,"method":"a"}]`, "null -32600"},
		"null":           {`null`, "null -32600"},
		"no version":     {`{"id":7,"method":"a"}`, "7 -32600"},
		"no method":      {`{"jsonrpc":"2.0","id":"x"}`, `"x" -32600`},
		"numeric method": {`{"jsonrpc":"2.0","id":7,"method":5}`, "7 -32600"},
		"object id":      {`{"jsonrpc":"2.0","id":{},"method":"a"}`, "null -32600"},
		"fractional id":  {`{"jsonrpc":"2.0","id":1.5,"method":"a"}`, "null -32600"},
		"too long":       {`{"jsonrpc":"2.0","id":7,"method":"a","params":"` + strings.Repeat("x", 2*rpcline.MaxLine) + `"}`, "7 -32600"},
	} {
		t.Run(name, func(t *testing.T) {
			if passed, told := screen(t, c.line+"\n"+good, false); passed != good || idAndCode(told) != c.want {
				t.Errorf("passed %.200q and told %.200q; want %s", passed, told, c.want)
			}
		})
	}
}

func TestLinesAsShellsSendThem(t *testing.T) {
	line := strings.TrimSpace(good)
	if passed, told := screen(t, "\uFEFF"+line+"\r\n\r\n \n"+line, false); passed != good+good || told != "" {
		t.Errorf("passed %q and told %q", passed, told)
	}
}

func TestABrokenAnswerFailsItsRequest(t *testing.T) {
	for _, line := range []string{
		`{"jsonrpc":"2.0","id":3,"error":"no"}`,
		`{"jsonrpc":"2.0","id":3,"result":"` + strings.Repeat("x", 2*rpcline.MaxLine) + `"}`,
		`{"result":"` + strings.Repeat("x", 2*rpcline.MaxLine) + `","jsonrpc":"2.0","id":3}`,
	} {
		if passed, told := screen(t, line+"\n", false); idAndCode(passed) != "3 -32600" || told != "" {
			t.Errorf("%.40s: passed %.200q and told %.200q", line, passed, told)
		}
	}
}

func TestErrorsDoNotEcho(t *testing.T) {
	_, told := screen(t, "noise\n", false)
	if passed, again := screen(t, told, false); passed+again != "" {
		t.Errorf("an error about an unreadable line led to %q", passed+again)
	}
	if _, told := screen(t, "noise\n"+`{"id":7,"method":"a"}`, true); idAndCode(told) != "7 -32600" {
		t.Errorf("told %q", told)
	}
}

func TestTheEndOfInputWaitsForAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := rpcline.New(strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"a"}`), io.Discard)
		time.AfterFunc(time.Second, func() { fmt.Fprintln(conn, `{"jsonrpc":"2.0","id":1,"result":{}}`) })
		start := time.Now()
		if _, err := io.ReadAll(conn); err != nil || time.Since(start).Round(100*time.Millisecond) != time.Second {
			t.Errorf("ended after %s with %v", time.Since(start), err)
		}
	})
}

func FuzzOnlyWellFormedMessagesPass(f *testing.F) {
	for _, seed := range []string{good, `{"JSONRPC":"2.0","ID":1,"method":"a"}`, `{"jsonrpc":"2.0","id":1,"result":null}`, `{"jsonrpc":"2.0","id":"a","error":{"code":1.5}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		passed, told := screen(t, input+"\n"+good, false)
		for line := range strings.Lines(passed) {
			if _, err := jsonrpc.DecodeMessage([]byte(line)); err != nil {
				t.Errorf("passed %q: %v", line, err)
			}
		}
		for line := range strings.Lines(told) {
			if !json.Valid([]byte(line)) {
				t.Errorf("told %q", line)
			}
		}
		if !strings.HasSuffix(passed, good) {
			t.Error("the next message was lost")
		}
	})
}
