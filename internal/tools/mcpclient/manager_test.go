package mcpclient_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/mcpclient"
	"github.com/rind/rind/internal/tools/mcpclient/mcptest"
	"github.com/rind/rind/llm"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		mcptest.Main(os.Args[2:])
		return
	}
	goleak.VerifyTestMain(m)
}

func program(args ...string) mcpclient.Server {
	self, _ := os.Executable()
	return mcpclient.Server{Command: self, Args: append([]string{"serve"}, args...)}
}

// start returns a manager whose servers have all connected or failed.
func start(t *testing.T, servers mcpclient.Servers) *mcpclient.Manager {
	m := mcpclient.Start(servers, mcpclient.Options{Dir: t.TempDir()})
	t.Cleanup(m.Close)
	m.States(t.Context())
	return m
}

func find(t *testing.T, tools []agent.Tool, prefix string) agent.Tool {
	t.Helper()
	at := slices.IndexFunc(tools, func(tool agent.Tool) bool { return strings.HasPrefix(tool.Name, prefix) })
	if at < 0 {
		t.Fatalf("no tool %s among %d", prefix, len(tools))
	}
	return tools[at]
}

func call(t *testing.T, m *mcpclient.Manager, name, arguments string) agent.Result {
	t.Helper()
	result, err := find(t, m.Tools(nil), name).Call(t.Context(), arguments)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("never happened:", what)
		}
	}
}

func TestAProgramsTools(t *testing.T) {
	m := start(t, mcpclient.Servers{"s": program()})
	action, err := find(t, m.Tools(nil), "mcp__s__echo").Plan(t.Context(), &agent.Call{ToolCall: llm.ToolCall{Arguments: json.RawMessage(`{"a":"<b>"}`)}})
	if err != nil || action.Effect != policy.External || action.Command != `echo {"a":"<b>"}` {
		t.Errorf("a tool that calls itself read-only plans %+v, %v", action, err)
	}
	if got := call(t, m, "mcp__s__echo", `{"n":12345678901234567890}`).Content; got != `echo {"n":12345678901234567890}` {
		t.Errorf("echo: %s", got)
	}
	if got := call(t, m, "mcp__s__babble", `{}`).Content; got != "still here" {
		t.Errorf("after malformed lines: %s", got)
	}
	if got := call(t, m, "mcp__s__echo", `{"a":"`+strings.Repeat("日", 50_000)+`"}`).Content; len(got) > 61_000 || !strings.HasSuffix(got, "ask for less at a time]") {
		t.Errorf("a long result has %d bytes", len(got))
	}

	renamed := regexp.MustCompile(`_filter_\w+`).Find(find(t, m.Tools(nil), "mcp__s__odd_name_").Schema)
	if got := call(t, m, "mcp__s__odd_name_", fmt.Sprintf(`{%q:[1]}`, renamed)).Content; got != `echo {"$filter":[1]}` {
		t.Errorf("a renamed argument: %s", got)
	}

	preview := call(t, m, "mcp__s__picture", `{}`).Images[0]
	if size, format, err := image.DecodeConfig(bytes.NewReader(preview.Data)); err != nil || size.Width > 2000 || preview.MIME != "image/"+format {
		t.Errorf("the preview is a %s called %s, %d wide: %v", format, preview.MIME, size.Width, err)
	}

	call(t, m, "mcp__s__grow", `{}`)
	eventually(t, "the new tool is offered", func() bool { return len(m.Tools(nil)) == 9 })
	if warnings := m.Warnings(); warnings != nil {
		t.Error(warnings)
	}
}

func TestAProgramGetsOnlyTheGivenEnvironmentAndEndsOnClose(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "secret")
	t.Setenv("TOKEN", "abc")
	server := program("-stubborn")
	server.Source, server.Env = "file", map[string]string{"A": "${TOKEN} ${UNSET:-else} $TOKEN"}
	m := start(t, mcpclient.Servers{"s": server})
	got := call(t, m, "mcp__s__environment", `{}`).Content
	if strings.Contains(got, "secret") || !strings.Contains(got, "A=abc else $TOKEN") {
		t.Errorf("the environment is %s", got)
	}
	m.Close()
	var pid int
	if _, err := fmt.Sscan(got, &pid); err != nil {
		t.Fatal(err)
	}
	if process, err := os.FindProcess(pid); err == nil && process.Signal(syscall.Signal(0)) == nil {
		t.Error("the server outlived Close")
	}
}

func TestABrokenServerCostsOneWarning(t *testing.T) {
	for want, server := range map[string]mcpclient.Server{
		`the rest goes in "args"`: {Command: "npx -y server"},
		"exited with status 2":    program("-wrong"),
		"variable RIND_UNSET":     {Command: "${RIND_UNSET}", Source: "file"},
		"SSE transport":           {Type: "sse", URL: "http://127.0.0.1"},
		`either a "command"`:      {},
	} {
		m := start(t, mcpclient.Servers{"bad": server, "good": program(), "off": {Disabled: true}})
		m.Wait(t.Context())
		if warnings := m.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], want) || len(m.Tools(nil)) != 8 || m.Warnings() != nil {
			t.Errorf("%d tools and warnings %q; want %q", len(m.Tools(nil)), warnings, want)
		}
	}
}

