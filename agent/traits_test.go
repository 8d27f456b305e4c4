package agent_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
)

func TestTraitsReachTheGateAndPickAWorkersTools(t *testing.T) {
	worker := scripted(use(`look {"name":"a"}`))
	r := newRig(t, scripted(use(`delegate_task {"agent":"w","task":"go"}`)))
	looks := agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindRead}
	r.Tools[0].Traits = looks
	own := r.Tools[0]
	own.Name, own.Traits.ManagerOnly = "own", true
	r.Tools = append(r.Tools, own)
	r.Workers = []agent.Worker{{Name: "w", Model: worker, Picks: func(tool agent.Tool) bool { return tool.Traits.OnlyLooks() }}}
	var kinds []string
	r.Gate = func(_ context.Context, call *agent.Call, _ agent.Action) agent.Verdict {
		kinds = append(kinds, string(call.Traits.Kind))
		return agent.Verdict{Ruling: agent.Allow}
	}
	r.say("go", rind.Completed)
	if tools := worker.last().Tools; len(tools) != 1 || tools[0].Name != "look" {
		t.Errorf("the worker got %v", tools)
	}
	if got := strings.Join(kinds, " "); got != "think read" {
		t.Errorf("the gate saw the kinds %q", got)
	}
}

func TestAResultsDiffIsRedactedShownAndStored(t *testing.T) {
	r := newRig(t, scripted(use(`run {"name":"ok"}`, `run {"name":"failed"}`, `run {"name":"error"}`)))
	r.Redact = func(text string) string { return strings.ReplaceAll(text, "secret", "***") }
	r.Tools = []agent.Tool{agent.NewTool("run", "", func(_ context.Context, _ *agent.Call, args named) (agent.Result, error) {
		result := agent.Result{Diff: "+secret", IsError: args.Name == "failed"}
		if args.Name == "error" {
			return result, errors.New("broke")
		}
		return result, nil
	})}
	live := r.say("go", rind.Completed).events
	for _, events := range [][]rind.Event{live, agent.Replay(r.entries())} {
		var diffs []string
		for _, result := range all[rind.ToolResult](events) {
			diffs = append(diffs, result.Diff)
		}
		if got := strings.Join(diffs, " "); got != "+*** +*** +***" {
			t.Errorf("the diffs are %q", got)
		}
	}
}
