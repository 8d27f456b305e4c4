package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/llm"
)

// maxBroken is how many replies in a row may hold nothing but broken calls.
const maxBroken = 3

const (
	resendAdvice = "Send it again as valid JSON, in smaller pieces if it was long."
	printedNote  = "You wrote a tool call as text, so nothing ran. Make it as a real tool call. " +
		"If you only meant to show it, say so, and put it in a code block."
)

// askToResend answers a reply whose calls were all broken or printed as text, or gives up after too many in a row.
func (t *turn) askToResend(reply llm.Reply, inARow int) error {
	printed := reply.BrokenCalls == 0
	switch {
	case printed && inARow == maxBroken:
		return fmt.Errorf("%s wrote its tool call as text, and made no real one in %d tries; "+
			"check that its server parses this model's tool calls, or use another model", t.model.Name(), inARow)
	case printed:
		t.warn("The model wrote a tool call as text, so it did not run. Asking again.")
		return t.note(printedNote)
	case inARow == maxBroken:
		return fmt.Errorf("%s sent a cut-off or malformed tool call %d times%s; ask for a smaller step, or use another model",
			t.model.Name(), inARow, callFault(reply))
	}
	return t.note("Your tool call was cut off or malformed, so nothing ran" + callFault(reply) + ". " + resendAdvice)
}

// noteLeftOut tells the model of broken calls that came beside whole ones, once those have their results.
func (t *turn) noteLeftOut(reply llm.Reply) error {
	if reply.BrokenCalls == 0 || len(reply.Message.ToolCalls) == 0 {
		return nil
	}
	return t.note("Another tool call of yours was cut off or malformed, and did not run" + callFault(reply) + ". " + resendAdvice)
}

func callFault(reply llm.Reply) string {
	if reply.CallFault == "" {
		return ""
	}
	return " (" + reply.CallFault + ")"
}

// printsCall reports whether a reply's text holds a call that the server failed to parse.
// Such text is never run: it may be quoted from a file or a web page.
func (t *turn) printsCall(text string) bool {
	// A checked answer may rightly be JSON of any shape.
	if t.CheckAnswer == nil && t.offers(bareCallName(text)) {
		return true
	}
	prose := withoutCode(text)
	for _, opener := range []string{
		"<tool_call>", "<function=", "<invoke name=", // Qwen, Hermes, GLM, Llama, Claude
		"[TOOL_CALLS]", "<|python_tag|>", "<|tool_call_begin|>", "<｜tool▁call▁begin｜>", // Mistral, Llama, Kimi, DeepSeek
	} {
		for _, after := range strings.Split(prose, opener)[1:] {
			if t.offers(calledName(after)) {
				return true
			}
		}
	}
	return false
}

func (t *turn) offers(name string) bool { return t.tool(name).Plan != nil }

// bareCallName returns the tool's name if the whole text is one call as JSON, in a code block or not.
func bareCallName(text string) string {
	text = strings.TrimPrefix(strings.Trim(text, "` \r\n"), "json")
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return ""
	}
	var call struct {
		Name                  string
		Arguments, Parameters json.RawMessage
	}
	if json.Unmarshal([]byte(text), &call) != nil || call.Arguments == nil && call.Parameters == nil {
		return ""
	}
	return call.Name
}

// calledName returns the first word that is no part of a call's syntax.
func calledName(text string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	for word := range strings.FieldsFuncSeq(text, separates) {
		if !slices.Contains([]string{"function", "functions", "name", "type", "tool", "sep"}, word) {
			return word
		}
	}
	return ""
}

// withoutCode leaves out Markdown's code blocks and spans, where a call is only shown.
func withoutCode(text string) string {
	var prose strings.Builder
	fence := ""
	for line := range strings.Lines(text) {
		start := strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(start, fence) {
				fence = ""
			}
		case strings.HasPrefix(start, "```"), strings.HasPrefix(start, "~~~"):
			fence = strings.TrimSuffix(start, strings.TrimLeft(start, start[:1]))
		default:
			for i, piece := range strings.Split(line, "`") {
				if i%2 == 0 {
					prose.WriteString(piece)
				}
			}
		}
	}
	return prose.String()
}
