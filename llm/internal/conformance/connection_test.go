package conformance

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func TestTheServersWaitIsPassedOnAndNothingIsRetriedHere(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		for want, header := range map[time.Duration]map[string]string{
			250 * time.Millisecond:  {"retry-after-ms": "250", "Retry-After": "9"},
			1500 * time.Millisecond: {"Retry-After": "1.5"},
			0:                       {"Retry-After": "soon"},
		} {
			c := a.talk(t, llmtest.Step{Fail: llm.Transient, Header: header})
			same(t, c.fails(llm.Transient).RetryAfter, want)
			same(t, len(c.Requests()), 1)
		}
		date := map[string]string{"Retry-After": time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}
		same(t, a.talk(t, llmtest.Step{Status: 429, Header: date}).fails(llm.Transient).RetryAfter.Round(10*time.Minute), time.Hour)
		a.talk(t, llmtest.Step{Status: 500, Header: map[string]string{"x-should-retry": "false"}}).fails(llm.Invalid)
		a.talk(t, llmtest.Step{Status: 400, Header: map[string]string{"x-should-retry": "true"}}).fails(llm.Transient)
	})
}

func TestNoSamplingForcedToolOrTrailingAssistantMessage(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, ok, ok)
		c.step()
		c.step()
		c.sent("!temperature", "!top_p", "!topP", "!tool_choice", "!toolConfig", "!effort")
		same(t, c.last().Last().Role, llm.RoleUser)
	})
}

func TestBaseURLs(t *testing.T) {
	for _, test := range []struct {
		adapter
		base, want string
	}{
		{chat, "", "https://api.openai.com/v1/chat/completions"},
		{responses, "https://api.openai.com", "https://api.openai.com/v1/responses"},
		{openRouter, "", "https://openrouter.ai/api/v1/chat/completions"},
		{openRouter, "https://openrouter.ai/", "https://openrouter.ai/api/v1/chat/completions"},
		{local, " http://localhost:11434 ", "http://localhost:11434/v1/chat/completions"},
		{local, "http://localhost:8080/v1/", "http://localhost:8080/v1/chat/completions"},
		{local, "http://box.test/v1/chat/completions", "http://box.test/v1/chat/completions"},
		{local, "https://g.test/v1beta/openai/", "https://g.test/v1beta/openai/chat/completions"},
		{claude, "", "https://api.anthropic.com/v1/messages"},
		{claude, "https://gate.test/claude/v1/", "https://gate.test/claude/v1/messages"},
		{google, "", "https://generativelanguage.googleapis.com/v1beta/models/gemini-3.7-flash:streamGenerateContent?alt=sse"},
		{google.with("models/m"), "https://g.test/v1beta", "https://g.test/v1beta/models/m:streamGenerateContent?alt=sse"},
	} {
		config, got := test.config(test.base), ""
		config.HTTPClient = &http.Client{Transport: transport(func(req *http.Request) (*http.Response, error) {
			got = req.URL.String()
			return nil, errors.New("not sent")
		})}
		_, _ = test.build(config).Generate(t.Context(), llm.Request{Messages: []llm.Message{user("hi")}}, nil)
		same(t, got, test.want)
	}
}

func TestTheEnvironmentIsIgnored(t *testing.T) {
	for _, name := range strings.Fields("OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID ANTHROPIC_API_KEY " +
		"ANTHROPIC_AUTH_TOKEN GEMINI_API_KEY GOOGLE_API_KEY") {
		t.Setenv(name, "from-the-environment")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: from-the-environment")
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t).use(a, func(c *llm.Config) { c.APIKey = "" })
		holds(t, c.fails(llm.BadKey).text, "no API key is set")
		holds(t, fmt.Sprint(c.last().Header), "!from-the-environment")
	})
}

func TestEachKindOfFailureInTheServicesOwnWords(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		for _, kind := range []llm.ErrorKind{
			llm.Transient, llm.OutOfCredit, llm.BadKey, llm.UnknownModel, llm.ContextFull, llm.Refused, llm.BadImage, llm.Invalid,
		} {
			c := a.talk(t, llmtest.Step{Fail: kind})
			holds(t, c.fails(kind).text, c.model.Name()+": ", "!{", "!\n")
		}
		holds(t, a.talk(t, llmtest.Step{Fail: llm.Refused, Text: "no weapons"}).fails(llm.Refused).Message, "no weapons")
		holds(t, a.talk(t, reject(401, "Wrong key "+key+"\x1b[2J")).fails(llm.BadKey).text, "!"+key, "!\x1b")
	})
}

func TestAWrongAddressFailsAtOnceButARestartIsRetried(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		down := false
		flaky := func(c *llm.Config) {
			c.HTTPClient = &http.Client{Transport: transport(func(req *http.Request) (*http.Response, error) {
				if down {
					return nil, &net.OpError{Op: "dial", Net: "tcp", Err: errors.New("connection refused")}
				}
				return http.DefaultTransport.RoundTrip(req)
			})}
		}
		redirect := llmtest.Step{Status: 307, Header: map[string]string{"Location": "/moved"}}
		c := a.talk(t, ok, llmtest.Step{Body: "<html>Welcome</html>"}, redirect).use(a, flaky)
		c.step()
		down = true
		c.fails(llm.Transient)
		holds(t, c.use(a, flaky).fails(llm.Invalid).text, "can't reach 127.0.0.1", "server is running")
		holds(t, c.use(a, nil).fails(llm.Invalid).text, "not a stream", "base URL")
		holds(t, c.fails(llm.Invalid).text, "redirects to /moved")
		holds(t, c.use(a, func(c *llm.Config) { c.BaseURL += "/nowhere" }).fails(llm.Invalid).text, "base URL")
		holds(t, c.use(a, func(c *llm.Config) { c.BaseURL = "localhost:1" }).fails(llm.Invalid).text, "base URL")
		c.use(a, func(c *llm.Config) { c.APIKey = "sk-a\nb" }).fails(llm.BadKey)
	})
}

func TestARequestCutOffWhileBeingWrittenIsSentOnceMore(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		cuts := 1
		c := a.talk(t, ok).use(a, func(c *llm.Config) {
			c.HTTPClient = &http.Client{Transport: transport(func(req *http.Request) (*http.Response, error) {
				if cuts == 0 {
					return http.DefaultTransport.RoundTrip(req)
				}
				cuts--
				_, _ = req.Body.Read(make([]byte, 10))
				return nil, &net.OpError{Op: "readfrom", Net: "tcp", Err: errors.New("broken pipe")}
			})}
		})
		c.step()
		cuts = 3
		c.fails(llm.Transient)
		same(t, cuts, 1)
	})
}
