package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/ui"
)

func editRequest() rind.ApprovalRequest {
	return rind.ApprovalRequest{ID: "r1", CallID: "1", Tool: "edit_file", Summary: "Edit price.go", Diff: editDiff, Always: "file edits"}
}

func asking(t *testing.T, request rind.ApprovalRequest, width, height int) *rig {
	agent := controltest.New().Answer(rind.TypeUserText, call("1", request.Tool, `{"path":"price.go"}`), request.Event())
	r := newRig(t, agent, width, height)
	r.turn("go")
	return r
}

func TestApprovalAnswers(t *testing.T) {
	for keys, want := range map[string]rind.ApprovalResponse{
		ctrl('y'):              {Decision: rind.Yes},
		enter:                  {Decision: rind.Yes},
		"y" + enter:            {Decision: rind.Yes},
		down + enter:           {Decision: rind.Always},
		down + down + enter:    {Decision: rind.Always, Save: true},
		ctrl('n'):              {Decision: rind.No},
		esc:                    {Decision: rind.No},
		"a five, then" + enter: {Decision: rind.No, Note: "a five, then"},
	} {
		r := asking(t, editRequest(), 80, 24)
		r.arm()
		r.golden("approval")
		r.keys(keys)
		want.ID = "r1"
		if lastInput[rind.ApprovalResponse](r, 2) != want {
			t.Errorf("%q gave %+v", keys, r.agent.Inputs()[1].Data)
		}
	}
}

func TestKeysOnTheirWayDontAnswer(t *testing.T) {
	r := asking(t, editRequest(), 80, 24)
	r.keys(enter + ctrl('y') + ctrl('n') + "yes")
	r.keys(esc)
	r.arm()
	stale := armMsg{r.approval, r.approval.guard}
	r.keys(enter) // ends a message begun before the dialog was ready
	r.Update(stale)
	r.keys(enter)
	lastInput[rind.UserText](r, 1)
	r.shows("Allow edit_file?", "queued: yes")

	r.arm()
	r.keys(ctrl('n'))
	if got := lastInput[rind.UserText](r, 3); got.Content != "yes" {
		t.Errorf("the queued message came as %+v", got)
	}
}

func TestALongDangerousCommandCanAllBeRead(t *testing.T) {
	command := numbered(1, 50) + strings.Repeat("x", 90) + "END"
	r := asking(t, rind.ApprovalRequest{ID: "r1", Tool: "bash", Command: command, Dangerous: true, Always: "rm"}, 40, 14)
	r.arm()
	var seen string
	for range 60 {
		r.shows("DANGEROUS", "Yes", "❯ No")
		r.lacks("Always")
		seen += r.screen()
		r.keys(pageDn)
	}
	for _, line := range append(strings.Split(numbered(1, 50), "\n"), "END") {
		if !strings.Contains(seen, line) {
			t.Fatalf("%q never showed", line)
		}
	}
}

func TestPendingApprovalsAreAskedOneARunAlsoAfterResume(t *testing.T) {
	second := by("painter", rind.ApprovalRequest{ID: "r2", Tool: "bash", Command: "make"}.Event())
	agent := controltest.New().Answer(rind.TypeApprovalResponse, second)
	agent.History = []rind.Event{editRequest().Event(), second}
	r := newRig(t, agent, 80, 24)
	r.shows("Allow edit_file? 1 more waiting")
	r.arm()
	r.keys(ctrl('y'))
	r.settle()
	r.keys(ctrl('y')) // a bounce of the same key
	lastInput[rind.ApprovalResponse](r, 1)
	r.shows("painter › Allow bash?", "$ make")
}

func orderForm() ui.Node {
	return ui.Card("Order",
		ui.Row(ui.Card("Draft A", ui.Text("清晨的果园"), ui.Button("Pick A", ui.Act("pick").With("draft", "a"))),
			ui.Card("Draft B", ui.Button("Pick B", ui.Act("pick").With("draft", "b")))),
		ui.Chart("Sold", ui.Point{Label: "melon", Value: 8}, ui.Point{Label: "plum", Value: 2}),
		ui.Form(ui.Act("order"),
			ui.New(ui.InputProps{Name: "who", Label: "Name", Required: true}),
			ui.Select("size", "Size", ui.Option{Label: "Small", Value: "s"}, ui.Option{Label: "Large", Value: "l"}),
			ui.Checkbox("gift", "Gift"), ui.Hidden("shop", "7"), ui.Submit("Send"),
		),
	)
}

func TestACardWorksByKeyboard(t *testing.T) {
	r := newRig(t, controltest.New().Answer(rind.TypeUserText, ui.Event(orderForm())), 80, 30)
	r.turn("order")
	r.golden("card")
	r.keys("\t\t\t\t\t\t" + enter)
	r.shows("Name is required")
	r.keys(up + up + up + "阿梅")
	if at, cursor := r.locate("阿梅"), r.View().Cursor; cursor.X != at.X+4 || cursor.Y != at.Y {
		t.Errorf("the cursor is at %v in\n%s", cursor.Position, r.screen())
	}
	r.keys(enter + right + right + "\t \t" + enter)
	got := lastInput[ui.Answer](r, 2)
	if all := got.Action() + got.Get("who") + got.Get("size") + got.Get("gift") + got.Get("shop"); all != "order阿梅lon7" {
		t.Errorf("%s", got)
	}
}

func TestACardWorksByMouseAndIsUpdatedInPlace(t *testing.T) {
	first, second := ui.Event(orderForm()), ui.Event(ui.Text("Thanks"))
	first.ID, second.ID = "card", "card"
	r := newRig(t, controltest.New().Answer(rind.TypeUserText, first).Answer(rind.TypeUIAction, second), 80, 30)
	r.turn("order")
	r.Update(tea.MouseClickMsg(r.locate("Pick B")))
	r.Update(tea.MouseReleaseMsg(r.locate("Pick B")))
	if got := lastInput[ui.Answer](r, 2); got.Get("draft") != "b" {
		t.Errorf("%s", got)
	}
	r.shows("Thanks")
	r.lacks("Pick")
}

func TestAnApprovalSaysWhyItIsAsked(t *testing.T) {
	request := rind.ApprovalRequest{ID: "r1", Tool: "bash", Command: "cat ../notes", Reason: "/notes is outside the project"}
	if screen := asking(t, request, 80, 24).View().Content; !strings.Contains(screen, "Why: /notes is outside the project") {
		t.Errorf("the screen is\n%s", screen)
	}
}
