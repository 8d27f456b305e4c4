package ui

import (
	"encoding/json"
	"iter"
	"maps"
	"reflect"
	"strconv"

	"github.com/rind/rind"
)

// An Action is the event that a control sends. It has no id, so that each use
// is a new event. Its methods give that event as a front end should send it.
type Action struct {
	// Type is ui:action when empty.
	Type string `json:"type,omitempty"`
	Data Answer `json:"data,omitzero"`
}

// Act returns a ui:action whose data is {"action": name}.
func Act(name string) *Action {
	return &Action{Type: rind.TypeUIAction, Data: Answer{"action": quote(name)}}
}

// With returns a copy of the action that also carries a value.
func (a *Action) With(name, value string) *Action {
	data := Answer{}
	maps.Copy(data, a.Data)
	data[name] = quote(value)
	return &Action{Type: a.Type, Data: data}
}

// MarshalJSON writes a whole event, as clients post it unchanged.
func (a Action) MarshalJSON() ([]byte, error) { return json.Marshal(a.Click()) }

// Click returns the event for a button, a list item, a box or a menu item.
func (a *Action) Click() rind.Event { return a.Submit(nil) }

// Submit returns the event for a form: the action's data with the fields laid over it.
func (a *Action) Submit(fields map[string]string) rind.Event {
	data := Answer{}
	maps.Copy(data, a.Data)
	for name, value := range fields {
		data[name] = quote(value)
	}
	return a.event(data)
}

// Change returns the event for a field that changed.
func (a *Action) Change(name, value string) rind.Event {
	return a.event(Answer{"name": quote(name), "value": quote(value)})
}

// Check returns the event for a checkbox that changed.
func (a *Action) Check(name string, checked bool) rind.Event {
	return a.event(Answer{"name": quote(name), "checked": strconv.AppendBool(nil, checked)})
}

func (a *Action) event(data Answer) rind.Event {
	if a.Type == "" {
		return rind.Event{Type: rind.TypeUIAction, Data: data}
	}
	return rind.Event{Type: a.Type, Data: data}
}

// An Answer is the data of a ui:action event: a JSON object that holds the
// action's own values and, from a form, its fields. A client may send anything
// here. Get one with [rind.Decode], or decode into a struct of your own.
type Answer map[string]json.RawMessage

// Get returns a value as text: a string itself, anything else as its JSON, and
// "" if there is none.
func (a Answer) Get(name string) string {
	var text string
	if json.Unmarshal(a[name], &text) != nil {
		return string(a[name])
	}
	return text
}

// Action returns the name that was given to [Act].
func (a Answer) Action() string { return a.Get("action") }

// Actions yields every action in the tree. They may be changed in place.
func (n *Node) Actions() iter.Seq[*Action] {
	return func(yield func(*Action) bool) {
		for node := range n.All() {
			if node.Props != nil && !eachAction(reflect.ValueOf(node.Props), yield) {
				return
			}
		}
	}
}

func eachAction(v reflect.Value, yield func(*Action) bool) bool {
	switch v.Kind() {
	case reflect.Pointer:
		action, ok := reflect.TypeAssert[*Action](v)
		return !ok || action == nil || yield(action)
	case reflect.Struct:
		for i := range v.NumField() {
			if !eachAction(v.Field(i), yield) {
				return false
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			if !eachAction(v.Index(i), yield) {
				return false
			}
		}
	}
	return true
}
