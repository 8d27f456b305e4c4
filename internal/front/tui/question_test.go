package tui

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/ui"
)

func asked(node ui.Node) rind.Event {
	question.Ask(&node)
	return rind.Event{ID: node.ID, Type: rind.TypeUI, Data: node}
}

func (r *rig) click(text string) {
	at := r.locate(text)
	r.Update(tea.MouseClickMsg(at))
	r.Update(tea.MouseReleaseMsg(at))
}

func TestAQuestionTakesOneAnswer(t *testing.T) {
	agent := controltest.New().Answer(rind.TypeUserText, asked(ui.Button("Keep it", nil)))
	r := newRig(t, agent.Answer(rind.TypeUIAction, asked(ui.Button("Publish", nil))), 80, 30)
	r.turn("draft")
	r.click("Keep it")
	r.click("Keep it")
	r.settle()
	r.click("Publish")
	r.clock = r.clock.Add(time.Second)
	r.click("Keep it")
	if got := lastInput[ui.Answer](r, 2); got.Action() != "Keep it" {
		t.Errorf("%s", got)
	}
	r.click("Publish")
	if got := lastInput[ui.Answer](r, 3); got.Action() != "Publish" {
		t.Errorf("%s", got)
	}
}

func TestAnyButtonOfAQuestionSendsItsFields(t *testing.T) {
	title := ui.New(ui.InputProps{Name: "title", Label: "Title", OnChangeAction: ui.Act("typed")})
	empty := ui.New(ui.InputProps{Name: "tag", Label: "Tag", Required: true})
	card := ui.Col(title, empty, ui.Button("Publish", ui.Act("publish")), ui.Button("Cancel", ui.Act("cancel")))
	r := newRig(t, controltest.New().Answer(rind.TypeUserText, asked(card)), 80, 30)
	r.turn("draft")
	r.keys("\t夜市" + enter)
	r.click("Cancel")
	if got := lastInput[ui.Answer](r, 2); got.Action()+got.Get("title") != "cancel夜市" {
		t.Errorf("%s", got)
	}
}

func TestAResumedQuestionShowsItsAnswer(t *testing.T) {
	password := ui.New(ui.InputProps{Name: "pw", Label: "Password", InputType: "password"})
	card := asked(ui.Form(nil, ui.RadioGroup("mood", "Mood", ui.Option{Label: "Calm", Value: "m2"}), password))
	root := card.Data.(ui.Node)
	answer := root.Props.(ui.FormProps).OnSubmitAction.Submit(map[string]string{"mood": "m2", "pw": "hunter2"})
	reading, err := question.Read(root, answer.Data.(ui.Answer))
	if err != nil {
		t.Fatal(err)
	}
	agent := controltest.New()
	agent.History = []rind.Event{card, {Type: rind.TypeUIAction, Data: reading.Shown}}
	r := newRig(t, agent, 80, 30)
	r.shows("● Calm", "❯ Send · Mood: Calm · Password: ••••••")
	r.click("[ Send ]")
	if r.runner.current != nil {
		t.Error("it was answered again")
	}
}

func TestASubmitButtonKeepsItsOwnData(t *testing.T) {
	later := ui.New(ui.ButtonProps{Label: "Later", Type: "submit", OnClickAction: ui.Act("later")})
	r := newRig(t, controltest.New().Answer(rind.TypeUserText, ui.Event(ui.Form(ui.Act("now").With("post", "7"), later))), 80, 30)
	r.turn("draft")
	r.click("Later")
	if got := lastInput[ui.Answer](r, 2); got.Action()+got.Get("post") != "later7" {
		t.Errorf("%s", got)
	}
}
