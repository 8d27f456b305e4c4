package promises_test

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/rind/rind"
)

func TestTypeScriptHasEveryFieldOfTheStandardEvents(t *testing.T) {
	source, err := os.ReadFile("../../../web/src/client/events.ts")
	if err != nil {
		t.Fatal(err)
	}
	find := func(pattern string) string {
		match := regexp.MustCompile(pattern).FindSubmatch(source)
		if match == nil {
			return ""
		}
		return string(match[1])
	}
	for _, e := range []rind.Event{
		rind.UserText{}.Event(), rind.UserCommand{}.Event(), rind.TextDelta{}.Event(), rind.ReasoningDelta{}.Event(),
		rind.AssistantText{}.Event(), rind.ToolCall{}.Event(), rind.ToolOutput{}.Event(), rind.ToolResult{}.Event(),
		rind.ApprovalRequest{}.Event(), rind.ApprovalResponse{}.Event(), rind.Retry{}.Event(), rind.Todo{}.Event(),
		rind.Compaction{}.Event(), rind.Usage{}.Event(), rind.Notice{}.Event(),
		{Type: rind.TypeError, Data: rind.Failure{}}, {Type: rind.TypeRunFinished, Data: rind.RunFinished{}},
	} {
		declared := find(`(?s)interface EventData \{.*?\n  "?` + e.Type + `"?: ([^\n]*);`)
		if !strings.HasPrefix(declared, "{") {
			declared = find(`(?s)interface ` + declared + ` (\{.*?\n\})`)
		}
		for field := range reflect.TypeOf(e.Data).Fields() {
			name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
			if optional {
				name += "?"
			}
			if !strings.Contains(declared, " "+name+": ") {
				t.Errorf("%s in events.ts lacks %s", e.Type, name)
			}
		}
	}
}
