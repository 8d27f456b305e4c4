package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/anthropic"
	"github.com/rind/rind/llm/gemini"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/llm/openai"
)

const key = "sk-test-0123456789"

type closeIdle struct{ *testing.M }

func (m closeIdle) Run() int {
	defer http.DefaultClient.CloseIdleConnections()
	return m.M.Run()
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(closeIdle{m}) }

type adapter struct {
	name, provider, model string
	build                 func(llm.Config) llm.Model
	list                  func(context.Context, llm.Config) ([]string, error)
}

var (
	chat       = adapter{"chat", "openai", "gpt-5.2", openai.NewChat, openai.Models}
	openRouter = adapter{"openrouter", "openrouter", "anthropic/claude-opus-5", openai.NewChat, openai.Models}
	local      = adapter{"local", "llamacpp", "qwen3", openai.NewChat, openai.Models}
	responses  = adapter{"responses", "openai", "gpt-5.6-sol", openai.NewResponses, openai.Models}
	claude     = adapter{"anthropic", "anthropic", "claude-opus-5", anthropic.New, anthropic.Models}
	google     = adapter{"gemini", "gemini", "gemini-3.7-flash", gemini.New, gemini.Models}
	adapters   = []adapter{chat, openRouter, local, responses, claude, google}
)

func (a adapter) with(model string) adapter {
	a.model = model
	return a
}

func each(t *testing.T, test func(*testing.T, adapter)) {
	for _, a := range adapters {
		t.Run(a.name, func(t *testing.T) { test(t, a) })
	}
}

func serve(t testing.TB, script llmtest.Script) *llmtest.Server {
	t.Helper()
	script.Key = key
	server, err := llmtest.Start(script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

func (a adapter) config(url string) llm.Config {
	return llm.Config{Provider: a.provider, Model: a.model, APIKey: key, BaseURL: url}
}

// A talk is a conversation with one model on one server.
type talk struct {
	*llmtest.Server
	t      *testing.T
	model  llm.Model
	req    llm.Request
	deltas []llm.Delta
}

func tools() []llm.Tool {
	return []llm.Tool{
		{Name: "read", Description: "Read <a> file",
			Schema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}},"additionalProperties":false}`)},
		{Name: "list", Description: "List files", Schema: json.RawMessage(`{"type":"object","properties":{}}`)},
	}
}

func (a adapter) talk(t *testing.T, steps ...llmtest.Step) *talk {
	c := &talk{Server: serve(t, llmtest.Script{Steps: steps}), t: t}
	c.req = llm.Request{System: "Be brief.", Tools: tools(), Messages: []llm.Message{user("hello")}}
	c.model = a.build(a.config(c.URL))
	return c
}

// use goes on with another model, or the same one after a restart.
func (c *talk) use(a adapter, change func(*llm.Config)) *talk {
	config := a.config(c.URL)
	if change != nil {
		change(&config)
	}
	c.model = a.build(config)
	return c
}

func effort(level string) func(*llm.Config) { return func(c *llm.Config) { c.Effort = level } }

func user(text string, images ...llm.Image) llm.Message {
	return llm.Message{Role: llm.RoleUser, Content: text, Images: images}
}

func (c *talk) add(messages ...llm.Message) { c.req.Messages = append(c.req.Messages, messages...) }

// reset drops all reasoning, as an agent does when it changes the prefix.
func (c *talk) reset() {
	for i := range c.req.Messages {
		c.req.Messages[i].Replay = nil
	}
}

func (c *talk) try() (llm.Reply, error) {
	c.deltas = nil
	c.req.Messages = llm.Repair(c.req.Messages)
	return c.model.Generate(c.t.Context(), c.req, func(d llm.Delta) { c.deltas = append(c.deltas, d) })
}

// step gets a reply and adds it to the history, with a result for each call.
func (c *talk) step() llm.Reply {
	c.t.Helper()
	reply, err := c.try()
	if err != nil {
		c.t.Fatal(err)
	}
	c.add(reply.Message)
	for _, call := range reply.Message.ToolCalls {
		c.add(llm.Message{Role: llm.RoleTool, ToolCallID: call.ID, Content: "result of " + call.Name})
	}
	return reply
}

func (c *talk) fails(kind llm.ErrorKind) fault {
	c.t.Helper()
	reply, err := c.try()
	if !reflect.DeepEqual(reply, llm.Reply{}) {
		c.t.Errorf("a reply came with error %v: %+v", err, reply)
	}
	return wantKind(c.t, err, kind)
}

func (c *talk) last() llmtest.Request {
	requests := c.Requests()
	return requests[len(requests)-1]
}

// sent checks the last body for each fragment, or for its absence if it starts with "!".
func (c *talk) sent(fragments ...string) {
	c.t.Helper()
	holds(c.t, string(c.last().Body), fragments...)
}

// clean checks that nothing was refused and that the script was used up.
func (c *talk) clean() {
	c.t.Helper()
	if err := c.Err(); err != nil {
		c.t.Error(err)
	}
}

func (c *talk) shown() (all llm.Delta) {
	for _, d := range c.deltas {
		all.Text, all.Reasoning, all.Arguments = all.Text+d.Text, all.Reasoning+d.Reasoning, all.Arguments+d.Arguments
	}
	return all
}

func holds(t testing.TB, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if part, absent := strings.CutPrefix(fragment, "!"); strings.Contains(text, part) == absent {
			t.Errorf("want %s in %.3000s", fragment, text)
		}
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %.2000v\nwant %.2000v", got, want)
	}
}

// A fault is an expected error's fields and its whole text.
type fault struct {
	llm.Error
	text string
}

func wantKind(t testing.TB, err error, kind llm.ErrorKind) fault {
	t.Helper()
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Kind != kind {
		t.Fatalf("got %q (%v), want %q", llm.KindOf(err), err, kind)
	}
	return fault{*failure, failure.Error()}
}

// calls writes a message's calls as name{arguments}.
func calls(m llm.Message) string {
	var out []string
	for _, call := range m.ToolCalls {
		out = append(out, call.Name+string(call.Arguments))
	}
	return strings.Join(out, " ")
}

func picture(seed string) llm.Image {
	return llm.Image{MIME: "image/png", Data: llmtest.PNG(8, 8, seed)}
}

// sse returns a step that sends each event as a data line.
func sse(events ...string) llmtest.Step {
	return llmtest.Step{Body: "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
}

func reject(status int, message string) llmtest.Step {
	quoted, _ := json.Marshal(message)
	return llmtest.Step{Status: status, Body: `{"error":{"message":` + string(quoted) + `}}`}
}

// thinkAndCall reasons, speaks and makes two calls at once.
func thinkAndCall() llmtest.Step {
	return llmtest.Step{Reasoning: "I should <look> first", Text: "Let me look 看看.", Calls: []llmtest.Call{
		{Name: "read", Arguments: json.RawMessage(`{"path": "a<b>&.go", "n": 12345678901234567890}`)}, {Name: "list"},
	}}
}

var ok = llmtest.Say("ok")
