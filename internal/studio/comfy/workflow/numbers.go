package workflow

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func (g Graph) isNumber(f field) bool {
	_, ok := g.number(f)
	return ok
}

func (g Graph) seedFields(id string) (fields []field) {
	for _, input := range []string{"seed", "noise_seed"} {
		if _, ok := g[id].Inputs[input]; ok {
			fields = append(fields, g.source(field{id, input}))
		}
	}
	return fields
}

func (w *Workflow) findSeed(marked, used []string) error {
	g := w.graph
	for _, id := range marked {
		own := g.seedFields(id)
		if len(own) == 0 {
			own = g.soleField(id, g.isNumber)
		}
		if len(own) == 0 {
			return fmt.Errorf("%s has no seed; put that title on a sampler, a noise node or an Int node", g.Describe(id))
		}
		w.seed = addNew(w.seed, own...)
	}
	if len(marked) > 0 {
		return nil
	}
	for _, id := range used {
		w.seed = addNew(w.seed, g.seedFields(id)...)
	}
	w.seed = slices.DeleteFunc(w.seed, func(f field) bool { return !g.isNumber(f) })
	return nil
}

// sizeIn returns a width and a height, which are zero unless both are plain numbers above zero.
func (g Graph) sizeIn(f sizeFields) (width, height float64) {
	width, _ = g.number(g.source(f.width))
	height, _ = g.number(g.source(f.height))
	if min(width, height) <= 0 {
		return 0, 0
	}
	return width, height
}

func (g Graph) sizeOf(id string) (width, height float64) { return g.sizeIn(g.sizeFields(id)) }

// makesOwnLatent is true of all-in-one loaders.
func (g Graph) makesOwnLatent(id string) bool {
	return g[id].Inputs["empty_latent_width"] != nil && g[id].Inputs["empty_latent_height"] != nil
}

func (g Graph) sizeFields(id string) sizeFields {
	own := sizeFields{field{id, "width"}, field{id, "height"}}
	if g.makesOwnLatent(id) {
		own = sizeFields{field{id, "empty_latent_width"}, field{id, "empty_latent_height"}}
	}
	linked := sizeFields{g.source(own.width), g.source(own.height)}
	if linked.width == linked.height {
		return own // one primitive can't hold both sides
	}
	return linked
}

func (w *Workflow) findSize(marked, used []string) error {
	g := w.graph
	starts := marked
	for _, id := range marked {
		if !g.makesOwnLatent(id) && (g[id].Inputs["width"] == nil || g[id].Inputs["height"] == nil) {
			return fmt.Errorf("%s has no width and height; put that title on the empty latent", g.Describe(id))
		}
	}
	if len(marked) == 0 {
		starts = slices.DeleteFunc(slices.Clone(used), func(id string) bool {
			width, _ := g.sizeOf(id)
			return width == 0 || !strings.HasPrefix(g[id].Class, "Empty") || !strings.Contains(g[id].Class, "Latent")
		})
		if len(starts) != 1 {
			return nil
		}
	}
	followers, sameShape := g.followers(starts[0], used)
	if len(marked) == 0 && !sameShape {
		return nil
	}
	for _, id := range addNew(slices.Clone(starts), followers...) {
		w.sizes = addNew(w.sizes, g.sizeFields(id))
	}
	return nil
}

// followers returns the nodes whose size must change with the start's: later upscalers, and Flux's schedules.
// sameShape is false if one has a shape of its own; that one is left out.
func (g Graph) followers(start string, used []string) (ids []string, sameShape bool) {
	startWidth, startHeight := g.sizeOf(start)
	sameShape = true
	for _, id := range used {
		width, height := g.sizeOf(id)
		schedules := g[id].Class == "ModelSamplingFlux" || strings.HasSuffix(g[id].Class, "Scheduler")
		if width == 0 || id == start || !schedules && !slices.Contains(g.upstream(id), start) {
			continue
		}
		if math.Abs(math.Log(width/height*startHeight/startWidth)) < 0.05 {
			ids = append(ids, id)
		} else if !schedules {
			sameShape = false
		}
	}
	return ids, sameShape
}

const (
	// sideStep is what every family of models can divide a side by.
	sideStep = 16
	maxSide  = 16384
	// usualSide stands in where a workflow's own size can't be read.
	usualSide = 1024
)

// A size is in pixels.
type size struct{ width, height int }

func (s size) String() string { return fmt.Sprintf("%dx%d", s.width, s.height) }

func roundSide(side float64) int { return max(sideStep, int(math.Round(side/sideStep))*sideStep) }

// sizeFor keeps the workflow's own number of pixels, which suits its model, unless the request has a size.
func (w *Workflow) sizeFor(r Request) (size, error) {
	width, height := float64(usualSide), float64(usualSide)
	if len(w.sizes) > 0 {
		if ownWidth, ownHeight := w.graph.sizeIn(w.sizes[0]); ownWidth > 0 {
			width, height = ownWidth, ownHeight
		}
	}
	pixels, ratio := width*height, width/height
	switch asked := strings.ToUpper(strings.TrimSpace(r.Size)); asked {
	case "", "AUTO":
	case "1K", "2K", "4K":
		pixels = math.Pow(1024*float64(asked[0]-'0'), 2)
	default:
		width, height = sides(asked)
		if min(width, height) < sideStep {
			return size{}, fmt.Errorf("size %q is not WxH in pixels, 1K, 2K or 4K", r.Size)
		}
		pixels, ratio = width*height, width/height
	}
	if asked := strings.ToUpper(strings.TrimSpace(r.AspectRatio)); asked != "" && asked != "AUTO" {
		width, height = sides(asked)
		if width == 0 {
			return size{}, fmt.Errorf("aspect ratio %q is not like 4:5", r.AspectRatio)
		}
		ratio = width / height
	}
	width, height = math.Sqrt(pixels*ratio), math.Sqrt(pixels/ratio)
	if max(width, height) > maxSide {
		return size{}, fmt.Errorf("that makes %.0fx%.0f pixels, and ComfyUI takes %d a side; ask for less", width, height, maxSide)
	}
	return size{roundSide(width), roundSide(height)}, nil
}

// sides reads "4:5" or "1080X1350", and gives zeros for anything else.
func sides(text string) (width, height float64) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(":：/X×* ", r) })
	if len(parts) == 2 {
		width, _ = strconv.ParseFloat(parts[0], 64)
		height, _ = strconv.ParseFloat(parts[1], 64)
	}
	if min(width, height) > 0 && max(width, height) <= 1e6 {
		return width, height
	}
	return 0, 0
}

func (w *Workflow) setSize(g Graph, s size) {
	startWidth, _ := w.graph.sizeIn(w.sizes[0])
	for _, f := range w.sizes {
		scale := 1.0
		if width, _ := w.graph.sizeIn(f); width > 0 && startWidth > 0 {
			scale = width / startWidth
		}
		set(g, f.width, roundSide(scale*float64(s.width)))
		set(g, f.height, roundSide(scale*float64(s.height)))
	}
}
