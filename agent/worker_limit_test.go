package agent_test

import (
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
)

func TestAWorkersStepLimitHoldsAcrossQuestions(t *testing.T) {
	manager := scripted(use(`delegate_task {"agent":"w","task":"go"}`))
	worker := scripted(use(`write {"name":"a"}`), use(`write {"name":"b"}`), use(`write {"name":"c"}`))
	r := newRig(t, manager)
	r.Workers = []agent.Worker{{Name: "w", Model: worker, MaxSteps: 2}}
	second := r.answer(r.say("go", rind.Suspended).asks()[0], rind.Yes, rind.Suspended).asks()[0]
	r.answer(second, rind.Yes, rind.Completed)
	r.wantDid("write a", "write b")
	messages := manager.last().Messages
	if told := messages[len(messages)-1].Content; !strings.Contains(told, "stopped at its limit of 2 steps") {
		t.Errorf("the manager was told %q", told)
	}
}
