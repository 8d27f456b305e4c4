package conformance

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

var olderClaude = claude.with("claude-haiku-4-5")

// blocks returns a Messages stream of whole blocks.
func blocks(stop string, each ...string) llmtest.Step {
	var events []string
	for _, block := range each {
		events = append(events, `{"type":"content_block_start","content_block":`+block+`}`)
	}
	return sse(append(events, `{"type":"message_delta","delta":{"stop_reason":"`+stop+`"}}`, `{"type":"message_stop"}`)...)
}

func TestAnthropicGetsItsKeyAndVersion(t *testing.T) {
	c := claude.talk(t, ok)
	c.step()
	same(t, c.last().Header.Get("X-Api-Key"), key)
	holds(t, c.last().Header.Get("Anthropic-Version"), "20")
}

func TestAnthropicLearnsTheModelsTokenCap(t *testing.T) {
	c := olderClaude.talk(t, ok, ok)
	c.req.MaxTokens = 100000
	c.step()
	before := len(c.Requests())
	c.step()
	c.sent(`"max_tokens":64000`)
	same(t, len(c.Requests()), before+1)
}

func TestAnthropicGetsAllResultsInOneMessageAheadOfText(t *testing.T) {
	c := claude.talk(t, thinkAndCall(), ok)
	c.step()
	c.req.Messages = slices.Insert(c.req.Messages, 3, user("typed meanwhile"))
	c.step()
	var body struct {
		Messages []struct{ Content []struct{ Type string } }
	}
	same(t, json.Unmarshal(c.last().Body, &body), nil)
	same(t, len(body.Messages), 3)
	same(t, body.Messages[2].Content, []struct{ Type string }{{"tool_result"}, {"tool_result"}, {"text"}})
}

func TestAnthropicNeverGetsBlankTextBack(t *testing.T) {
	c := claude.talk(t, llmtest.Step{Text: "\n\n", Calls: []llmtest.Call{{Name: "list"}}}, llmtest.Say("\n"), ok)
	c.step()
	c.req.Messages[2].Content, c.req.Messages[2].IsError = " ", true
	c.step()
	c.step()
	c.sent(`"input":{}`, `"is_error":true`)
	c.clean()
}

func TestAnthropicThinksInTheFormThatTheModelTakes(t *testing.T) {
	const adaptive = `"thinking":{"type":"adaptive","display":"summarized"}`
	for _, test := range []struct {
		model, effort, want string
		warns               bool
	}{
		{"claude-opus-5-5", "", adaptive + "}", false},
		{"claude-opus-5-5", "minimal", adaptive + `,"output_config":{"effort":"low"}`, false},
		{"claude-opus-5-5", "none", "!thinking", true},
		{"claude-sonnet-5-5", "none", `"thinking":{"type":"between_tools"}`, false},
		{"claude-haiku-4-5", "", "!thinking", false},
		{"claude-haiku-4-5", "none", `"thinking":{"type":"disabled"}`, false},
		{"claude-haiku-4-5", "medium", `"thinking":{"type":"enabled","budget_tokens":8192}}`, false},
	} {
		c := claude.talk(t, ok).use(claude.with(test.model), effort(test.effort))
		same(t, c.step().Warning != "", test.warns)
		c.sent(test.want)
	}
}

func TestAnthropicWaitsForTheNextTurnToThinkOnABudgetAgain(t *testing.T) {
	c := claude.talk(t, thinkAndCall(), llmtest.Use("list", "{}"), llmtest.Use("list", "{}"), ok, ok).use(olderClaude, effort("low"))
	c.step()
	c.step()
	c.sent("budget_tokens")
	c.reset()
	for range 2 {
		same(t, c.step().Warning, "")
		c.sent("!thinking")
	}
	c.add(user("next"))
	c.step()
	c.sent("budget_tokens")
	same(t, len(c.Requests()), 6) // One found out that the model isn't adaptive.
}

func TestAnthropicReplaysThinkingThatHasNoText(t *testing.T) {
	c := claude.talk(t, reject(400, "thinking.adaptive.display: Extra inputs are not permitted"), thinkAndCall(), ok)
	c.step()
	same(t, c.shown().Reasoning, "")
	c.step()
	c.sent(`"thinking":{"type":"adaptive"}`, `{"type":"thinking","thinking":"","signature":`)
	c.clean()
}

