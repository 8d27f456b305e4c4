package ondemand_test

import (
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/tools/ondemand"
	"github.com/rind/rind/llm"
)

func TestRareToolsJoinWhenTheLoaderOrOneOfThemIsCalled(t *testing.T) {
	named := func(name string) agent.Tool { return agent.Tool{Tool: llm.Tool{Name: name}} }
	tools := []agent.Tool{ondemand.Mark(named("rare")), named("common"), ondemand.Mark(named("rarer"))}
	for called, want := range map[string]string{
		"common": "common load_tools", "load_tools": "common load_tools rare rarer", "rarer": "common load_tools rare rarer",
	} {
		var names []string
		for _, tool := range ondemand.Offer(tools, []llm.Message{{ToolCalls: []llm.ToolCall{{Name: called}}}}) {
			names = append(names, tool.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("after %s: %s, want %s", called, got, want)
		}
	}
	if offered := ondemand.Offer(tools[1:2], nil); len(offered) != 1 {
		t.Errorf("with nothing to load, %d tools are offered", len(offered))
	}
}
