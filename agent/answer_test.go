package agent_test

import (
	"context"
	"errors"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
)

func TestTriesAtAnAnswerShareTheStepLimit(t *testing.T) {
	r := newRig(t, scripted(say("a"), say("b"), say("c")))
	r.MaxSteps = 2
	r.CheckAnswer = func(string) (string, error) { return "", errors.New("too short") }
	wantIn(t, r.say("go", rind.Failed).err.Error(), "limit of 2 steps")
}

func TestYesToAnAskOnceVerdictOutlivesARestart(t *testing.T) {
	r := newRig(t, scripted(use(`write {"name":"a"}`), use(`write {"name":"b"}`), say("ok"), use(`write {"name":"c"}`)))
	r.Gate = func(_ context.Context, call *agent.Call, _ agent.Action) agent.Verdict {
		if len(call.Grants) > 0 {
			return agent.Verdict{Ruling: agent.Allow}
		}
		return agent.Verdict{Grants: []string{"host"}, AskOnce: true}
	}
	again := r.answer(r.say("go", rind.Suspended).asks()[0], rind.No, rind.Suspended).asks()[0]
	r.answer(again, rind.Yes, rind.Completed)
	r.say("more", rind.Completed)
	r.wantDid("write b", "write c")
}

func TestARunsUsageSumsWorkersAndKeepsAnUnknownCostUnknown(t *testing.T) {
	for _, priced := range []bool{true, false} {
		first, report, last := use(`delegate_task {"agent":"w","task":"go"}`), say("report"), say("done")
		first.Usage.Output, report.Usage.Output, last.Usage.Output = 1, 20, 300
		first.Usage.Cost, last.Usage.Cost = new(0.25), new(1.0)
		if priced {
			report.Usage.Cost = new(0.5)
		}
		r := newRig(t, scripted(first, last))
		r.Workers = []agent.Worker{{Name: "w", Model: scripted(report)}}
		got := all[rind.RunFinished](r.say("go", rind.Completed).events)[0].Usage
		if got.OutputTokens != 321 || priced != (got.Cost != nil) || priced && *got.Cost != 1.75 {
			t.Errorf("priced %t: got %+v", priced, got)
		}
	}
}
