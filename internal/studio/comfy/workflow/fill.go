package workflow

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// placeholder, in a workflow's own text, marks where the prompt goes. The editor would eat braces.
const placeholder = "%prompt%"

// A Request is what goes into a workflow.
type Request struct {
	Prompt, Avoid     string
	AspectRatio, Size string
	Seed              uint64
	// Files are the references, by their names on the server.
	Files []string
}

// Filled is a graph that is ready to run. Provenance keeps it.
type Filled struct {
	Graph Graph `json:"graph"`
	// Output is the node whose picture is kept.
	Output string `json:"output"`
	// Blank, as "WxH", is set if the graph loads [BlankFile] for want of a reference.
	Blank string `json:"blank,omitempty"`
	// Sent has the size and the seed, where the workflow has a place for them.
	Sent map[string]string `json:"-"`
}

// BlankFile names a white picture of a size.
func BlankFile(size string) string { return "rind-blank-" + size + ".png" }

// Fill leaves the workflow as it is. It uses lookup only if there are fewer files than places.
func (w *Workflow) Fill(r Request, lookup Lookup) (Filled, error) {
	if len(r.Files) > len(w.references) {
		return Filled{}, fmt.Errorf("the workflow has a place for %s, and got %d; title more Load Image nodes rind:reference",
			plaintext.Count(len(w.references), "reference image"), len(r.Files))
	}
	if !w.HasPrompt() && len(r.Files) == 0 {
		return Filled{}, errors.New("the workflow has no text node, and there is no picture to send it; edit a picture, or give a reference")
	}
	pixels, err := w.sizeFor(r)
	if err != nil {
		return Filled{}, err
	}
	f := Filled{Graph: w.graph.clone(), Output: w.output, Sent: map[string]string{}}
	w.setTexts(f.Graph, r)
	for _, seed := range w.seed {
		set(f.Graph, seed, r.Seed)
		f.Sent["seed"] = strconv.FormatUint(r.Seed, 10)
	}
	if len(w.sizes) > 0 {
		w.setSize(f.Graph, pixels)
		f.Sent["size"] = pixels.String()
	}
	for i, file := range r.Files {
		set(f.Graph, field{w.references[i], "image"}, file)
	}
	// A spare node would bring in whoever the workflow was saved with.
	for _, spare := range slices.Backward(w.references[len(r.Files):]) {
		smaller, err := f.Graph.without(spare, lookup)
		switch {
		case err != nil:
			return Filled{}, err
		case w.drawsIn(smaller):
			f.Graph = smaller
		case len(r.Files) > 0:
			set(f.Graph, field{spare, "image"}, r.Files[len(r.Files)-1])
		default:
			f.Blank = pixels.String()
			set(f.Graph, field{spare, "image"}, BlankFile(f.Blank))
		}
	}
	return f, nil
}

// drawsIn reports whether the prompt, or else the first picture, still leads to the output in a graph that has lost nodes.
func (w *Workflow) drawsIn(g Graph) bool {
	used := g.upstream(w.output)
	if !w.HasPrompt() {
		return slices.Contains(used, w.references[0])
	}
	return slices.ContainsFunc(w.prompt, func(f field) bool { return slices.Contains(used, f.node) })
}

func (w *Workflow) setTexts(g Graph, r Request) {
	prompt := r.Prompt
	if r.Avoid != "" && !w.HasNegative() {
		prompt += "\nAvoid: " + r.Avoid
	}
	loraTag := regexp.MustCompile(`<lora:[^<>]+>`) // some nodes load the LoRAs that their text names
	for _, f := range w.prompt {
		own, _ := w.graph.text(f)
		if strings.Contains(own, placeholder) {
			set(g, f, strings.ReplaceAll(own, placeholder, prompt))
		} else {
			set(g, f, strings.Join(append([]string{prompt}, loraTag.FindAllString(own, -1)...), " "))
		}
	}
	if r.Avoid == "" {
		return
	}
	for _, f := range w.negative {
		own, _ := w.graph.text(f)
		set(g, f, strings.TrimPrefix(strings.TrimRight(own, ", \r\n")+", "+r.Avoid, ", "))
	}
}
