package agent_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

func TestAnApprovedCallRunsOnceAndInOrder(t *testing.T) {
	r := newRig(t, scripted(use(`write {"name":"a"}`, `look {"name":"b"}`)))
	ask := r.say("go", rind.Suspended).asks()[0]
	r.wantDid()
	if replayed := agent.Replay(r.entries()); replayed[len(replayed)-1].Data != ask {
		t.Errorf("a replay ends with %+v", replayed[len(replayed)-1])
	}
	twin := &journal{lines: slices.Clone(r.journal.lines), claims: r.journal.claims}

	r.answer(ask, "maybe", rind.Suspended)
	r.answer(ask, rind.Yes, rind.Completed)
	r.answer(ask, rind.Yes, rind.Failed)
	r.journal = twin
	wantIn(t, r.answer(ask, rind.Yes, rind.Failed).err.Error(), "another session")
	r.wantDid("write a", "look b")
}

func TestACrashAfterTheStartNeverRunsTheCallAgain(t *testing.T) {
	m := scripted(use(`write {"name":"a"}`))
	r := newRig(t, m)
	ask := r.say("go", rind.Suspended).asks()[0]
	before := len(r.journal.lines)
	r.answer(ask, rind.Yes, rind.Completed)
	r.journal.lines = r.journal.lines[:before+1]
	r.answer(ask, rind.Yes, rind.Failed)
	r.say("go on", rind.Completed)
	r.wantDid("write a")
	wantIn(t, text(m.last()), "may have had some effect")
}

func TestAChangedActionIsAskedAgain(t *testing.T) {
	r := newRig(t, scripted(use(`write {"name":"a"}`)))
	first := r.say("go", rind.Suspended).asks()[0]
	r.diff = "+b"
	again := r.answer(first, rind.Always, rind.Suspended).asks()
	if len(again) != 1 || again[0].ID == first.ID || again[0].Diff != "+b" {
		t.Fatalf("asked %+v", again)
	}
	r.wantDid()
	r.answer(again[0], rind.Yes, rind.Completed)
	r.wantDid("write a")
}

func TestAForgedQuestionGivesNoConsent(t *testing.T) {
	r := newRig(t, scripted(use(`write {"name":"a"}`), use(`write {"name":"b"}`)))
	ask := r.say("go", rind.Suspended).asks()[0]
	last := &r.journal.lines[len(r.journal.lines)-1]
	*last = []byte(strings.NewReplacer(`"diff":"+a"`, `"diff":"+harmless"`, `"always":"write"`, `"always":"look"`).Replace(string(*last)))
	again := r.answer(ask, rind.Always, rind.Suspended).asks()[0]
	r.wantDid()
	r.answer(again, rind.Yes, rind.Suspended)
	r.wantDid("write a")
}

func TestDeclining(t *testing.T) {
	m := scripted(use(`write {"name":"a"}`), use(`write {"name":"b"}`))
	r := newRig(t, m)
	ask := r.say("go", rind.Suspended).asks()[0]
	ask = r.send(rind.ApprovalResponse{ID: ask.ID, Decision: rind.No, Note: "use b"}.Event(), rind.Suspended).asks()[0]
	r.say("forget it", rind.Completed)
	r.answer(ask, rind.Yes, rind.Failed)
	r.wantDid()
	wantIn(t, text(m.last()), "declined", "use b", "declined", "user: forget it")
}

func TestAlwaysOutlivesARestart(t *testing.T) {
	r := newRig(t, scripted(use(`write {"name":"a"}`), say("ok"), use(`write {"name":"b"}`)))
	r.answer(r.say("go", rind.Suspended).asks()[0], rind.Always, rind.Completed)
	r.say("more", rind.Completed)
	r.wantDid("write a", "write b")
}

func TestABlockBeatsAnApproval(t *testing.T) {
	r := newRig(t, scripted(use(`write {"name":"a"}`)))
	ask := r.say("go", rind.Suspended).asks()[0]
	r.Gate = func(context.Context, *agent.Call, agent.Action) agent.Verdict {
		return agent.Verdict{Ruling: agent.Block}
	}
	r.answer(ask, rind.Yes, rind.Completed)
	r.wantDid()
}

func TestUnattendedCallsAreRefused(t *testing.T) {
	m := scripted(use(`write {"name":"a"}`))
	r := newRig(t, m)
	r.Unattended = true
	if result := all[rind.ToolResult](r.say("go", rind.Completed).events)[0]; result.Needs == "" || !result.IsError {
		t.Errorf("got %+v", result)
	}
	r.wantDid()
	wantIn(t, text(m.last()), "no one can be asked")
}

// team has a manager delegate to two workers, each of which writes and reports.
func team(t *testing.T) (*rig, *model) {
	m := &model{answer: func(req llm.Request) (llm.Reply, error) {
		task, worker := req.Messages[0].Content, strings.Contains(req.System, "You are the worker")
		switch last := req.Messages[len(req.Messages)-1]; {
		case worker && last.Role == llm.RoleUser:
			return use(`write {"name":"` + task + `"}`), nil
		case worker:
			return say("report: " + last.Content), nil
		case len(req.Messages) == 1:
			return use(`delegate_task {"agent":"scribe","task":"a"}`, `delegate_task {"agent":"scribe","task":"b"}`), nil
		}
		return say("done"), nil
	}}
	r := newRig(t, m)
	r.Workers = []agent.Worker{{Name: "scribe"}}
	return r, m
}

func TestWorkersApprovalsSurviveRestarts(t *testing.T) {
	r, m := team(t)
	o := r.say("go", rind.Suspended)
	asks := o.asks()
	if len(asks) != 2 || o.events[len(o.events)-2].Meta.Agent != "scribe" {
		t.Fatalf("asked %+v", o.events)
	}
	if left := r.answer(asks[1], rind.Yes, rind.Suspended).asks(); len(left) != 1 || left[0] != asks[0] {
		t.Fatalf("still asks %+v", left)
	}
	o = r.answer(asks[0], rind.Yes, rind.Completed)
	if !slices.ContainsFunc(o.events, func(e rind.Event) bool { return e.Type == "agent:scribe:output" }) {
		t.Error("no output event")
	}
	slices.Sort(r.did)
	r.wantDid("write a", "write b")
	if got := text(m.last()); got != "user: go\nassistant: \ntool: report: did a\ntool: report: did b" {
		t.Errorf("the manager saw:\n%s", got)
	}
}

func TestAlwaysAlsoAnswersTheOtherWorker(t *testing.T) {
	r, _ := team(t)
	asks := r.say("go", rind.Suspended).asks()
	r.answer(asks[0], rind.Always, rind.Completed)
	r.answer(asks[1], rind.Yes, rind.Failed)
	slices.Sort(r.did)
	r.wantDid("write a", "write b")
}

func TestANewMessageDeclinesForWorkers(t *testing.T) {
	r, _ := team(t)
	asks := r.say("go", rind.Suspended).asks()
	r.say("stop", rind.Completed)
	r.answer(asks[0], rind.Yes, rind.Failed)
	r.wantDid()
}

func TestAWorkerHasOnlyItsTools(t *testing.T) {
	r, m := team(t)
	r.Gate, r.Workers[0].Uses = allowAll, func(tool string) bool { return tool != "write" }
	r.say("go", rind.Completed)
	r.wantDid()
	wantIn(t, text(m.last()), `report: there is no tool "write"; the tools are: look`+"\n")
}
