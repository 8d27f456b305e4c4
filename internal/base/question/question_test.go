package question_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/ui"
)

// ask returns a question as a reader gets it.
func ask(t *testing.T, node ui.Node) (read ui.Node) {
	t.Helper()
	if !question.Ask(&node) {
		t.Fatal("it asks nothing")
	}
	text, err := json.Marshal(node)
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	if err != nil || !question.Is(read) {
		t.Fatalf("%v in %s", err, text)
	}
	return read
}

// press answers with the nth button, counted from 0.
func press(t *testing.T, root ui.Node, n int, fields map[string]string) question.Reading {
	t.Helper()
	var form *ui.Action
	var actions []*ui.Action
	for node := range root.All() {
		switch p := node.Props.(type) {
		case ui.FormProps:
			form = p.OnSubmitAction
		case ui.ButtonProps:
			if p.Type == "submit" {
				p.OnClickAction = form
			}
			actions = append(actions, p.OnClickAction)
		}
	}
	reading, err := question.Read(root, actions[n].Submit(fields).Data.(ui.Answer))
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

func TestTheModelGetsWhatWasPressedAndEntered(t *testing.T) {
	bare := func(label string) ui.Node { return ui.Button(label, nil) }
	own := ui.New(ui.ButtonProps{Label: "Later", Type: "submit", OnClickAction: new(ui.Action).With("when", "friday")})
	moods := ui.RadioGroup("mood", "Mood", ui.Option{Label: "Calm", Value: "m2"})
	note := func(id string) ui.Node {
		return ui.Form(nil, ui.Hidden("id", id), ui.Input("note", "Note"), bare("Save "+id))
	}
	for name, c := range map[string]struct {
		card   ui.Node
		button int
		fields map[string]string
		want   string
	}{
		"cancel":                 {ui.Form(ui.Act("publish").With("post", "7"), bare("Publish"), bare("Cancel")), 1, nil, `"Cancel": {"post":"7"}`},
		"a submit button's data": {ui.Form(ui.Act("go"), own), 0, nil, `"Later": {"action":"go","when":"friday"}`},
		"an input and no form": {
			ui.Row(ui.Input("title", ""), ui.Button("Use", ui.Act("use"))), 0, map[string]string{"title": "<夜>"},
			`"Use": {"action":"use","title":"<夜>"}`,
		},
		"boxes": {
			ui.Col(ui.Checkbox("top", "Egg"), ui.Checkbox("top", "Corn"), ui.Checkbox("top", "Nori"), ui.Checkbox("gift", "Gift")), 0,
			map[string]string{"top": "on", "top#_3": "on"}, `"Send": {"action":"submit","gift":false,"top":["Egg","Nori"]}`,
		},
		"a lone radio group": {moods, 0, map[string]string{"mood": "m2"}, `"Send": {"action":"submit","mood":"m2"}`},
		"twins with empty data": {
			ui.Row(ui.Button("Keep", new(ui.Action)), ui.Button("Keep", new(ui.Action))), 1, nil, `"Keep (2 of 2)": {"action":"Keep"}`,
		},
		"two forms": {
			ui.Row(note("a"), note("b")), 1, map[string]string{"note": "first", "note#_2": "second"},
			`"Save b": {"action":"Save b","id":"b","note":"second"}`,
		},
		"a field with a reserved name": {ui.Input("_choice", ""), 0, nil, `"Send": {"_choice":"","action":"submit"}`},
	} {
		if got := press(t, ask(t, c.card), c.button, c.fields).Message; got != "Answered in the UI with "+c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAFieldSendsNothingByItself(t *testing.T) {
	card := ask(t, ui.New(ui.InputProps{Name: "q", OnChangeAction: ui.Act("search")}))
	if actions := slices.Collect(card.Actions()); len(actions) != 1 || actions[0].Data.Action() != "submit" {
		t.Errorf("the actions are %v", actions)
	}
}

func TestOnlyTheModelGetsAPassword(t *testing.T) {
	card := ask(t, ui.Form(nil, ui.New(ui.InputProps{Name: "pw", Label: "Password:", InputType: "password"}),
		ui.Select("mood", "Mood", ui.Option{Label: "Calm", Value: "m2"}), ui.Checkbox("gift", "Gift"), ui.Hidden("shop", "7")))
	reading := press(t, card, 0, map[string]string{"pw": "hunter2", "mood": "m2", "gift": "on", "stray": "hunter2"})
	shown, _ := json.Marshal(reading.Shown)
	if !strings.Contains(reading.Message, "hunter2") || strings.Contains(reading.Stored+string(shown), "hunter2") {
		t.Errorf("%s\n%s\n%s", reading.Message, reading.Stored, shown)
	}
	summary := question.Summary(rind.Event{Type: rind.TypeUIAction, Data: reading.Shown})
	if summary != "Send · Password: •••••• · Mood: Calm · Gift" || !question.HasPassword(reading.Shown) {
		t.Error(summary)
	}
}

func TestAQuestionIsOpenUntilTheUserSpeaks(t *testing.T) {
	card := ask(t, ui.Button("Go", nil))
	asked := rind.Event{ID: card.ID, Type: rind.TypeUI, Data: card}
	answer, message := card.Props.(ui.ButtonProps).OnClickAction.Click(), rind.UserText{Content: "hi"}.Event()
	if _, err := question.Open([]rind.Event{message, asked, rind.Notice{}.Event()}, card.ID); err != nil {
		t.Error(err)
	}
	for want, events := range map[string][]rind.Event{"answered already": {asked, answer}, "gone on": {asked, message}, "no longer": nil} {
		if _, err := question.Open(events, card.ID); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func randomTree(random *rand.Rand, depth int) ui.Node {
	action := []*ui.Action{nil, {}, ui.Act("go"), {Type: rind.TypeApprovalResponse}}[random.IntN(4)]
	name := []string{"a", "b", "a#_2", "_question"}[random.IntN(4)]
	role := []string{"", "submit", "button", "reset"}[random.IntN(4)]
	nodes := []ui.Node{
		ui.New(ui.ButtonProps{Label: name, Type: role, OnClickAction: action, Disabled: random.IntN(5) == 0}),
		ui.New(ui.InputProps{Name: name, OnChangeAction: action}), ui.Checkbox(name, name), ui.Text(name),
	}
	if depth > 0 {
		children := []ui.Node{randomTree(random, depth-1), randomTree(random, depth-1)}
		nodes = append(nodes, ui.Form(action, children...), ui.Row(children...), ui.ListItem(action, children...),
			ui.Popover(ui.Button("More", nil), children...), ui.Dropdown(ui.Button("Menu", nil), ui.MenuItem{Label: name, OnClickAction: action}))
	}
	return nodes[random.IntN(len(nodes))]
}

func TestEveryActionOfAnyQuestionAnswersIt(t *testing.T) {
	for seed := range uint64(2000) {
		card := randomTree(rand.New(rand.NewPCG(seed, 0)), 3)
		asks := question.Ask(&card)
		text, _ := json.Marshal(card)
		for action := range card.Actions() {
			sent := action.Click()
			answer := sent.Data.(ui.Answer)
			_, err := question.Read(card, answer)
			if err != nil || !asks || sent.Type != rind.TypeUIAction || question.Answered(answer) != card.ID {
				t.Fatalf("seed %d: %s gives %v in %s", seed, answer, err, text)
			}
		}
		if !asks && strings.Contains(string(text), `"name"`) {
			t.Fatalf("seed %d: nothing sends the fields of %s", seed, text)
		}
	}
}
