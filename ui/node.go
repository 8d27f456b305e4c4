// Package ui builds server-driven interfaces: trees of typed nodes that an
// agent sends as events and any front end draws.
//
// The short builders cover the usual case, and [New] takes any node's props:
//
//	ui.Card("Result", ui.Text("Done!"), ui.New(ui.BadgeProps{Label: "new", Variant: "success"}))
//
// The JSON form is Melony's, {type, props, children}, written so that each of
// its kits can draw it.
package ui

import (
	"encoding/json"
	"errors"
	"iter"

	"github.com/rind/rind"
)

// A Node is one element of an interface. To draw one, switch on the type of
// its Props.
type Node struct {
	// ID is optional, and is written among the props.
	ID       string
	Props    Props
	Children []Node
}

// Props are the settings of one kind of node. They are held by value.
type Props interface {
	nodeType() string
}

// Custom is the props of a node type that the program's own renderer adds.
type Custom struct {
	Type string
	// Props is a JSON object, or empty.
	Props json.RawMessage
}

func (c Custom) nodeType() string { return c.Type }

// New returns a node of the type that props belong to.
func New(props Props, children ...Node) Node {
	return Node{Props: props, Children: children}
}

// Type returns the node's name on the wire, such as "card".
func (n Node) Type() string {
	if n.Props == nil {
		return ""
	}
	return n.Props.nodeType()
}

// Event wraps a node in a ui event. To update what was drawn, send another
// with the same event ID. [rind.Decode] gets the node back.
func Event(node Node) rind.Event {
	return rind.Event{Type: rind.TypeUI, Data: node}
}

// All yields the node and everything under it, parents first. The nodes may be
// changed in place.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	if popover, ok := n.Props.(PopoverProps); ok && popover.Trigger != nil && !popover.Trigger.walk(yield) {
		return false
	}
	for i := range n.Children {
		if !n.Children[i].walk(yield) {
			return false
		}
	}
	return true
}

// MarshalJSON writes the node. Melony's kits disagree on where text lives, so
// a text has both value and content, and a button both a label and a text child.
func (n Node) MarshalJSON() ([]byte, error) {
	props, err := n.encodeProps()
	if err != nil {
		return nil, err
	}
	children := n.Children
	if button, ok := n.Props.(ButtonProps); ok && len(children) == 0 {
		children = []Node{Text(button.Label)}
	}
	return json.Marshal(struct {
		Type     string                     `json:"type"`
		Props    map[string]json.RawMessage `json:"props"`
		Children []Node                     `json:"children,omitempty"`
	}{n.Type(), props, children})
}

func (n Node) encodeProps() (map[string]json.RawMessage, error) {
	if n.Type() == "" {
		return nil, errors.New("ui: a node has no type; make it with a builder or ui.New")
	}
	raw, err := json.Marshal(n.Props)
	if custom, ok := n.Props.(Custom); ok {
		raw, err = custom.Props, nil
	}
	props := map[string]json.RawMessage{}
	if err == nil && !absent(raw) {
		err = json.Unmarshal(raw, &props)
	}
	if _, ok := n.Props.(TextProps); ok {
		props["content"] = props["value"]
	}
	if n.ID != "" {
		props["id"] = quote(n.ID)
	}
	return props, err
}

// UnmarshalJSON reads a node as a renderer should: an unknown type becomes
// [Custom], and unknown props and tokens are let be. [Parse] is the strict form.
func (n *Node) UnmarshalJSON(text []byte) (err error) {
	*n, err = (&parser{}).root(text)
	return err
}

func quote(text string) json.RawMessage {
	raw, _ := json.Marshal(text) // a string always encodes
	return raw
}

func absent(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }
