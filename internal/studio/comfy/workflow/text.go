package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// textFields returns an encoder's texts. Those of SDXL, SD3 and Flux have one for each of their models.
func (g Graph) textFields(id string) (fields []field) {
	for _, input := range []string{"text", "text_g", "text_l", "prompt", "user_prompt", "clip_l", "clip_g", "t5xxl", "llama"} {
		if _, ok := g[id].Inputs[input]; ok {
			fields = append(fields, g.source(field{id, input}))
		}
	}
	return fields
}

// markedTexts returns the texts of titled nodes, which may also be primitives or any node with one text.
func (g Graph) markedTexts(marked []string) (fields []field, err error) {
	for _, id := range marked {
		own := g.textFields(id)
		if len(own) == 0 {
			own = g.soleField(id, func(f field) bool { _, ok := g.text(f); return ok })
		}
		if len(own) == 0 {
			return nil, fmt.Errorf("%s has no one text to fill; put that title on a text encoder or a String node", g.Describe(id))
		}
		fields = addNew(fields, own...)
	}
	return fields, nil
}

// soleField returns the input of a node that fits, if there is exactly one.
func (g Graph) soleField(id string, fits func(field) bool) (fields []field) {
	for _, input := range g[id].inputNames() {
		if f := g.source(field{id, input}); fits(f) {
			fields = append(fields, f)
		}
	}
	if len(fields) != 1 {
		return nil
	}
	return fields
}

// textsBehind returns the texts that a sampler's or guider's input is encoded from.
func (g Graph) textsBehind(id, input string) (fields []field) {
	if _, ok := g.text(g.source(field{id, input})); ok {
		return []field{g.source(field{id, input})} // an all-in-one loader takes the words themselves
	}
	from, _ := g[id].link(input)
	carriesWords := func(node Node, input string) bool {
		return strings.HasPrefix(input, "cond") && node.Class != "ConditioningZeroOut"
	}
	for _, source := range g.walk(from.node, carriesWords) {
		fields = addNew(fields, g.textFields(source)...)
	}
	return fields
}

func (w *Workflow) findPrompt(marked, markedNegative, used []string) (err error) {
	g := w.graph
	if len(marked) > 0 {
		w.prompt, err = g.markedTexts(marked)
		return err
	}
	for _, id := range used {
		w.prompt = addNew(w.prompt, g.textsBehind(id, "positive")...)
		if strings.HasSuffix(g[id].Class, "Guider") || strings.HasSuffix(g[id].Class, "Sampler") {
			w.prompt = addNew(w.prompt, slices.Concat(g.textsBehind(id, "conditioning"), g.textsBehind(id, "cond1"))...)
		}
	}
	negative, _ := g.markedTexts(markedNegative) // findNegative reports a fault
	w.prompt = slices.DeleteFunc(w.prompt, func(f field) bool { return slices.Contains(negative, f) })
	if !slices.ContainsFunc(used, g.mayTakeText) {
		return nil // an upscaler, say; [Workflow.findSolePicture] checks that it has some input
	}
	if len(w.prompt) == 0 {
		return errors.New("rind can't tell where the prompt goes; title its text node rind:prompt, and export the workflow again")
	}
	return g.checkOnePrompt(w.prompt)
}

// mayTakeText errs towards yes, since a prompt that is dropped is worse than a request for a title.
func (g Graph) mayTakeText(id string) bool {
	names := strings.ToLower(g[id].Class + " " + strings.Join(g[id].inputNames(), " "))
	hints := []string{"text", "string", "prompt", "positive", "conditioning"}
	return len(g.textFields(id)) > 0 || slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(names, hint) })
}

// checkOnePrompt accepts several nodes only if they say the same, as a base model's and a refiner's do.
func (g Graph) checkOnePrompt(fields []field) error {
	wording := map[string][]string{}
	for _, f := range fields {
		text, literal := g.text(f)
		if !literal {
			return fmt.Errorf("other nodes compute the text of %s; title the one that should get the prompt rind:prompt", g.Describe(f.node))
		}
		wording[f.node] = addNew(wording[f.node], strings.TrimSpace(text))
	}
	first := wording[fields[0].node]
	for _, texts := range wording {
		if !slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(first, text) }) {
			return fmt.Errorf("the prompt could go in %s; title the right one rind:prompt", g.describeAll(nodesOf(fields)))
		}
	}
	return nil
}

func (w *Workflow) findNegative(marked, used []string) (err error) {
	g := w.graph
	if len(marked) > 0 {
		w.negative, err = g.markedTexts(marked)
	} else if g.heedsNegative(used) {
		for _, id := range used {
			w.negative = addNew(w.negative, g.textsBehind(id, "negative")...)
		}
	}
	// rind adds to these texts, so it must be able to read them.
	unfit := func(f field) bool {
		_, literal := g.text(f)
		return !literal || slices.Contains(w.prompt, f)
	}
	if len(marked) > 0 && slices.ContainsFunc(w.negative, unfit) {
		return fmt.Errorf("%s has no text of its own to add to; title the node where that text is typed", g.describeAll(marked))
	}
	w.negative = slices.DeleteFunc(w.negative, unfit)
	return err
}

// heedsNegative is false where every cfg is 1, as for Flux and for turbo models: ComfyUI then skips the negative text.
func (g Graph) heedsNegative(used []string) bool {
	var scales []float64
	for _, id := range used {
		if cfg, ok := g.number(g.source(field{id, "cfg"})); ok {
			scales = addNew(scales, cfg)
		}
	}
	return !slices.Equal(scales, []float64{1})
}
