package ui_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/ui"
)

func everyNode() ui.Node {
	option := ui.Option{Label: "A", Value: "a"}
	return ui.Card("All",
		ui.Row(ui.Col(ui.Box(ui.Spacer("md"), ui.Divider()))), ui.Float("top-right", ui.Badge("new")), ui.Sticky(ui.Icon("check")),
		ui.List(ui.ListItem(ui.Act("item"), ui.Text("one"))), ui.Popover(ui.Button("More", ui.Act("more")), ui.Markdown("*hi*")),
		ui.Heading(2, "Title"), ui.StreamingText("tick"), ui.Image("a.png", "A"), ui.Video("a.mp4"), ui.Thread(), ui.ThemeToggle(),
		ui.Chart("Sales", ui.Point{Label: "May", Value: 2.5, Color: "#0af"}),
		ui.Dropdown(ui.Text("Menu"), ui.MenuItem{Label: "Open", OnClickAction: ui.Act("open")}),
		ui.Form(ui.Act("save").With("row", "7"), ui.Label("Fields"), ui.Input("a", "A"), ui.Textarea("b", "B"), ui.Select("c", "C", option),
			ui.Checkbox("d", "D"), ui.RadioGroup("e", "E", option), ui.ColorPicker("f", "F"), ui.Hidden("g", ""),
			ui.Upload("H", ui.Act("upload")), ui.Submit("Save")),
	)
}

func encode[T any](t testing.TB, value T) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryNodeSurvivesTheWire(t *testing.T) {
	built := everyNode()
	types := map[string]bool{}
	for node := range built.All() {
		types[node.Type()] = true
	}
	if len(types) != 34 {
		t.Errorf("the builders make %d types, want all 34", len(types))
	}
	parsed, err := ui.Parse(encode(t, built))
	if err != nil || !reflect.DeepEqual(parsed, built) {
		t.Errorf("Parse = %s, %v", encode(t, parsed), err)
	}
	var event rind.Event
	if err := json.Unmarshal(encode(t, ui.Event(built)), &event); err != nil {
		t.Fatal(err)
	}
	if decoded, err := rind.Decode[ui.Node](event); err != nil || !reflect.DeepEqual(decoded, built) {
		t.Errorf("Decode = %+v, %v", decoded, err)
	}
}

// The web package's tests draw this file, with its own components and with Melony's renderer.
func TestTheWebTestsHaveEveryNode(t *testing.T) {
	const path = "testdata/every-node.json"
	want := append(encode(t, everyNode()), '\n')
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s (%v) should hold:\n%s", path, err, want)
	}
}

func Example() {
	text, _ := json.Marshal(ui.Button("OK", ui.Act("confirm")))
	fmt.Println(string(text))
	// Output: {"type":"button","props":{"label":"OK","onClickAction":{"type":"ui:action","data":{"action":"confirm"}}},"children":[{"type":"text","props":{"content":"OK","value":"OK"}}]}
}

func TestEitherKitsCaptionIsRead(t *testing.T) {
	got, err := ui.Parse([]byte(`{"type":"button","children":[{"type":"text","props":{"content":"Go"}}]}`))
	if err != nil || !reflect.DeepEqual(got, ui.Button("Go", nil)) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestErrorsSayWhereAndWhatFits(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"table"}`:                                                                                        `no type "table"; use one of card, row`,
		`{"type":"card","children":["hi"]}`:                                                                       `node.children[0]: a node is`,
		`{"type":"card","title":"x"}`:                                                                             `move "title" into props`,
		`{"type":"text"}`:                                                                                         `value is missing; it takes {value, size?`,
		`{"type":"badge","props":{"label":"x","tone":"y"}}`:                                                       `no "tone"; it takes {label, variant?, size?}`,
		`{"type":"row","props":{"gap":"huge"}}`:                                                                   `node.props.gap: "huge" doesn't fit; it takes one of none, xs`,
		`{"type":"row","props":{"background":"url(x)"}}`:                                                          `one of primary`,
		`{"type":"row","props":{"background":"#rrggbb"}}`:                                                         `one of primary`,
		`{"type":"heading","props":{"value":"x","level":7}}`:                                                      `one of 1, 2`,
		`{"type":"select","props":{"name":"x","options":["a"]}}`:                                                  `a list of {label, value, disabled?}`,
		`{"type":"chart","props":{"data":[{"label":"a"}]}}`:                                                       `node.props.data[0]: value is missing`,
		`{"type":"box","props":{"onClickAction":"go"}}`:                                                           `an object {type?, data?}`,
		`{"type":"popover","props":{"trigger":{"type":"nope"}}}`:                                                  `node.props.trigger: there is no type`,
		`{"type":"heading","props":{"value":"x","level":9}}`:                                                      `one of 1, 2, 3, 4, 5, 6`,
		`{"type":"box","x":"` + strings.Repeat("x", 1<<20):                                                        `larger than`,
		`{"type":"box","children":[` + strings.Repeat(`{"type":"box"},`, 2000) + `{"type":"box"}]}`:               `more than 2000 nodes`,
		strings.Repeat(`{"type":"popover","props":{"trigger":`, 30) + `{"type":"box"}` + strings.Repeat(`}}`, 30): `nested more than`,
	} {
		if _, err := ui.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: error %v, want %s", text, err, want)
		}
	}
	if _, err := json.Marshal(ui.Node{}); err == nil {
		t.Error("a node with no type was encoded")
	}
}

func TestARenderersOwnTypeIsKept(t *testing.T) {
	text := []byte(`{"type":"map","props":{"id":"m","zoom":3}}`)
	var node ui.Node
	if err := json.Unmarshal(text, &node); err != nil || node.ID != "m" || !bytes.Equal(encode(t, node), text) {
		t.Errorf("got %+v, %v", node, err)
	}
}

func TestActions(t *testing.T) {
	tree := everyNode()
	var names []string
	for action := range tree.Actions() {
		names = append(names, action.Data.Action())
	}
	if got := strings.Join(names, " "); got != "item more open save upload" {
		t.Errorf("actions: %s", got)
	}
	action := ui.Act("save").With("row", "7")
	for want, event := range map[string]rind.Event{
		`{"action":"save","row":"7"}`: action.Click(),
		`{"action":"save","row":"8"}`: action.Submit(map[string]string{"row": "8"}),
		`{"name":"a","value":"b"}`:    action.Change("a", "b"),
		`{"checked":true,"name":"a"}`: action.Check("a", true),
	} {
		if got := string(encode(t, event.Data)); got != want || event.Type != rind.TypeUIAction {
			t.Errorf("%s %s, want %s", event.Type, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(encode(f, everyNode()))
	f.Add([]byte(`{"type":"button","props":{"id":"b","width":1e3},"children":[{"type":"icon","props":{"name":"x"}}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		node, err := ui.Parse(text)
		if err != nil {
			return
		}
		first := encode(t, node)
		again, err := ui.Parse(first)
		if err != nil || !bytes.Equal(encode(t, again), first) {
			t.Errorf("%s reads back as %+v, %v", first, again, err)
		}
	})
}