func TestAnthropicReplaysSignedThinkingInPlace(t *testing.T) {
	signed := []string{
		`{"type":"thinking","thinking":"a","signature":"s1"}`, `{"type":"text","text":"one"}`,
		`{"type":"tool_use","id":"c1","name":"list","input":{}}`,
		`{"type":"redacted_thinking","data":"x"}`, `{"type":"thinking","thinking":"b","signature":"s2"}`, `{"type":"text","text":"two"}`,
	}
	c := claude.talk(t, blocks("tool_use", append([]string{`{"type":"thinking","thinking":"unsigned"}`}, signed...)...), ok)
	c.step()
	c.step()
	holds(t, string(c.Requests()[1].Body), `"content":[`+strings.Join(signed, ",")+`]`)
}

func TestAnthropicDropsThinkingThatIsBoundToAnotherPrefix(t *testing.T) {
	for name, change := range map[string]func(*llm.Request){
		"system":  func(r *llm.Request) { r.System = "changed" },
		"tools":   func(r *llm.Request) { r.Tools = r.Tools[:1] },
		"message": func(r *llm.Request) { r.Messages[0] = user("a summary") },
	} {
		t.Run(name, func(t *testing.T) {
			c := claude.talk(t, thinkAndCall(), thinkAndCall(), ok)
			c.step()
			change(&c.req)
			c.step()
			c.step()
			same(t, len(c.Requests()), 4)
			holds(t, c.Requests()[1].Refusal, "bound to a different conversation")
			same(t, c.last().Messages[1].Replay, nil)
			same(t, c.last().Messages[4].Replay != nil, true)
			c.sent("!block_binding")
		})
	}
}

func TestAnthropicMarksTheSystemPromptAndWhereEachRequestEnds(t *testing.T) {
	const marked = `,"cache_control":{"type":"ephemeral"}}`
	c := claude.talk(t, ok, llmtest.Step{Calls: slices.Repeat([]llmtest.Call{{Name: "list"}}, 25)}, ok)
	c.step()
	c.add(user("again"))
	c.step()
	c.step()
	c.sent(`"Be brief."`+marked, `"again"`+marked, `"result of list"}]`+marked)
	same(t, strings.Count(string(c.last().Body), marked), 3)
}

func TestAnthropicsCountsAreCumulativeAndMayBeLeftOut(t *testing.T) {
	c := claude.talk(t, sse(
		`{"type":"message_start","message":{"usage":{"input_tokens":5,"cache_read_input_tokens":90,"output_tokens":1}}}`,
		`{"type":"message_delta","usage":{"input_tokens":10,"output_tokens":3}}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"cache_read_input_tokens":null,"output_tokens":7}}`))
	same(t, c.step().Usage, llm.Usage{Input: 10, CacheRead: 90, Output: 7})
}

func TestAnthropicsStopReasons(t *testing.T) {
	for reason, cut := range map[string]bool{
		"end_turn": false, "novelty": false, "max_tokens": true, "pause_turn": true, "model_context_window_exceeded": true,
	} {
		same(t, claude.talk(t, blocks(reason, `{"type":"text","text":"hi"}`)).step().Truncated, cut)
	}
	claude.talk(t, blocks("refusal", `{"type":"text","text":"hi"}`)).fails(llm.Refused)
}

func TestAnthropicsRejectionOfALargeImageAmongManyIsABadImage(t *testing.T) {
	c := claude.talk(t, ok)
	wide := llm.Image{MIME: "image/png", Data: llmtest.PNG(2162, 1, "")}
	c.req.Messages = []llm.Message{user("look", slices.Repeat([]llm.Image{wide}, 20)...)}
	c.step()
	c.add(user("and", picture("21st")))
	c.fails(llm.BadImage)
}

func TestAProxyRefusesThinkingUnderAnotherName(t *testing.T) {
	for _, field := range []string{"reasoning.effort", "reasoning_effort"} {
		c := claude.talk(t, reject(400, "UnsupportedParamsError: this model doesn't support `"+field+"`"), ok)
		c.step()
		c.sent("!thinking")
	}
}
