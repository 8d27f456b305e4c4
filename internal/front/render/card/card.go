// Package card draws a ui node in a terminal, and holds what its controls are set to.
package card

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/ui"
)

// A Kind says how a control is used.
type Kind int

// The kinds.
const (
	Button Kind = iota
	Text
	Choice
	Check
)

// Checked is the value of a ticked [Check].
const Checked = "on"

// A Control is a part of a card that can be pressed or set.
type Control struct {
	Kind Kind
	// Label is safe to print; Value and Options are the node's own.
	Label   string
	Value   string
	Options []ui.Option

	Required, Secret, Multiline bool

	name, placeholder, initial, variant string
	// role is a button's: "submit", "reset" or another word.
	role   string
	action *ui.Action
	form   *form
	card   *Card
}

type form struct {
	action *ui.Action
	fields []*Control
}

// A Card is a node and the state of its controls.
type Card struct {
	// Controls are those that can be used, in reading order.
	Controls []*Control

	root part
	// question is the id of a card that takes one answer, and fields are all of its fields.
	question string
	fields   []*Control
}

// A part is a node with the control that it stands for, if any.
type part struct {
	props    ui.Props
	control  *Control
	children []part
}

// New returns a card with every field at its default.
func New(node ui.Node) *Card {
	c := new(Card)
	if question.Is(node) {
		c.question = node.ID
	}
	c.root = c.build(node, nil)
	return c
}

// Close ends a question at the user's next input, and shows that input's values
// if it is the answer. Any other card stays as it is.
func (c *Card) Close(input rind.Event) {
	if c.question == "" {
		return
	}
	c.Controls = nil
	answer, _ := rind.Decode[ui.Answer](input) // a message answers no question
	if question.Answered(answer) != c.question {
		return
	}
	for _, field := range c.fields {
		if _, sent := answer[field.name]; sent {
			field.Value = answer.Get(field.name)
		}
	}
}

func (c *Card) build(node ui.Node, in *form) part {
	p := part{props: node.Props}
	children := node.Children
	switch props := node.Props.(type) {
	case ui.FormProps:
		in = &form{action: props.OnSubmitAction}
		if !hasSubmit(node) {
			children = append(slices.Clip(children), ui.Submit("Submit"))
		}
	case ui.DropdownProps:
		var items []ui.Node
		for _, item := range props.Items {
			items = append(items, ui.Button(item.Label, item.OnClickAction))
		}
		children = append(slices.Clip(children), ui.Row(items...))
	case ui.PopoverProps:
		if props.Trigger != nil {
			children = append([]ui.Node{*props.Trigger}, children...)
		}
	case ui.HiddenProps:
		if in != nil {
			in.fields = append(in.fields, &Control{Kind: Text, name: props.Name, Value: props.Value, initial: props.Value})
		}
	}
	if control, disabled := control(node); control != nil {
		control.Label = plaintext.Line(cmp.Or(control.Label, control.name, "Choose"), 200)
		control.initial, control.form, control.card, p.control = control.Value, in, c, control
		inert := control.Kind == Button && control.action == nil && (in == nil || control.role == "button")
		if !disabled && !inert {
			c.Controls = append(c.Controls, control)
			if in != nil && control.Kind != Button {
				in.fields = append(in.fields, control)
				c.fields = append(c.fields, control)
			}
		}
	}
	for _, child := range children {
		p.children = append(p.children, c.build(child, in))
	}
	return p
}

func hasSubmit(node ui.Node) bool {
	for n := range node.All() {
		if b, ok := n.Props.(ui.ButtonProps); ok && submits(b.Type, b.OnClickAction) {
			return true
		}
	}
	return false
}

func submits(role string, action *ui.Action) bool {
	return role == "submit" || role == "" && action == nil
}

