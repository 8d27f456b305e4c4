// Package workflow reads ComfyUI workflows in API format, finds the inputs that
// a request goes into, and fills them. It reaches no server.
package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Graph is a workflow's nodes by their ids.
type Graph map[string]Node

// A Node keeps its inputs as written, so that no digit of a 64-bit number is lost.
type Node struct {
	Class  string                     `json:"class_type"`
	Inputs map[string]json.RawMessage `json:"inputs"`
	Meta   struct {
		Title string `json:"title,omitempty"`
	} `json:"_meta,omitzero"`
}

// A link is an input that comes from another node.
type link struct {
	node   string
	output int
}

// HowToExport is the way to a file that rind can read.
const HowToExport = "open it in ComfyUI and choose File (or Workflow), Export (API)"

// graphOf takes a file's members, which may also be a whole request for /prompt.
func graphOf(members map[string]json.RawMessage) (Graph, error) {
	if strings.HasPrefix(string(members["nodes"]), "[") {
		return nil, errors.New("it is in the editor's format, which a server can't run; " + HowToExport)
	}
	var inner map[string]json.RawMessage
	if json.Unmarshal(members["prompt"], &inner) == nil && inner["class_type"] == nil {
		members = inner
	}
	if len(members) == 0 {
		return nil, errors.New("it has no nodes; " + HowToExport)
	}
	g := Graph{}
	for _, id := range slices.SortedFunc(maps.Keys(members), compareIDs) {
		var node Node
		if err := json.Unmarshal(members[id], &node); err != nil {
			return nil, fmt.Errorf("%q is not a node, so this is no workflow in API format; %s", id, HowToExport)
		}
		if node.Class == "" {
			return nil, fmt.Errorf("node %s has no class_type; install any nodes that ComfyUI says are missing, then %s", id, HowToExport)
		}
		if node.Inputs == nil {
			node.Inputs = map[string]json.RawMessage{}
		}
		g[id] = node
	}
	return g, nil
}

// compareIDs puts "9" before "12", and that before "12:3", which is inside a subgraph.
func compareIDs(a, b string) int {
	return slices.CompareFunc(strings.Split(a, ":"), strings.Split(b, ":"), func(x, y string) int {
		return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
	})
}

func (g Graph) ids() []string { return slices.SortedFunc(maps.Keys(g), compareIDs) }

func (g Graph) clone() Graph {
	copied := Graph{}
	for id, node := range g {
		node.Inputs = maps.Clone(node.Inputs)
		copied[id] = node
	}
	return copied
}

// Describe names a node as its owner sees it in the editor.
func (g Graph) Describe(id string) string {
	node, ok := g[id]
	switch {
	case !ok:
		return "node " + id
	case node.Meta.Title == "" || node.Meta.Title == node.Class:
		return fmt.Sprintf("node %s (%s)", id, node.Class)
	}
	return fmt.Sprintf("node %s (%s %q)", id, node.Class, node.Meta.Title)
}

func (g Graph) describeAll(ids []string) string {
	var names []string
	for _, id := range ids {
		names = append(names, g.Describe(id))
	}
	return strings.Join(names, ", ")
}

func (n Node) inputNames() []string { return slices.Sorted(maps.Keys(n.Inputs)) }

func (n Node) link(input string) (l link, ok bool) {
	var pair []json.RawMessage
	if json.Unmarshal(n.Inputs[input], &pair) != nil || len(pair) != 2 {
		return l, false
	}
	return l, json.Unmarshal(pair[0], &l.node) == nil && json.Unmarshal(pair[1], &l.output) == nil
}

// upstream returns the nodes that a node is computed from, each after its own sources, and then the node.
func (g Graph) upstream(id string) []string {
	return g.walk(id, func(Node, string) bool { return true })
}

// walk is [Graph.upstream] along only the inputs that follow accepts.
func (g Graph) walk(from string, follow func(node Node, input string) bool) (order []string) {
	seen := map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		node, ok := g[id]
		if !ok || seen[id] {
			return
		}
		seen[id] = true
		for _, input := range node.inputNames() {
			if source, linked := node.link(input); linked && follow(node, input) {
				visit(source.node)
			}
		}
		order = append(order, id)
	}
	visit(from)
	return order
}

// A field is one input of one node.
type field struct{ node, input string }

// source follows a field to the primitive that holds its value, if it is linked to one.
func (g Graph) source(f field) field {
	for range g { // a loop of links ends too
		from, linked := g[f.node].link(f.input)
		if !linked || len(g[from.node].Inputs) != 1 {
			break
		}
		input := g[from.node].inputNames()[0]
		if !slices.Contains([]string{"value", "text", "string", "int", "number", "seed"}, strings.ToLower(input)) {
			break
		}
		f = field{from.node, input}
	}
	return f
}

func (g Graph) text(f field) (text string, ok bool) {
	raw := g[f.node].Inputs[f.input]
	return text, strings.HasPrefix(string(raw), `"`) && json.Unmarshal(raw, &text) == nil
}

// number also reads one in quotes, as ComfyUI does.
func (g Graph) number(f field) (float64, bool) {
	n, err := strconv.ParseFloat(strings.Trim(string(g[f.node].Inputs[f.input]), `"`), 64)
	return n, err == nil
}

func set[T string | int | uint64](g Graph, f field, value T) {
	g[f.node].Inputs[f.input], _ = json.Marshal(value) // these types always encode
}

// WithFile returns a copy that loads the file named to wherever this graph loads from.
func (g Graph) WithFile(from, to string) Graph {
	g = g.clone()
	for id := range g {
		if name, _ := g.text(field{id, "image"}); name == from {
			set(g, field{id, "image"}, to)
		}
	}
	return g
}
