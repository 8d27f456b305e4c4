package images

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm"
)

// A loadedScene is a scene with its images read, ready to be drawn.
type loadedScene struct {
	*scene
	call    *agent.Call
	model   llm.ImageModel
	price   *llm.Price
	request llm.ImageRequest
	inputs  []artifact.Input
	// key is the same for the same request.
	key             string
	session, folder string
}

func (sc *scene) render(ctx context.Context, call *agent.Call) (agent.Result, error) {
	ls, err := sc.load(call)
	if err != nil {
		return agent.Result{}, fmt.Errorf("%w. Nothing was drawn", err)
	}
	if kept, ok := ctx.Value(attemptKey{}).(*Attempt); ok {
		if d, ok := kept.claim(ls.key); ok {
			sc.notes = append(sc.notes, "this was drawn before the interruption, and was not paid for again")
			return sc.result(d)
		}
		ls.folder = kept.dir
	}
	// Writing first also finds a full or read-only disk before any money is spent.
	if err := poolIn(ls.folder).Keep(ls.request.References); err != nil {
		return agent.Result{}, err
	}
	d, err := ls.draw(ctx, ls.request.Prompt, nil)
	if err != nil {
		return agent.Result{}, err
	}
	if sc.Reviewer != nil {
		d = ls.review(ctx, d)
	}
	return sc.result(d)
}

func (sc *scene) load(call *agent.Call) (*loadedScene, error) {
	ls := &loadedScene{
		scene:   sc,
		call:    call,
		inputs:  []artifact.Input{},
		request: llm.ImageRequest{Prompt: sc.text(), AspectRatio: sc.ratio, Size: sc.size},
	}
	var err error
	ls.model, ls.price, err = sc.Model()
	if err != nil {
		return nil, err
	}
	ls.session, ls.folder = sc.Session()
	identity := []string{ls.model.Name(), ls.request.Prompt, sc.ratio, sc.size}
	for _, a := range sc.attachments {
		data, err := picture.ReadFile(a.path)
		if err != nil {
			return nil, err
		}
		reference, err := picture.Reference(data, sc.artifacts.Short(a.path))
		if err != nil {
			return nil, err
		}
		input := sc.artifacts.NewInput(a.path, data, reference.Data)
		ls.request.References = append(ls.request.References, reference)
		ls.inputs = append(ls.inputs, input)
		identity = append(identity, input.SHA256)
	}
	ls.key = artifact.Hash([]byte(strings.Join(identity, "\x00")))
	return ls, nil
}

// estimate is what the budget holds back while an image is drawn.
func (ls *loadedScene) estimate() float64 {
	const tokensAnImage = 1500
	usage := llm.Usage{Input: len(ls.request.Prompt)/4 + tokensAnImage*len(ls.inputs)}
	provider, model, _ := strings.Cut(ls.model.Name(), ":")
	_, typical := catalog.ImageCost(provider, model)
	if typical == 0 {
		usage.Output = tokensAnImage
	}
	if guess := ls.price.Cost(usage); guess != nil {
		typical += *guess
	}
	return *cmp.Or(ls.lastCost.Load(), &typical)
}

// draw pays for one image, which replaces an earlier one if that isn't nil.
func (ls *loadedScene) draw(ctx context.Context, prompt string, earlier *drawing) (*drawing, error) {
	request := ls.request
	request.Prompt = prompt
	var d *drawing
	var kept error
	charge := agent.Charge{Model: ls.model.Name(), Purpose: "image", Price: ls.price, Estimate: ls.estimate()}
	cost, err := ls.call.Pay(ctx, charge, func() (llm.Usage, error) {
		reply, err := ls.model.Draw(ctx, request)
		if err == nil {
			// What was paid for goes to disk before anything else can wait or fail.
			d = ls.describe(prompt, reply, earlier)
			kept = d.create(ls.folder, ls.label)
		}
		return reply.Usage, err
	})
	if err = cmp.Or(err, kept); err != nil {
		return nil, err
	}
	ls.lastCost.Store(cost)
	d.preview, err = picture.Preview(d.data, "the image from "+ls.model.Name())
	if err != nil {
		return nil, errors.Join(err, d.remove())
	}
	d.preview.Source = ls.artifacts.Short(d.path)
	return d, nil
}

func (ls *loadedScene) describe(prompt string, reply llm.ImageReply, earlier *drawing) *drawing {
	record := artifact.NewProvenance(ls.model.Name())
	record.Prompt = prompt
	record.Inputs = ls.inputs
	record.Cost = ls.price.Cost(reply.Usage)
	record.Settings = artifact.Settings{AspectRatio: ls.ratio, Size: ls.size, Sent: reply.Settings}
	record.Skill = ls.skill
	record.Space = ls.space
	record.Session = ls.session
	record.Characters, record.References = ls.characters, ls.references
	d := &drawing{data: reply.Image.Data, sidecar: sidecar{Provenance: record, Request: ls.key}}
	if earlier != nil {
		d.Cost = sum(d.Cost, earlier.Cost)
		d.Replaces = filepath.Base(earlier.path)
	}
	return d
}

// sum is unknown if either cost is.
func sum(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}

type drawResult struct {
	Path      string           `json:"path"`
	Label     string           `json:"label"`
	SHA256    string           `json:"sha256"`
	SizeBytes int              `json:"size_bytes"`
	Prompt    string           `json:"prompt"`
	Sent      []string         `json:"reference_images,omitempty"`
	Review    *artifact.Review `json:"review,omitempty"`
	Notes     []string         `json:"notes,omitempty"`
}

func (sc *scene) result(d *drawing) (agent.Result, error) {
	fields := drawResult{
		Path: sc.artifacts.Short(d.path), Label: cmp.Or(sc.label, "image"), SHA256: d.Outputs[0].SHA256, SizeBytes: len(d.data),
		Prompt: d.Prompt, Review: d.Review, Notes: sc.notes,
	}
	for _, input := range d.Inputs {
		fields.Sent = append(fields.Sent, input.Path)
	}
	summary := "Drew " + fields.Label
	if len(sc.characters) > 0 {
		summary += " with " + strings.Join(sc.characters, ", ")
	}
	if d.Review != nil && !d.Review.Passed {
		summary += ", which failed its review"
	}
	result, err := agent.JSON(fields, summary)
	result.Images, result.ImagePaths = []llm.Image{d.preview}, []string{d.path}
	return result, err
}
