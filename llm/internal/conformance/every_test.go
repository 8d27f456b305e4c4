package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func TestStreamsTextReasoningAndParallelCalls(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), ok)
		reply := c.step()
		same(t, c.model.Name(), a.provider+":"+a.model)
		same(t, reply.Message.Content, "Let me look 看看.")
		same(t, calls(reply.Message), `read{"path":"a<b>&.go","n":12345678901234567890} list{}`)
		same(t, c.shown().Text, reply.Message.Content)
		same(t, c.shown().Reasoning, "I should <look> first")
		holds(t, c.shown().Arguments, "a<b>&.go")
		if len(c.deltas) < 8 || !slices.ContainsFunc(c.deltas, func(d llm.Delta) bool { return d.Tool == "list" }) {
			t.Errorf("deltas: %q", c.deltas)
		}
		c.step()
		got := c.last()
		same(t, got.System, "Be brief.")
		same(t, got.Tools, tools())
		same(t, calls(got.Messages[1]), calls(reply.Message))
		same(t, got.Messages[2].Content+", "+got.Messages[3].Content, "result of read, result of list")
		c.clean()
	})
}

func TestEachCallHasItsResultAfterAnInterruption(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), ok)
		c.step()
		c.req.Messages[3] = user("stop")
		c.add(llm.Message{Role: llm.RoleTool, ToolCallID: "orphan", Content: "lost"})
		c.step()
		holds(t, c.last().Messages[3].Content, "interrupted")
		same(t, c.last().Last().Content, "stop")
		c.clean()
	})
}

func TestReasoningGoesBackToItsProducerOnly(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), llmtest.Use("list", "{}"), ok)
		c.step()
		c.step()
		if c.last().Messages[1].Replay == nil {
			t.Error("the reasoning was not replayed")
		}
		c.use(a.with(a.model+"-b"), nil).step()
		same(t, c.last().Messages[1].Replay, nil)
		c.clean()
	})
}

func TestAToolLoopGoesOnAfterItsReasoningIsDropped(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), thinkAndCall(), thinkAndCall(), ok).use(a, effort("medium"))
		c.step()
		c.step()
		c.reset()
		c.req.Tools, c.req.Messages[0] = tools()[:1], user("a summary")
		c.step()
		c.step()
		same(t, c.last().Messages[7].Replay != nil, true)
		c.clean()
	})
}

func TestAHistoryWhoseCallsWereRenamedIsAccepted(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), thinkAndCall(), ok)
		c.step()
		odd := "functions.read:" + strings.Repeat("0", 60)
		c.req.Messages[1].ToolCalls[0].ID, c.req.Messages[2].ToolCallID = odd, odd
		c.step()
		c.step()
		same(t, c.last().Messages[2].Content, "result of read")
		c.clean()
	})
}

func TestAnEffortThatTheModelRefusesIsDroppedWithAWarning(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t)
		c.Add(llmtest.Step{Times: -1, Func: func(r llmtest.Request) llmtest.Step {
			if bytes.Contains(r.Body, []byte("thinkingLevel")) || bytes.Contains(r.Body, []byte("thinkingBudget")) {
				return reject(400, "This model takes no thinking level or budget.")
			} else if bytes.Contains(r.Body, []byte("xhigh")) {
				return reject(400, "Unsupported value: effort does not support 'xhigh' with this model.")
			}
			return ok
		}})
		holds(t, c.use(a, effort("xhigh")).step().Warning, `effort "xhigh"`)
		before := len(c.Requests())
		same(t, c.step().Warning, "")
		same(t, len(c.Requests()), before+1)
	})
}

func TestReplayThatNoLongerFitsItsMessageIsLeftOut(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), ok)
		c.step()
		c.req.Messages[1].Content = "[redacted]"
		c.step()
		same(t, c.last().Messages[1].Content, "[redacted]")
		c.clean()
	})
}

func TestAStreamThatBreaksOffGivesNothingAndIsRetried(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		broken := thinkAndCall()
		broken.Break = true
		c := a.talk(t, broken, llmtest.Step{Reasoning: "half a thought", Break: true}, llmtest.Step{Body: ": nothing\n\n"}, sse(`{"cut`))
		for range 4 {
			c.fails(llm.Transient)
		}
		c.clean()
	})
}

func TestACallCutByTheTokenLimitIsLeftOut(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		step := thinkAndCall()
		slices.Reverse(step.Calls)
		step.Truncated = true
		c := a.talk(t, step, llmtest.Step{Text: "and so", Truncated: true})
		reply := c.step()
		same(t, calls(reply.Message), "list{}")
		same(t, reply.BrokenCalls, 1)
		same(t, c.step().Truncated, true)
		c.clean()
	})
}

