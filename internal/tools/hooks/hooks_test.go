//go:build unix

package hooks_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/tools/hooks"
)

type outcome struct {
	dir      string
	refusal  string
	warnings []string
	results  int
}

const arguments = `{"command":"echo \"$(id)\" && ls > 'a b'"}`

// play runs one call of bash under the hooks.
func play(ctx context.Context, t *testing.T, config string) outcome {
	t.Helper()
	parsed, err := hooks.Parse(json.RawMessage(config))
	if err != nil {
		t.Fatal(err)
	}
	o := outcome{dir: t.TempDir()}
	app := rind.New().Intercept(parsed.Interceptor(o.dir, []string{"PATH=" + os.Getenv("PATH")}))
	app.On(rind.TypeUserText, func(run *rind.Run, _ rind.Event) error {
		err := run.Emit(rind.ToolCall{ID: "1", Name: "bash", Arguments: json.RawMessage(arguments)}.Event())
		if refusal, ok := errors.AsType[*rind.Refusal](err); ok {
			o.refusal = refusal.Reason
			return nil
		}
		return run.Emit(rind.ToolResult{ID: "1", Name: "bash", Content: "done"}.Event())
	})
	for e := range app.Run(ctx, rind.UserText{Content: "go"}.Event()) {
		switch data := e.Data.(type) {
		case rind.Notice:
			o.warnings = append(o.warnings, data.Message)
		case rind.ToolResult:
			o.results++
		}
	}
	return o
}

func (o outcome) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(o.dir, name))
	return string(data)
}

func TestHooksGetEachEventAsOneLineOfJSON(t *testing.T) {
	o := play(t.Context(), t, `{"tool:call":[{"command":"cat >> log"}],"Tool:Result":[{"command":"cat >> log"}],"run:finished":[{"command":"cat >> log"}]}`)
	var types []string
	for line := range strings.Lines(o.file("log")) {
		var e rind.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		types = append(types, e.Type)
	}
	if got := strings.Join(types, " "); got != "tool:call tool:result run:finished" || !strings.Contains(o.file("log"), arguments) {
		t.Errorf("the hooks got %s", o.file("log"))
	}
}

func TestACallIsRefusedUnlessItsHooksSucceed(t *testing.T) {
	for hook, want := range map[string]string{
		`{"command":"echo not today >&2; exit 2"}`:            "not today",
		`{"command":"no-such-program"}`:                       "exit status 127",
		`{"command":"sleep 120 | cat","timeout_seconds":0.1}`: "took over 100ms",
		`{"command":"seq 200000; false"}`:                     "200000",
		`{"command":"false","tools":["Run_Command"]}`:         "exit status 1",
		`{"command":"false","tools":["read_file","ba*"]}`:     "exit status 1",
		`{"command":"true"},{"command":"false"}`:              "`false`",
		`{"command":"false","tools":["write_file"]}`:          "",
		`{"command":"sleep 3 &"}`:                             "",
	} {
		o := play(t.Context(), t, `{"tool:call":[`+hook+`]}`)
		if !strings.Contains(o.refusal, want) || (want == "") != (o.results == 1) || len(o.refusal) > 5000 {
			t.Errorf("%s: %d results, refusal %.200q; want %q", hook, o.results, o.refusal, want)
		}
	}
}

func TestOtherHooksOnlyWarn(t *testing.T) {
	o := play(t.Context(), t, `{"tool:result":[{"command":"echo lint failed; false"}],"run:finished":[{"command":"false"}]}`)
	if o.results != 1 || len(o.warnings) != 2 || !strings.Contains(o.warnings[0], "tool:result hook: lint failed") {
		t.Errorf("got %+v", o)
	}
}

func TestACancelledRunStillRunsItsLastHook(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if log := play(ctx, t, `{"run:finished":[{"command":"cat > log"}]}`).file("log"); !strings.Contains(log, `"status":"cancelled"`) {
		t.Errorf("the hook got %q", log)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for config, want := range map[string]string{
		`{"PreToolUse":[{"command":"x"}]}`:                      `no hooks on "PreToolUse"`,
		`{"tool:call":"./check"}`:                               "unexpected string; write it like",
		`{"tool:call":[{"command":"x","matcher":"Bash"}]}`:      `unknown field "matcher"`,
		`{"tool:call":[{}]}`:                                    `hook 1 of tool:call: it needs a "command"`,
		`{"tool:call":[{"command":"x","tools":["a|b"]}]}`:       "list each apart",
		`{"tool:call":[{"command":"x","timeout_seconds":1e9}]}`: "between 0 and 600",
	} {
		if _, err := hooks.Parse(json.RawMessage(config)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", config, err, want)
		}
	}
}
