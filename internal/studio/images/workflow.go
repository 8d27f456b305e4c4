package images

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/comfy"
	"github.com/rind/rind/llm"
)

// fitWorkflow suits a scene to the places that a ComfyUI workflow has. It does nothing for any other model.
func (sc *scene) fitWorkflow() error {
	if sc.Model == nil {
		return nil
	}
	model, _, _ := sc.Model() // drawing reports a model that can't be opened
	local, ok := model.(*comfy.Model)
	if !ok {
		return nil
	}
	w, err := local.Workflow()
	if err != nil {
		return err
	}
	if sc.editing && w.References() == 0 {
		return fmt.Errorf("%s has no place for the picture to edit; draw it anew, or title a Load Image node rind:reference", local.Name())
	}
	sc.keepAttachments(w.References(), local.Name())
	if !w.HasPrompt() {
		sc.notes = append(sc.notes, local.Name()+" has no text node, so the prompt goes nowhere; it only reworks the picture that it is sent")
	}
	if w.HasNegative() {
		sc.separateAvoid()
	}
	return nil
}

// keepAttachments keeps the first images, which are the cast's, and says what became of the rest.
func (sc *scene) keepAttachments(places int, model string) {
	// In a portrait's place, the style reference would lend its faces. A workflow's own models set the style.
	sc.attachments = slices.DeleteFunc(sc.attachments, func(a attachment) bool { return a.optional })
	kept := min(places, len(sc.attachments))
	lacks := model + " has no place for "
	if places > 0 {
		lacks = fmt.Sprintf("%s takes %s, so it has no place for ", model, plaintext.Count(places, "picture"))
	}
	for _, a := range sc.attachments[kept:] {
		if a.portrait != "" {
			sc.notes = append(sc.notes, lacks+"the portrait of "+a.portrait+", who was drawn from the description")
		} else {
			sc.notes = append(sc.notes, lacks+sc.artifacts.Short(a.path)+", which was not sent")
		}
		if a.description != "" {
			sc.rules = append(sc.rules, a.description)
		}
	}
	sc.attachments = sc.attachments[:kept]
}

// separateAvoid moves what to avoid out of the prompt, where a diffusion model would take it for a wish.
func (sc *scene) separateAvoid() {
	var avoided []string
	cut := func(text string) string {
		lines := strings.Split(text, "\n")
		for i := range lines {
			for _, marker := range avoidMarkers() {
				if wanted, unwanted, _ := strings.Cut(lines[i], marker); strings.TrimSpace(unwanted) != "" {
					lines[i], avoided = strings.TrimRight(wanted, " -*"), append(avoided, unwanted)
				}
			}
		}
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	}
	prompt, lettered := strings.CutSuffix(cmp.Or(sc.prompt, sc.asked), noLettering)
	sc.prompt = cut(prompt)
	// With several characters, one's "never" may be another's "always".
	if len(sc.cast) == 1 && sc.cast[0].Avoid() != "" && len(sc.castRules) == 1 {
		sc.rules[0] = strings.Replace(sc.rules[0], " "+sentences(labelled(neverShow, sc.cast[0].Avoid())), "", 1)
		avoided = append(avoided, sc.cast[0].Avoid())
	}
	for i := len(sc.castRules); i < len(sc.rules); i++ {
		sc.rules[i] = cut(sc.rules[i])
	}
	if lettered {
		avoided = append(avoided, "text, speech balloons, captions, panel borders, watermark")
	}
	for i := range avoided {
		avoided[i] = strings.Trim(avoided[i], " *.。")
	}
	sc.avoid = strings.Join(avoided, ", ")
}

// runWorkflow puts the graph in the record. A record that has one already is being reproduced.
func (p payer) runWorkflow(
	ctx context.Context, local *comfy.Model, request llm.ImageRequest, record *artifact.Provenance,
) (reply llm.ImageReply, err error) {
	if record.Workflow != nil {
		reply.Settings, err = record.Settings.Sent, local.MayReplay()
	} else {
		filled, failure := local.Fill(ctx, request, record.Settings.Avoid)
		record.Workflow, reply.Settings, err = &filled, filled.Sent, failure
	}
	if err != nil {
		return reply, err
	}
	progress := func(line string) { p.call.Output(plaintext.Line(cmp.Or(p.label, "image")+": "+line, 200) + "\n") }
	reply.Image, err = local.Run(ctx, *record.Workflow, request.References, progress)
	return reply, err
}