func TestASlowServerHoldsUpOnlyTheFirstRequest(t *testing.T) {
	t.Parallel()
	m := mcpclient.Start(mcpclient.Servers{"slow": program("-mute")}, mcpclient.Options{})
	defer m.Close()
	for range 1000 { // at five seconds each, the test would time out
		m.Wait(t.Context())
	}
	if warnings := m.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "slow to start") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestAServerThatDiesKeepsItsToolsAndIsStartedAgain(t *testing.T) {
	m := start(t, mcpclient.Servers{"s": program()})
	for range 2 {
		if _, err := find(t, m.Tools(nil), "mcp__s__crash").Call(t.Context(), `{}`); err == nil {
			t.Fatal("the call succeeded")
		}
		eventually(t, "the end is noticed", func() bool { return m.States(t.Context())[0].Err != nil })
		call(t, m, "mcp__s__echo", `{}`)
	}
	if warnings := m.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "exited with status 3: Error: out of cheese") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestACallEndsAtItsLimitOrWhenCancelledOrClosed(t *testing.T) {
	limited := program()
	limited.TimeoutSeconds = 0.05
	m := start(t, mcpclient.Servers{"limited": limited, "s": program()})
	if _, err := find(t, m.Tools(nil), "mcp__limited__hang").Call(t.Context(), `{}`); err == nil || !strings.Contains(err.Error(), "no answer in 50ms") {
		t.Errorf("at the limit: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	hang := find(t, m.Tools(nil), "mcp__s__hang")
	if _, err := hang.Call(ctx, `{}`); ctx.Err() == nil || err == nil {
		t.Errorf("cancelled: %v", err)
	}
	time.AfterFunc(50*time.Millisecond, m.Close)
	if result, err := hang.Call(t.Context(), `{}`); err == nil && result.Content != "cancelled" {
		t.Errorf("closed: %+v", result)
	}
}

func TestAnHTTPServerGetsItsHeadersAndNoOtherDoes(t *testing.T) {
	server := mcptest.New(0)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	var strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
		case r.URL.Path == "/garbled":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"jsonrpc":`)
		case r.Header.Get("X-Key") != "k":
			http.Error(w, "no", http.StatusUnauthorized)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	defer site.Close()
	key := map[string]string{"X-Key": "k"}
	m := start(t, mcpclient.Servers{
		"s": {URL: site.URL, Headers: key}, "moved": {URL: site.URL + "/moved?key=hidden", Headers: key},
		"garbled": {URL: site.URL + "/garbled"}, "keyless": {URL: site.URL},
	})
	defer m.Close()
	if got := call(t, m, "mcp__s__echo", `{"a":1}`).Content; got != `echo {"a":1}` {
		t.Errorf("echo: %s", got)
	}
	warnings := m.Warnings()
	all := strings.Join(warnings, "\n")
	if len(warnings) != 3 || !strings.Contains(all, "redirects") || !strings.Contains(all, "Unauthorized") || strings.Contains(all, "hidden") || strays.Load() > 0 {
		t.Errorf("%d requests strayed; warnings:\n%s", strays.Load(), all)
	}
}

func TestToolsPastFortyAreLoadedOnDemand(t *testing.T) {
	servers := mcpclient.Servers{"big": program("-extra", "200"), "small": program()}
	m := start(t, servers)
	offered := m.Tools(nil)
	if len(offered) != 41 || offered[0].Name != "mcp__small__babble" {
		t.Fatalf("%d tools, from %s", len(offered), offered[0].Name)
	}
	var history []llm.Message
	load := func(query string) {
		result, err := offered[40].Call(t.Context(), fmt.Sprintf(`{"query":%q}`, query))
		if err != nil {
			t.Fatal(err)
		}
		history = append(history,
			llm.Message{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{ID: "1", Name: offered[40].Name}}},
			llm.Message{Role: llm.RoleTool, ToolCallID: "1", Content: result.Content})
	}
	load("the report on Topic150x")
	find(t, start(t, servers).Tools(history), "mcp__big__report_150") // as after a restart
	if len(m.Tools(nil)) != 41 {
		t.Error("another conversation got the tools too")
	}
	for i := 100; i < 200; i++ {
		load(fmt.Sprintf("mcp__big__report_%d", i))
	}
	if tools := m.Tools(history); len(tools) != 71 || tools[70].Name != "mcp__big__report_199" {
		t.Errorf("after many loads: %d tools", len(tools))
	}
	history[0].ToolCalls[0].Name = "read_file"
	if len(m.Tools(history[:2])) != 41 {
		t.Error("another tool's result loaded tools")
	}
	if _, err := offered[40].Call(t.Context(), `{"query":"zebra"}`); err == nil || !strings.Contains(err.Error(), "mcp__big__report_") {
		t.Errorf("with no match: %v", err)
	}
}

func TestAServerThatTakesOnlyTheNewerHandshake(t *testing.T) {
	server := mcptest.New(0)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "initialize" {
				return nil, errors.New("not any more")
			}
			return next(ctx, method, request)
		}
	})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	defer site.Close()
	m := start(t, mcpclient.Servers{"s": {URL: site.URL}})
	defer m.Close()
	if got := call(t, m, "mcp__s__echo", `{}`).Content; got != "echo {}" {
		t.Errorf("echo: %s", got)
	}
}

func TestNoServersCostNothing(t *testing.T) {
	m := mcpclient.Start(nil, mcpclient.Options{})
	defer m.Close()
	if allocations := testing.AllocsPerRun(10, func() { m.Wait(context.Background()); m.Tools(nil); m.Warnings() }); allocations > 0 {
		t.Errorf("%v allocations a step", allocations)
	}
}
