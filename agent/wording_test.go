package agent_test

import (
	"context"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
)

func wordedRig(t *testing.T, effect agent.Effect) (*rig, func() string) {
	m := scripted(use(`tell {"name":"a"}`))
	r := newRig(t, m)
	do := func(context.Context) (agent.Result, error) {
		return agent.Result{Content: `{"word":"secret"}`, ForModel: "the word is secret"}, nil
	}
	r.Tools = append(r.Tools, agent.NewPlannedTool("tell", "", func(context.Context, *agent.Call, named) (agent.Action, error) {
		return agent.Action{Effect: effect, Do: do, Instead: do}, nil
	}))
	return r, func() string { return m.last().Messages[2].Content }
}

func resultContent(events []rind.Event) (content string) {
	for _, e := range events {
		if result, err := rind.Decode[rind.ToolResult](e); e.Type == result.Event().Type && err == nil {
			content += result.Content
		}
	}
	return content
}

func TestTheModelReadsItsWordingAndEventsKeepTheContent(t *testing.T) {
	for name, c := range map[string]struct {
		prepare      func(*rig)
		model, event string
	}{
		"plain": {func(*rig) {}, "the word is secret", `{"word":"secret"}`},
		"redacted": {func(r *rig) {
			r.Redact = func(text string) string { return strings.ReplaceAll(text, "secret", "***") }
		}, "the word is ***", `{"word":"***"}`},
		"intercepted": {func(r *rig) { r.interceptor = redacting(t) }, `{"word":"***"}`, `{"word":"***"}`},
	} {
		r, read := wordedRig(t, "")
		c.prepare(r)
		live := resultContent(r.say("go", rind.Completed).events)
		replayed := resultContent(agent.Replay(r.entries()))
		if read() != c.model || live != c.event || replayed != c.event {
			t.Errorf("%s: the model read %q, the event had %q and its replay %q", name, read(), live, replayed)
		}
	}
}

func TestANoteAndARefusalJoinTheModelsWording(t *testing.T) {
	r, read := wordedRig(t, "write")
	ask := r.say("go", rind.Suspended).asks()[0]
	r.sendWith(t.Context(), rind.ApprovalResponse{ID: ask.ID, Decision: rind.Yes, Note: "be brief"}.Event())
	if got := read(); got != "the word is secret\nThe user's note: be brief" {
		t.Errorf("after a note the model read %q", got)
	}
	r, read = wordedRig(t, "write")
	r.Unattended = true
	r.say("go", rind.Completed)
	if got := read(); !strings.HasPrefix(got, "refused: ") || !strings.HasSuffix(got, "\nthe word is secret") {
		t.Errorf("after a refusal the model read %q", got)
	}
}
