package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
)

// A Workflow is a graph, and the places in it that rind fills.
type Workflow struct {
	graph Graph
	// output is the node whose picture is kept.
	output                 string
	prompt, negative, seed []field
	// sizes starts with the node where the picture begins. The others keep their proportion to it.
	sizes []sizeFields
	// references are the nodes that load a portrait, in order.
	references []string
}

type sizeFields struct{ width, height field }

const titles = "rind:prompt, rind:negative, rind:size, rind:seed, rind:reference or rind:output"

// New finds the places. A title decides; without one, the graph must leave no doubt.
func New(g Graph) (*Workflow, error) {
	marked, err := g.marked()
	if err != nil {
		return nil, err
	}
	w := &Workflow{graph: g}
	w.output, err = g.findOutput(marked["output"])
	if err != nil {
		return nil, err
	}
	used := g.upstream(w.output)
	for _, role := range []string{"prompt", "reference"} {
		for _, id := range marked[role] {
			if !slices.Contains(used, id) {
				return nil, fmt.Errorf("%s doesn't lead to the picture of %s; connect it, or remove its title", g.Describe(id), g.Describe(w.output))
			}
		}
	}
	err = cmp.Or(w.findPrompt(marked["prompt"], marked["negative"], used), w.findNegative(marked["negative"], used),
		w.findSeed(marked["seed"], used), w.findSize(marked["size"], used), w.findReferences(marked["reference"], used),
		w.findSolePicture(used))
	if err != nil {
		return nil, err
	}
	return w, nil
}

// marked returns the nodes of each rind: title, by the number after the title and then by id.
func (g Graph) marked() (map[string][]string, error) {
	marked, numbers := map[string][]string{}, map[string]int{}
	for _, id := range g.ids() {
		title := strings.ToLower(strings.Join(strings.Fields(g[id].Meta.Title), ""))
		rest, ok := strings.CutPrefix(strings.Replace(title, "：", ":", 1), "rind:")
		if !ok {
			continue
		}
		role := strings.TrimRight(rest, "0123456789:-_#")
		if !slices.Contains([]string{"prompt", "negative", "size", "seed", "reference", "output"}, role) {
			return nil, fmt.Errorf("%s has a title that rind doesn't know; use %s", g.Describe(id), titles)
		}
		numbers[id], _ = strconv.Atoi(strings.TrimLeft(rest[len(role):], ":-_#")) // one with no number comes first
		marked[role] = append(marked[role], id)
	}
	for _, ids := range marked {
		sorting.Stable(ids, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	return marked, nil
}

// findOutput prefers a saved picture to a preview, and then the one that most nodes go into, such as the upscaled.
func (g Graph) findOutput(marked []string) (string, error) {
	if len(marked) > 1 {
		return "", fmt.Errorf("rind keeps one picture, but %s are titled rind:output; leave the title on one", g.describeAll(marked))
	}
	if len(marked) == 1 {
		return marked[0], nil
	}
	for _, kind := range []string{"save", "preview"} {
		candidates := slices.DeleteFunc(g.ids(), func(id string) bool {
			class := strings.ToLower(g[id].Class)
			return !strings.Contains(class, kind) || !strings.Contains(class, "image") || strings.Contains(class, "websocket")
		})
		if len(candidates) > 0 {
			return slices.MaxFunc(candidates, func(a, b string) int { return len(g.upstream(a)) - len(g.upstream(b)) }), nil
		}
	}
	return "", errors.New("no node saves a picture; add a Save Image node, or title your own rind:output")
}

// References returns how many pictures the workflow has a place for.
func (w *Workflow) References() int { return len(w.references) }

// HasPrompt is false for a workflow that only reworks a picture, such as an upscaler.
func (w *Workflow) HasPrompt() bool { return len(w.prompt) > 0 }

// HasNegative reports whether what to avoid has a place of its own.
func (w *Workflow) HasNegative() bool { return len(w.negative) > 0 }

// A Place is one thing that rind fills in or takes.
type Place struct {
	Name string `json:"name"`
	// Nodes are empty where the workflow has no such place. Missing then says what follows, and what to do.
	Nodes   []string `json:"nodes"`
	Missing string   `json:"missing,omitempty"`
}

// Places says what rind does with the workflow.
func (w *Workflow) Places() []Place {
	var sizes []field
	for _, size := range w.sizes {
		sizes = append(sizes, size.width, size.height)
	}
	noPortrait := "characters are drawn from their descriptions; title a Load Image node rind:reference"
	if loaders := w.graph.loaders(w.graph.upstream(w.output)); len(loaders) > 0 {
		noPortrait += ", if the portrait belongs in " + w.graph.describeAll(loaders)
	}
	noNegative := "what to avoid stays in the prompt; title a text node rind:negative"
	if !w.HasPrompt() {
		noNegative = "what to avoid goes nowhere either"
	}
	return []Place{
		w.place("prompt", nodesOf(w.prompt), "the prompt goes nowhere, since there is no text node; the workflow only reworks the picture that it is sent"),
		w.place("negative", nodesOf(w.negative), noNegative),
		w.place("size", nodesOf(sizes), "pictures keep the workflow's shape, and pages crop them; title a node with a width and height rind:size"),
		w.place("seed", nodesOf(w.seed), "a redraw may give the same picture; title the sampler rind:seed"),
		w.place("reference", w.references, noPortrait),
		w.place("output", []string{w.output}, ""),
	}
}

func (w *Workflow) place(name string, ids []string, missing string) Place {
	p := Place{Name: name, Nodes: []string{}}
	for _, id := range ids {
		p.Nodes = append(p.Nodes, w.graph.Describe(id))
	}
	if len(ids) == 0 {
		p.Missing = missing
	}
	return p
}

func nodesOf(fields []field) (ids []string) {
	for _, f := range fields {
		ids = addNew(ids, f.node)
	}
	return ids
}

func addNew[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Classes returns the kinds of node in the workflow.
func (w *Workflow) Classes() (classes []string) {
	for _, id := range w.graph.ids() {
		classes = addNew(classes, w.graph[id].Class)
	}
	return classes
}
