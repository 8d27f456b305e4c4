package plain_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/ui"
)

func says(text string) rind.Event { return rind.TextDelta{Delta: text}.Event() }

func request() rind.Event {
	return rind.ApprovalRequest{ID: "r", Tool: "bash", Summary: "Build", Command: "make\x1b[2K", Always: "make"}.Event()
}

// chat types lines into a chat, and returns all that it printed.
func chat(t *testing.T, agent *controltest.Agent, lines string, options plain.ChatOptions) string {
	t.Helper()
	var out strings.Builder
	prompter := plain.NewPrompter(strings.NewReader(lines), &out)
	console := &plain.Console{Agent: agent, Print: plain.NewPrinter(&out, &out).Print, Prompter: prompter}
	if _, err := console.Chat(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "\x1b") {
		t.Errorf("an escape sequence went into a pipe: %q", out.String())
	}
	return out.String()
}

func shows(t *testing.T, out string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(out, text) {
			t.Errorf("no %q in\n%s", text, out)
		}
	}
}

func TestAPipeGetsTheAnswerAloneAndOnce(t *testing.T) {
	worker := says("a worker's words")
	worker.Meta.Agent = "helper"
	agent := controltest.New().Answer(rind.TypeUserText,
		says("Let me look."), rind.ToolCall{ID: "1", Name: "read_file", Arguments: []byte(`{"path":"a"}`)}.Event(),
		worker, rind.ToolResult{ID: "1", Content: "x\ny", Needs: "--allow it"}.Event(),
		says("The ans"), rind.Retry{Cause: "overloaded", Attempt: 1, WaitMS: 2000}.Event(), says("The \x1b[31manswer"), says("."),
	)
	agent.On(rind.TypeUserText, func(run *rind.Run, _ rind.Event) error {
		run.Report(func(f *rind.RunFinished) { f.Text = "The answer." })
		return nil
	})
	var answer, progress strings.Builder
	console := &plain.Console{Agent: agent, Print: plain.NewPrinter(&answer, &progress).Print}
	outcome, err := console.Turn(t.Context(), rind.UserText{Content: "hi"}.Event())
	if err != nil || answer.String() != "The answer.\n" || !slices.Equal(outcome.Needs, []string{"--allow it"}) {
		t.Errorf("answer %q, outcome %+v, error %v", answer.String(), outcome, err)
	}
	if want := "Let me look.\n⏺ read_file(a)\n  ⎿ x (+1 line)\nRetry 1 in 2s: overloaded\n"; progress.String() != want {
		t.Errorf("progress:\n%s", progress.String())
	}
}

func TestApprovals(t *testing.T) {
	for typed, want := range map[string]rind.ApprovalResponse{
		"Y\r\n":                          {Decision: rind.Yes},
		"always":                         {Decision: rind.Always},
		"\na bit later\nno, use ninja\n": {Decision: rind.No, Note: "use ninja"},
		"":                               {Decision: rind.No, Note: "No one could be asked for consent."},
	} {
		agent := controltest.New().Answer(rind.TypeUserText, request())
		shows(t, chat(t, agent, "build\n"+typed, plain.ChatOptions{}), "Approve: Build", "$ make␛[2K")
		want.ID = "r"
		if len(agent.Inputs()) != 2 || agent.Inputs()[1].Data != want {
			t.Errorf("%q gave %+v", typed, agent.Inputs())
		}
	}
}

func TestAResumedChatShowsItsPastAndAsksWhatIsPending(t *testing.T) {
	agent := controltest.New()
	agent.History = []rind.Event{rind.UserText{Content: "before"}.Event(), rind.AssistantText{Content: "earlier reply"}.Event(), request()}
	shows(t, chat(t, agent, "y\n", plain.ChatOptions{}), "> before\nearlier reply\nApprove")
	if got := agent.Inputs(); len(got) != 1 || got[0].Data != (rind.ApprovalResponse{ID: "r", Decision: rind.Yes}) {
		t.Errorf("%+v", got)
	}
}

func TestCommandsPickersAndExit(t *testing.T) {
	agent := controltest.New()
	agent.On(rind.TypeUserCommand, func(run *rind.Run, in rind.Event) error {
		if args := in.Data.(rind.UserCommand).Args; args != "" {
			return run.Emit(rind.Notice{Message: "now " + args}.Event())
		}
		choices := control.Choices{Command: "model", Options: []control.Choice{{Value: "a"}, {Value: "b"}}}
		return run.Emit(rind.Event{Type: control.TypeChoices, Data: choices})
	})
	agent.On(rind.TypeUserText, func(*rind.Run, rind.Event) error { return errors.New("no credit") })
	shows(t, chat(t, agent, "\uFEFF/model\n9\n2\none\\\ntwo\n/quit\nnever\n", plain.ChatOptions{}),
		"  2. b", "from 1 to 2", "now b", "Error: no credit")
	if got := agent.Inputs(); len(got) != 3 || got[2].Data.(rind.UserText).Content != "one\ntwo" {
		t.Errorf("%+v", got)
	}
}

func TestACardIsFilledInALineAtATime(t *testing.T) {
	card := ui.Card("Order", ui.Button("Skip", ui.Act("skip")), ui.Form(ui.Act("order"),
		ui.New(ui.InputProps{Name: "who", Label: "Name", Required: true}),
		ui.Select("size", "Size", ui.Option{Label: "Small", Value: "s"}, ui.Option{Label: "Large", Value: "l"}),
		ui.Checkbox("gift", "Gift"), ui.Hidden("shop", "7"),
	))
	agent := controltest.New().Answer(rind.TypeUserText, ui.Event(card))
	shows(t, chat(t, agent, "order\n2\n\nMei\n2\ny\n", plain.ChatOptions{}), "╭─ Order", "  1. Skip\n  2. Submit")
	got, _ := agent.Inputs()[1].Data.(ui.Answer)
	if all := got.Action() + got.Get("who") + got.Get("size") + got.Get("gift") + got.Get("shop"); all != "orderMeilon7" {
		t.Errorf("%s", got)
	}
}

func TestADemoSaysSoAndOffersItsMessages(t *testing.T) {
	agent := controltest.New()
	agent.State.Demo = true
	shows(t, chat(t, agent, "one\n\n\n", plain.ChatOptions{Suggestions: []string{"two"}}), "DEMO", "> one", "Enter sends: two")
	if got := agent.Inputs(); len(got) != 2 || got[1].Data.(rind.UserText).Content != "two" {
		t.Errorf("%+v", got)
	}
}

func TestAnArtifactsPathKeepsItsSpaces(t *testing.T) {
	var answer, progress strings.Builder
	finished := rind.RunFinished{Status: rind.Completed, Text: "Saved.", Artifacts: []string{"/my  work/a.png"}}
	plain.NewPrinter(&answer, &progress).Print(rind.Event{Type: rind.TypeRunFinished, Data: finished})
	if got := answer.String(); got != "Saved.\n/my  work/a.png\n" {
		t.Errorf("got %q", got)
	}
}
