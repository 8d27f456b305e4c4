package question

import (
	"strconv"
	"strings"

	"github.com/rind/rind/ui"
)

// repeatMark comes before the number that tells apart fields which the model gave one name.
const repeatMark = "#_"

// A field is what the nodes that hold a value have in common.
type field struct {
	name, label, initial string
	options              []ui.Option

	checkbox, password, hidden bool
}

// ticked is a checkbox's value in a form. One that isn't ticked has none.
const ticked = "on"

func fieldOf(node *ui.Node) (field, bool) {
	switch p := node.Props.(type) {
	case ui.InputProps:
		return field{name: p.Name, label: p.Label, initial: p.DefaultValue, password: p.InputType == "password"}, true
	case ui.TextareaProps:
		return field{name: p.Name, label: p.Label, initial: p.DefaultValue}, true
	case ui.ColorPickerProps:
		return field{name: p.Name, label: p.Label, initial: p.DefaultValue}, true
	case ui.SelectProps:
		return field{name: p.Name, label: p.Label, initial: p.DefaultValue, options: p.Options}, true
	case ui.RadioGroupProps:
		return field{name: p.Name, label: p.Label, initial: p.DefaultValue, options: p.Options}, true
	case ui.HiddenProps:
		return field{name: p.Name, initial: p.Value, hidden: true}, true
	case ui.CheckboxProps:
		box := field{name: p.Name, label: p.Label, checkbox: true}
		if p.Checked && p.Disabled {
			box.initial = ticked // no form sends it, and no one can untick it
		}
		return box, true
	}
	return field{}, false
}

func fields(root *ui.Node) []field {
	var found []field
	for node := range root.All() {
		if f, ok := fieldOf(node); ok {
			found = append(found, f)
		}
	}
	return found
}

// givenName is the name that the model gave the field.
func (f field) givenName() string {
	name, _, _ := strings.Cut(f.name, repeatMark)
	return name
}

// quieten gives each field a name of its own, and no action: each would be a
// call to the model, and would end the question half answered.
func quieten(root *ui.Node) {
	uses := map[string]int{keyQuestion: 1, keyChoice: 1, keySummary: 1}
	for node := range root.All() {
		f, ok := fieldOf(node)
		if !ok {
			continue
		}
		name := f.givenName()
		uses[name]++
		if count := uses[name]; count > 1 {
			name += repeatMark + strconv.Itoa(count)
		}
		node.Props = quiet(node.Props, name)
	}
}

func quiet(props ui.Props, name string) ui.Props {
	switch p := props.(type) {
	case ui.InputProps:
		p.Name, p.OnChangeAction = name, nil
		return p
	case ui.TextareaProps:
		p.Name, p.OnChangeAction, p.OnSubmitAction = name, nil, nil
		return p
	case ui.ColorPickerProps:
		p.Name, p.OnChangeAction = name, nil
		return p
	case ui.SelectProps:
		p.Name, p.OnChangeAction = name, nil
		return p
	case ui.RadioGroupProps:
		p.Name, p.OnChangeAction = name, nil
		return p
	case ui.CheckboxProps:
		p.Name, p.OnChangeAction = name, nil
		return p
	case ui.HiddenProps:
		p.Name = name
		return p
	}
	return props
}