func control(node ui.Node) (c *Control, disabled bool) {
	switch p := node.Props.(type) {
	case ui.ButtonProps:
		return &Control{Label: p.Label, role: p.Type, variant: p.Variant, action: p.OnClickAction}, p.Disabled
	case ui.BoxProps:
		return clickable(node, p.OnClickAction), false
	case ui.ListItemProps:
		return clickable(node, p.OnClickAction), false
	case ui.InputProps:
		return &Control{
			Kind: Text, name: p.Name, Label: p.Label, Value: p.DefaultValue, placeholder: p.Placeholder,
			Required: p.Required, Secret: p.InputType == "password", action: p.OnChangeAction,
		}, p.Disabled
	case ui.TextareaProps:
		return &Control{
			Kind: Text, name: p.Name, Label: p.Label, Value: p.DefaultValue, placeholder: p.Placeholder,
			Required: p.Required, Multiline: true, action: cmp.Or(p.OnChangeAction, p.OnSubmitAction),
		}, p.Disabled
	case ui.ColorPickerProps:
		return &Control{
			Kind: Text, name: p.Name, Label: p.Label, Value: p.DefaultValue, placeholder: "#rrggbb", action: p.OnChangeAction,
		}, p.Disabled
	case ui.SelectProps:
		return &Control{
			Kind: Choice, name: p.Name, Label: p.Label, Value: p.DefaultValue, Options: enabled(p.Options),
			Required: p.Required, action: p.OnChangeAction,
		}, p.Disabled
	case ui.RadioGroupProps:
		return &Control{
			Kind: Choice, name: p.Name, Label: p.Label, Value: p.DefaultValue, Options: enabled(p.Options), action: p.OnChangeAction,
		}, p.Disabled
	case ui.CheckboxProps:
		c = &Control{Kind: Check, name: p.Name, Label: p.Label, action: p.OnChangeAction}
		if p.Checked {
			c.Value = Checked
		}
		return c, p.Disabled
	}
	return nil, false
}

// clickable names a box or a list item after the first text in it.
func clickable(node ui.Node, action *ui.Action) *Control {
	if action == nil {
		return nil
	}
	c := &Control{action: action}
	for n := range node.All() {
		switch p := n.Props.(type) {
		case ui.TextProps:
			c.Label = cmp.Or(c.Label, p.Value)
		case ui.HeadingProps:
			c.Label = cmp.Or(c.Label, p.Value)
		}
	}
	return c
}

func enabled(options []ui.Option) []ui.Option {
	return slices.DeleteFunc(slices.Clone(options), func(o ui.Option) bool { return o.Disabled })
}

// Fields returns the controls that must be filled in before this one is sent:
// a submit button's form, those of a question, or a field itself.
func (c *Control) Fields() []*Control {
	if c.Kind != Button {
		return []*Control{c}
	}
	return slices.DeleteFunc(slices.Clone(c.carried()), func(f *Control) bool { return f.Label == "" })
}

// Submits reports whether the control sends its form, and so waits for the required fields.
func (c *Control) Submits() bool {
	return c.Kind == Button && c.form != nil && submits(c.role, c.action)
}

// carried returns the fields whose values go with a press of the button.
func (c *Control) carried() []*Control {
	asks := c.card.question != ""
	switch {
	case c.Submits(), asks && c.form != nil:
		return c.form.fields
	case asks:
		return c.card.fields
	}
	return nil
}

// Sends reports whether [Control.Send] has an event to give.
func (c *Control) Sends() bool { return c.action != nil || c.Kind == Button && c.role != "reset" }

// Send returns the event for a pressed button or a changed field, or the zero
// Event if there is none. The error names a required field that is empty.
func (c *Control) Send() (rind.Event, error) {
	switch {
	case c.Submits():
		return c.form.submit(c.action)
	case c.Kind == Button && c.form != nil && c.role == "reset":
		for _, field := range c.form.fields {
			field.Value = field.initial
		}
	}
	switch {
	case c.action == nil:
		return rind.Event{}, nil
	case c.Kind == Button:
		return c.action.Submit(values(c.carried())), nil
	case c.Kind == Check:
		return c.action.Check(c.name, c.Value == Checked), nil
	}
	return c.action.Change(c.name, c.Value), nil
}

// submit lays the button's own data, if it has any, over the form's.
func (f *form) submit(button *ui.Action) (rind.Event, error) {
	for _, field := range f.fields {
		if field.Required && strings.TrimSpace(field.Value) == "" {
			return rind.Event{}, fmt.Errorf("%s is required", field.Label)
		}
	}
	action := ui.Action{Type: cmp.Or(f.action, button, new(ui.Action)).Type, Data: ui.Answer{}}
	for _, part := range []*ui.Action{f.action, button} {
		if part != nil && cmp.Or(part.Type, rind.TypeUIAction) == cmp.Or(action.Type, rind.TypeUIAction) {
			maps.Copy(action.Data, part.Data)
		}
	}
	return action.Submit(values(f.fields)), nil
}

func values(fields []*Control) map[string]string {
	byName := map[string]string{}
	for _, field := range fields {
		if field.Kind == Text || field.Value != "" {
			byName[field.name] = field.Value
		}
	}
	return byName
}