func TestErrorsInsideAStream(t *testing.T) {
	const overloaded = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`
	each(t, func(t *testing.T, a adapter) {
		for _, body := range []string{
			"data: " + overloaded + "\n\n", "event: error\ndata: " + overloaded + "\n\n", "error: " + overloaded + "\n\n",
			"data: " + overloaded, overloaded, ": hello\n\n{\n \"error\": {\n  \"message\": \"Overloaded\"\n }\n}\n",
		} {
			same(t, a.talk(t, llmtest.Step{Body: body}).fails(llm.Transient).Message, "Overloaded")
		}
		a.talk(t, sse(`{"error":{"code":"context_length_exceeded","message":"too long"}}`)).fails(llm.ContextFull)
	})
}

// rewrite passes the server's replies through change, and then on a few bytes at a time.
func rewrite(change func([]byte) []byte) func(*llm.Config) {
	return func(c *llm.Config) {
		c.HTTPClient = &http.Client{Transport: transport(func(req *http.Request) (*http.Response, error) {
			res, err := http.DefaultTransport.RoundTrip(req)
			if err != nil {
				return nil, err
			}
			defer res.Body.Close()
			var body bytes.Buffer
			_, err = body.ReadFrom(res.Body)
			return respond(&trickle{change(body.Bytes())}), err
		})}
	}
}

func TestCommentsCRLFSplitReadsUnknownEventsAndLongLines(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), llmtest.Say(long))
		c.use(a, rewrite(func(body []byte) []byte {
			body = bytes.ReplaceAll(body, []byte("\n\n"),
				[]byte("\n\n: keep-alive\n\nid: 7\nevent: novelty\ndata:{\"type\":\"novelty\",\"delta\":7}\n\n"))
			return append([]byte("\uFEFF"), bytes.ReplaceAll(body, []byte("\n"), []byte("\r\n"))...)
		}))
		same(t, c.step().Message.Content, "Let me look 看看.")
		same(t, c.use(a, nil).step().Message.Content == long, true)
	})
}

func TestOddOrRepeatedIDsAreReplacedAndReasoningSurvives(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		step := llmtest.Step{Reasoning: "hm", Calls: []llmtest.Call{{ID: "call_0", Name: "list"}}}
		odd := llmtest.Step{Reasoning: "hm", Calls: []llmtest.Call{{ID: "call_" + strings.Repeat("x", 50), Name: "list"}}}
		c := a.talk(t, step, odd, ok)
		if a.name != google.name { // Gemini gets its own ids back, and doesn't repeat them.
			c = a.talk(t, step, odd, step, llmtest.Step{Reasoning: "hm", Calls: []llmtest.Call{{ID: "functions.list:0", Name: "list"}}}, ok)
		}
		for len(c.step().Message.ToolCalls) > 0 {
			same(t, llm.Repair(c.req.Messages), c.req.Messages)
		}
		c.clean()
	})
}

func TestUsageIsCountedTheSameWay(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t,
			llmtest.Step{Text: "ok", Usage: &llmtest.Usage{Input: 1000, CacheRead: 9000, Output: 50, Reasoning: 30}},
			llmtest.Step{Text: "ok", Usage: &llmtest.Usage{Input: 10, CacheWrite: 90, Output: 5, Cost: new(0.25)}})
		usage := c.step().Usage
		same(t, usage, llm.Usage{Input: 1000, CacheRead: 9000, Output: 50})
		same(t, *(&llm.Price{Input: 1000, CacheRead: 100, Output: 2000}).Cost(usage), 2.0)
		want := llm.Usage{Input: 10, CacheWrite: 90, Output: 5}
		switch a.name {
		case google.name:
			want.Input, want.CacheWrite = 100, 0
		case openRouter.name:
			want.Cost = new(0.25)
		}
		same(t, c.step().Usage, want)
	})
}

func TestImagesFromTheUserAndFromTools(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), ok)
		c.req.Messages = []llm.Message{user("", picture("a")), user("and this", picture("b"))}
		c.step()
		c.req.Messages[3].Images = []llm.Image{picture("c"), picture("d")}
		c.req.Messages[4].IsError, c.req.Messages[4].Images = true, []llm.Image{picture("dropped")}
		c.add(user("well?"))
		c.step()
		var got []llm.Image
		for _, m := range c.last().Messages {
			got = append(got, m.Images...)
		}
		same(t, got, []llm.Image{picture("a"), picture("b"), picture("c"), picture("d")})
		same(t, c.last().Last().Content, "well?")
		c.clean()
	})
}

func TestLimitsAreCheckedBeforeSending(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t)
		padded := func(size int) llm.Image {
			return llm.Image{MIME: "image/png", Data: append(picture("").Data, make([]byte, size)...), Source: "big.png"}
		}
		c.req.Messages = []llm.Message{user("many", slices.Repeat([]llm.Image{picture("")}, 3001)...)}
		c.fails(llm.ContextFull)
		c.req.Messages = []llm.Message{user("heavy", slices.Repeat([]llm.Image{padded(3e6)}, 13)...)}
		c.fails(llm.ContextFull)
		c.req.Messages = []llm.Message{user("huge", padded(21e6))}
		holds(t, c.fails(llm.BadImage).Message, "big.png")
		c.req.Messages = []llm.Message{user("misnamed", llm.Image{MIME: "image/jpeg", Data: picture("").Data})}
		c.fails(llm.BadImage)
		same(t, len(c.Requests()), 0)
	})
}

// stored sends a history through JSON, as a resume does.
func stored(t testing.TB, messages []llm.Message) (out []llm.Message) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(messages), json.Unmarshal(data.Bytes(), &out)); err != nil {
		t.Fatal(err)
	}
	return out
}

func TestEachRequestExtendsTheLastAcrossAResume(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), thinkAndCall(), llmtest.Step{Reasoning: "so", Text: "done"}, thinkAndCall(), ok)
		c.step()
		c.req.Messages[2].Images = []llm.Image{picture("a")}
		c.step()
		c.add(user("typed meanwhile"))
		c.step()
		c.req.Messages = stored(t, c.req.Messages)
		c.add(llm.Message{Role: llm.RoleUser, Context: "git: clean", Content: "more"})
		c.use(a, nil).step()
		c.step()
		requests := c.Requests()
		for i := 1; i < len(requests); i++ {
			if err := requests[i].Extends(requests[i-1]); err != nil {
				t.Errorf("request %d: %v", i, err)
			}
		}
		c.sent(`git: clean\n\nmore`)
		c.clean()
	})
}

func TestTheProviderCanChangeBetweenAnyTwoTurns(t *testing.T) {
	for _, from := range adapters {
		for _, to := range adapters {
			t.Run(from.name+" to "+to.name, func(t *testing.T) {
				c := from.talk(t, thinkAndCall(), thinkAndCall(), thinkAndCall(), ok)
				c.step()
				c.use(to, nil).step()
				c.use(from, nil).step()
				c.use(to, nil).step()
				same(t, len(c.last().Messages), 10)
				c.clean()
			})
		}
	}
}

func TestEveryServiceAcceptsAnyConversation(t *testing.T) {
	c := chat.talk(t)
	text := rapid.SampledFrom([]string{"", " \n", "plain words", "<b>\"日本\"\u2028</b>", "\xff\x00"})
	all := append(slices.Clone(adapters), local.with("deepseek"), olderGemini, olderClaude)
	rapid.Check(t, func(t *rapid.T) {
		c.Forget()
		c.req.Messages = []llm.Message{user("start")}
		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			step := llmtest.Step{Text: text.Draw(t, "text"), Reasoning: strings.ToValidUTF8(text.Draw(t, "reasoning"), "?"),
				Truncated: rapid.Bool().Draw(t, "cut")}
			step.Calls = thinkAndCall().Calls[:rapid.IntRange(0, 2).Draw(t, "calls")]
			c.Add(step)
			if rapid.Bool().Draw(t, "reset") {
				c.reset()
			}
			level := rapid.SampledFrom([]string{"", "none", "high"}).Draw(t, "effort")
			reply, err := c.use(all[rapid.IntRange(0, len(all)-1).Draw(t, "adapter")], effort(level)).try()
			if err != nil {
				t.Fatal(err)
			}
			c.add(reply.Message)
			images := []llm.Image{picture("a")}
			for _, call := range reply.Message.ToolCalls[:rapid.IntRange(0, len(reply.Message.ToolCalls)).Draw(t, "results")] {
				c.add(llm.Message{
					Role: llm.RoleTool, ToolCallID: call.ID, Content: text.Draw(t, "result"),
					IsError: rapid.Bool().Draw(t, "error"), Images: images[:rapid.IntRange(0, 1).Draw(t, "images")],
				})
			}
			c.add(user(text.Draw(t, "user"), images[:rapid.IntRange(0, 1).Draw(t, "attached")]...))
		}
	})
}

func TestCancellingEndsAStreamWithTheContextsError(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, llmtest.Step{Text: "one two three", Silent: true})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := c.model.Generate(ctx, c.req, func(llm.Delta) { cancel() })
		same(t, err, context.Canceled)
	})
}

func TestOneConnectionServesEveryStep(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, llmtest.Step{Text: "ok", Times: 2}, llmtest.Step{Fail: llm.Transient}, ok)
		reused := 0
		ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
			if info.Reused {
				reused++
			}
		}})
		for range 4 {
			_, _ = c.model.Generate(ctx, c.req, nil)
		}
		// A busy machine may miss the short wait for one body's end.
		if reused < 2 {
			t.Errorf("the connection was reused %d times of 3", reused)
		}
	})
}

func TestOneModelServesManyGoroutinesAndLeavesTheRequestAlone(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		c := a.talk(t, thinkAndCall(), llmtest.Step{Text: "ok", Times: 8})
		c.step()
		c.req.System = "changed, which has Anthropic's adapter learn"
		before := stored(t, c.req.Messages)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				if _, err := c.model.Generate(t.Context(), c.req, nil); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		same(t, c.req.Messages, before)
	})
}

func TestModelsChecksTheKey(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		config := a.config(serve(t, llmtest.Script{Models: []string{"b", "a"}}).URL)
		ids, err := a.list(t.Context(), config)
		same(t, err, nil)
		same(t, ids, []string{"a", "b"})
		config.APIKey = "wrong"
		_, err = a.list(t.Context(), config)
		wantKind(t, err, llm.BadKey)
	})
}
