package question

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rind/rind/ui"
)

// A Reading is an answer, worded for each of its readers.
type Reading struct {
	// Message is for the model, and is all that holds a password.
	Message string
	// Stored is the message with its passwords masked.
	Stored string
	// Shown is the answer as front ends get it: masked too, and with a [Summary].
	Shown ui.Answer
}

// Read makes sense of an answer to a question. Of the answer it takes only the
// fields and which control was used; the rest comes from the question.
func Read(root ui.Node, answer ui.Answer) (Reading, error) {
	all := choices(&root, &root)
	at := slices.IndexFunc(all, func(c choice) bool { return c.action.Data.Get(keyChoice) == answer.Get(keyChoice) })
	if at < 0 {
		return Reading{}, errors.New("the answer is from none of the card's controls; send an action's data as it is, with the fields")
	}
	chosen := all[at]
	chosen.label = distinctLabel(all, at)

	var entered, masked []entry
	shown := maps.Clone(chosen.action.Data)
	for _, f := range fields(chosen.scope) {
		value := f.initial
		if _, sent := answer[f.name]; sent {
			value = answer.Get(f.name)
		}
		entered = append(entered, entry{f, value})
		if f.password && value != "" {
			value = Mask
		}
		masked = append(masked, entry{f, value})
		shown[f.name] = encode(value)
	}
	shown[keySummary] = encode(summarise(chosen.label, masked))
	return Reading{Message: chosen.message(entered), Stored: chosen.message(masked), Shown: shown}, nil
}

// A choice is one way to answer.
type choice struct {
	action *ui.Action
	label  string
	// scope is the form that it is in, or else the whole question. Its fields go with the answer.
	scope *ui.Node
}

func choices(node, scope *ui.Node) []choice {
	var found []choice
	add := func(action *ui.Action, label string) {
		if action != nil {
			found = append(found, choice{action, label, scope})
		}
	}
	switch props := node.Props.(type) {
	case ui.FormProps:
		scope = node
	case ui.ButtonProps:
		form, inForm := scope.Props.(ui.FormProps)
		if inForm && props.Type == "submit" && props.OnClickAction == nil {
			add(form.OnSubmitAction, props.Label)
		}
		add(props.OnClickAction, props.Label)
	case ui.BoxProps:
		add(props.OnClickAction, firstWords(node))
	case ui.ListItemProps:
		add(props.OnClickAction, firstWords(node))
	case ui.DropdownProps:
		for _, item := range props.Items {
			add(item.OnClickAction, item.Label)
		}
	case ui.PopoverProps:
		if props.Trigger != nil {
			found = choices(props.Trigger, scope)
		}
	}
	for i := range node.Children {
		found = append(found, choices(&node.Children[i], scope)...)
	}
	return found
}

func firstWords(root *ui.Node) string {
	words := ""
	for node := range root.All() {
		switch p := node.Props.(type) {
		case ui.TextProps:
			words = cmp.Or(words, p.Value)
		case ui.HeadingProps:
			words = cmp.Or(words, p.Value)
		case ui.CardProps:
			words = cmp.Or(words, p.Title)
		case ui.ImageProps:
			words = cmp.Or(words, p.Alt, p.Src)
		}
	}
	return cmp.Or(words, "Choose")
}

// distinctLabel numbers a choice that has the same words as another.
func distinctLabel(all []choice, at int) string {
	label := all[at].label
	place, count := 0, 0
	for i, c := range all {
		if c.label == label {
			count++
		}
		if i == at {
			place = count
		}
	}
	if count == 1 {
		return label
	}
	return fmt.Sprintf("%s (%d of %d)", label, place, count)
}

// An entry is a field and its value.
type entry struct {
	field
	value string
}

func (c choice) message(entries []entry) string {
	data := maps.Clone(c.action.Data)
	delete(data, keyQuestion)
	delete(data, keyChoice)
	for _, group := range byName(entries) {
		data[group[0].givenName()] = valueOf(group)
	}
	return fmt.Sprintf("Answered in the UI with %s: %s", encode(c.label), encode(data))
}

// byName gathers the fields that the model gave one name, in the order of the card.
func byName(entries []entry) [][]entry {
	var groups [][]entry
	for _, e := range entries {
		at := slices.IndexFunc(groups, func(group []entry) bool { return group[0].givenName() == e.givenName() })
		if at < 0 {
			groups = append(groups, []entry{e})
		} else {
			groups[at] = append(groups[at], e)
		}
	}
	return groups
}

// valueOf gives a lone checkbox as true or false, and fields of one name as a
// list, in which each ticked box is its label.
func valueOf(group []entry) json.RawMessage {
	if len(group) == 1 && group[0].checkbox {
		return encode(group[0].value != "")
	}
	if len(group) == 1 {
		return encode(group[0].value)
	}
	values := []string{}
	for i, e := range group {
		if !e.checkbox {
			values = append(values, e.value)
		} else if e.value != "" {
			values = append(values, cmp.Or(e.label, fmt.Sprintf("box %d", i+1)))
		}
	}
	return encode(values)
}

// summarise words an answer as the card did: by labels, without what was left empty.
func summarise(pressed string, entries []entry) string {
	parts := []string{pressed}
	for _, e := range entries {
		label := cmp.Or(e.label, e.givenName())
		switch {
		case e.hidden || e.value == "":
		case e.checkbox:
			parts = append(parts, label)
		default:
			parts = append(parts, fmt.Sprintf("%s: %.200s", strings.TrimRight(label, ":： "), e.valueLabel()))
		}
	}
	return strings.Join(parts, " · ")
}

func (e entry) valueLabel() string {
	for _, option := range e.options {
		if option.Value == e.value {
			return cmp.Or(option.Label, e.value)
		}
	}
	return e.value
}

// encode leaves <, > and & as they were typed.
func encode[T string | bool | []string | ui.Answer](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode
	return bytes.TrimSpace(text.Bytes())
}
