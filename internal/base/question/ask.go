package question

import (
	"crypto/rand"
	"maps"
	"slices"
	"strconv"

	"github.com/rind/rind"
	"github.com/rind/rind/ui"
)

// Ask makes a tree a question if it has a field or anything to press, and
// reports whether it did. Every action becomes a ui:action, so that no click can
// pose as consent or a command.
func Ask(root *ui.Node) bool {
	disarm(root)
	quieten(root)
	giveActions(root, nil)
	if needsOneForm(root, false) {
		makeOneForm(root)
	}
	for node := range root.All() {
		if _, ok := node.Props.(ui.FormProps); ok {
			chooseSubmit(node)
		}
	}
	id := idPrefix + rand.Text()
	count := 0
	for action := range root.Actions() {
		count++
		*action = *action.With(keyQuestion, id).With(keyChoice, strconv.Itoa(count))
		action.Type = rind.TypeUIAction
	}
	if count > 0 {
		root.ID = id
	}
	return count > 0
}

// disarm keeps the type that the model gave an action as that action's name.
func disarm(root *ui.Node) {
	for action := range root.Actions() {
		if action.Type != "" && action.Type != rind.TypeUIAction && action.Data.Action() == "" {
			*action = *action.With("action", action.Type)
		}
	}
}

// submits follows HTML, where a button in a form submits unless it has another job.
func submits(button ui.ButtonProps) bool {
	return button.Type == "submit" || button.Type == "" && button.OnClickAction == nil
}

// giveActions gives every button an action that says all there is to say of pressing it.
// submit is the action of the form around the node, if there is one.
func giveActions(node *ui.Node, submit *ui.Action) {
	switch props := node.Props.(type) {
	case ui.FormProps:
		submit = formAction(node, props)
	case ui.PopoverProps:
		if len(fields(node)) > 0 {
			node.Props = ui.ColProps{} // a closed popover would lose what was entered
		}
	case ui.ButtonProps:
		if props.Type == "reset" {
			props.OnClickAction = nil
		} else {
			props.OnClickAction = buttonAction(props, submit)
		}
		node.Props = props
	}
	for i := range node.Children {
		giveActions(&node.Children[i], submit)
	}
}

// formAction returns a form's action, and sees that the form has a button for it.
func formAction(form *ui.Node, props ui.FormProps) *ui.Action {
	submit := &ui.Action{}
	if props.OnSubmitAction != nil {
		submit.Data = maps.Clone(props.OnSubmitAction.Data)
	}
	submitters := 0
	for _, node := range buttons(form) {
		if submits(node.Props.(ui.ButtonProps)) {
			submitters++
		}
	}
	// Several buttons are the choice on offer; a lone one with another job is not.
	if submitters == 0 && props.OnSubmitAction != nil && len(buttons(form)) < 2 {
		form.Children = append(form.Children, ui.Submit("Send"))
	}
	if submitters > 1 {
		delete(submit.Data, "action") // "publish" would be untrue of Cancel
	}
	return submit
}

func buttonAction(button ui.ButtonProps, submit *ui.Action) *ui.Action {
	data := ui.Answer{}
	if submit != nil {
		maps.Copy(data, submit.Data)
	}
	if !submits(button) {
		delete(data, "action")
	}
	if button.OnClickAction != nil {
		maps.Copy(data, button.OnClickAction.Data)
	}
	if len(data) == 0 {
		return ui.Act(button.Label)
	}
	return &ui.Action{Data: data}
}

// buttons returns those under a node that can give an answer.
func buttons(root *ui.Node) []*ui.Node {
	var found []*ui.Node
	switch props := root.Props.(type) {
	case ui.DropdownProps:
		return nil // its children only open it
	case ui.ButtonProps:
		if props.Type != "reset" && !props.Disabled {
			found = append(found, root)
		}
	}
	for i := range root.Children {
		found = append(found, buttons(&root.Children[i])...)
	}
	return found
}

// needsOneForm reports whether a field is in no form, or a form is in another.
func needsOneForm(node *ui.Node, inForm bool) bool {
	_, isForm := node.Props.(ui.FormProps)
	_, isField := fieldOf(node)
	if isForm && inForm || isField && !inForm {
		return true
	}
	return slices.ContainsFunc(node.Children, func(child ui.Node) bool { return needsOneForm(&child, inForm || isForm) })
}

func makeOneForm(root *ui.Node) {
	for node := range root.All() {
		if form, ok := node.Props.(ui.FormProps); ok {
			node.Props = ui.ColProps{Gap: form.Gap}
		}
	}
	*root = ui.Form(nil, *root)
}

// chooseSubmit leaves a form one submit button, and moves that one's action to
// the form. Only it waits for the required fields, so Cancel always works.
func chooseSubmit(form *ui.Node) {
	if len(buttons(form)) == 0 {
		send := ui.ButtonProps{Label: "Send", OnClickAction: ui.Act("submit")}
		form.Children = append(form.Children, ui.New(send))
	}
	all := buttons(form)
	lead := slices.MaxFunc(all, func(a, b *ui.Node) int { return prominence(a) - prominence(b) })
	for _, node := range all {
		button := node.Props.(ui.ButtonProps)
		button.Type = "button"
		if node == lead {
			form.Props = ui.FormProps{OnSubmitAction: button.OnClickAction, Gap: form.Props.(ui.FormProps).Gap}
			button.Type, button.OnClickAction = "submit", nil
		}
		node.Props = button
	}
}

func prominence(node *ui.Node) int {
	button := node.Props.(ui.ButtonProps)
	rank := 0
	if button.Type == "submit" {
		rank += 2
	}
	if button.Variant == "" || button.Variant == "primary" || button.Variant == "success" {
		rank++
	}
	return rank
}
