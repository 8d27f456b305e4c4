package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rind/rind/llm"
)

// cutCall returns the last call of a reply that the token limit ended, or nil.
// Whole JSON doesn't show that it was finished, since some servers close it.
func (r *Reply) cutCall() *Draft {
	if !r.Truncated {
		return nil
	}
	for _, draft := range slices.Backward(r.Drafts) {
		if draft.Kind == Call {
			return draft
		}
	}
	return nil
}

// completeCall compacts the arguments, so that they are the same bytes after a
// trip to disk. No arguments mean {}. Its error is worded for the model.
func completeCall(draft *Draft, cut bool) (llm.ToolCall, error) {
	call, arguments := draft.Call, bytes.TrimSpace(draft.Buffer)
	if !Present(arguments) {
		arguments = []byte("{}")
	}
	switch {
	case cut:
		return call, errors.New("the reply reached the output limit during its last call")
	case call.Name == "":
		return call, errors.New("a call was unfinished, or named no tool")
	case arguments[0] != '{':
		return call, fmt.Errorf("the arguments of %s are not a JSON object", call.Name)
	}
	arguments = EscapeControls(arguments)
	var compact bytes.Buffer
	if json.Compact(&compact, arguments) != nil {
		return call, fmt.Errorf("the arguments of %s are not valid JSON: %s", call.Name, syntaxFault(arguments))
	}
	call.Arguments = bytes.ToValidUTF8(compact.Bytes(), []byte("\uFFFD"))
	return call, nil
}

// syntaxFault says what is wrong with JSON, and quotes the text that leads up to it.
func syntaxFault(text []byte) string {
	const quoted = 40
	err := json.Unmarshal(text, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return fmt.Sprint(err)
	}
	end := min(int(syntax.Offset), len(text))
	return fmt.Sprintf("%v, at the end of `%s`", err, bytes.ToValidUTF8(text[max(0, end-quoted):end], nil))
}

// EscapeControls escapes the bare newlines, tabs and other control characters in
// the strings of JSON. They can mean only themselves, so nothing is guessed.
func EscapeControls(text []byte) []byte {
	out := make([]byte, 0, len(text))
	inString, escaped := false, false
	for _, c := range text {
		switch {
		case escaped:
			escaped = false
		case c == '\\':
			escaped = true
		case c == '"':
			inString = !inString
		case inString && c < ' ':
			out = append(out, bytes.Trim(Marshal(string(rune(c))), `"`)...)
			continue
		}
		out = append(out, c)
	}
	return out
}
