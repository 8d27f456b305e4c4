package caption_test

import (
	"encoding/json"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/caption"
)

func TestArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"content":"long","path":"a.go"}`:                    "a.go",
		`{"path":"src","pattern":"a\nb"}`:                     "a b, src",
		`{"items":[1,2],"staged":true}`:                       "2 items, staged: true",
		`{"command":"echo 0123456789 0123456789 0123456789"}`: "echo 0123456789 0123456789 01…",
		`{"path":`: "",
	} {
		if got := caption.Arguments(rind.ToolCall{Arguments: json.RawMessage(arguments)}, 30); got != want {
			t.Errorf("%s: %q, want %q", arguments, got, want)
		}
	}
}

func TestAResultWithNoSummaryIsStillReadable(t *testing.T) {
	for content, want := range map[string]string{
		"":                           "done",
		"a\nb\nc\n":                  "a (+2 lines)",
		`{"ok":true,"hits":[{},{}]}`: "ok: true, 2 hits",
		`[{}]`:                       "1 item",
	} {
		if got := caption.Result(rind.ToolResult{Content: content}, 30); got != want {
			t.Errorf("%s: %q, want %q", content, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	for n, want := range map[int]string{999: "999", 1000: "1k", 12_340: "12.3k", 999_999: "1M"} {
		if got := caption.Tokens(n); got != want {
			t.Errorf("%d: %s", n, got)
		}
	}
}
