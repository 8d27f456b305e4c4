package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (g Graph) loaders(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return g[id].Class != "LoadImage" })
}

// takesPortrait is true of nodes that exist to keep a subject. A ControlNet's pose, a start
// image or a plain IPAdapter's style may be part of the workflow itself, so they need a title.
func takesPortrait(class string) bool {
	kinds := []string{"referencelatent", "qwenimageedit", "photomaker", "pulid", "instantid", "faceid"}
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.Contains(strings.ToLower(class), kind) })
}

func carriesPicture(_ Node, input string) bool {
	return slices.Contains([]string{"image", "images", "pixels", "latent"}, strings.TrimRight(input, "0123456789_"))
}

func (w *Workflow) findReferences(marked, used []string) error {
	g := w.graph
	for _, id := range marked {
		if _, ok := g.text(field{id, "image"}); !ok {
			return fmt.Errorf("%s loads no picture; put that title on a Load Image node", g.Describe(id))
		}
	}
	w.references = marked
	if len(marked) > 0 {
		return nil
	}
	for _, id := range used {
		if takesPortrait(g[id].Class) {
			w.references = addNew(w.references, g.loaders(g.walk(id, carriesPicture))...)
		}
	}
	return nil
}

// findSolePicture gives a workflow with no prompt its input: the picture that it loads, if no title names one.
func (w *Workflow) findSolePicture(used []string) error {
	if w.HasPrompt() || len(w.references) > 0 {
		return nil
	}
	w.references = w.graph.loaders(used)
	switch len(w.references) {
	case 0:
		return errors.New("the workflow takes neither a prompt nor a picture; add a text node titled rind:prompt, or a Load Image node")
	case 1:
		return nil
	}
	return fmt.Errorf("the picture could go in %s; title the right one rind:reference", w.graph.describeAll(w.references))
}

// A Class is what a server says of a kind of node. The zero Class needs every input.
type Class struct {
	// Types has each input's type, such as "MODEL".
	Types    map[string]string
	Optional []string
	Outputs  []ClassOutput
}

// A ClassOutput is one output of a kind of node.
type ClassOutput struct{ Name, Type string }

// A Lookup asks the server about a kind of node.
type Lookup func(class string) (Class, error)

// without returns a copy that lacks a node. Each node that needed it is bypassed where
// it can hand an input on, as an adapter does its model, and is otherwise removed too.
func (g Graph) without(id string, lookup Lookup) (Graph, error) {
	g = g.clone()
	return g, g.remove(id, Class{}, lookup)
}

func (g Graph) remove(id string, class Class, lookup Lookup) error {
	removed := g[id]
	delete(g, id)
	for _, userID := range g.ids() {
		user := g[userID] // it has no inputs if it has gone meanwhile
		needed := false
		var userClass Class
		for _, input := range user.inputNames() {
			from, linked := user.link(input)
			if !linked || from.node != id {
				continue
			}
			if handed := g.handedOn(removed, class, from.output); handed != "" {
				user.Inputs[input] = removed.Inputs[handed]
				continue
			}
			var err error
			userClass, err = lookup(user.Class)
			if err != nil {
				return err
			}
			delete(user.Inputs, input)
			needed = needed || !slices.Contains(userClass.Optional, input)
		}
		if !needed {
			continue
		}
		if err := g.remove(userID, userClass, lookup); err != nil {
			return err
		}
	}
	return nil
}

// handedOn names the input that can stand for an output: one of its type, and of its name if there is such.
func (g Graph) handedOn(node Node, class Class, output int) (name string) {
	if output < 0 || output >= len(class.Outputs) {
		return ""
	}
	for _, input := range node.inputNames() {
		from, linked := node.link(input)
		_, exists := g[from.node]
		fits := linked && exists && class.Types[input] == class.Outputs[output].Type
		if fits && (name == "" || strings.EqualFold(input, class.Outputs[output].Name)) {
			name = input
		}
	}
	return name
}
