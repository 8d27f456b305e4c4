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

// A job is a scene with its images loaded, ready to pay for.
type job struct {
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
	j, err := sc.load(call)
	if err != nil {
		return agent.Result{}, fmt.Errorf("%w. Nothing was drawn", err)
	}
	if kept, ok := ctx.Value(attemptKey{}).(*Attempt); ok {
		if d, ok := kept.claim(j.key); ok {
			sc.notes = append(sc.notes, "this was drawn before the interruption, and was not paid for again")
			return sc.result(d)
		}
		j.folder = kept.dir
	}
	// Writing first also finds a full or read-only disk before any money is spent.
	if err := poolIn(j.folder).Keep(j.request.References); err != nil {
		return agent.Result{}, err
	}
	d, err := j.draw(ctx, j.request.Prompt, nil)
	if err != nil {
		return agent.Result{}, err
	}
	if sc.Reviewer != nil {
		d = j.review(ctx, d)
	}
	return sc.result(d)
}

func (sc *scene) load(call *agent.Call) (*job, error) {
	j := &job{scene: sc, call: call, inputs: []artifact.Input{}, request: llm.ImageRequest{Prompt: sc.text(), AspectRatio: sc.ratio, Size: sc.size}}
	var err error
	if j.model, j.price, err = sc.Model(); err != nil {
		return nil, err
	}
	j.session, j.folder = sc.Session()
	identity := []string{j.model.Name(), j.request.Prompt, sc.ratio, sc.size}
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
		j.request.References, j.inputs, identity = append(j.request.References, reference), append(j.inputs, input), append(identity, input.SHA256)
	}
	j.key = artifact.Hash([]byte(strings.Join(identity, "\x00")))
	return j, nil
}

// estimate is what the budget holds back while an image is drawn.
func (j *job) estimate() float64 {
	const tokensAnImage = 1500
	usage := llm.Usage{Input: len(j.request.Prompt)/4 + tokensAnImage*len(j.inputs)}
	provider, model, _ := strings.Cut(j.model.Name(), ":")
	_, typical := catalog.ImageCost(provider, model)
	if typical == 0 {
		usage.Output = tokensAnImage
	}
	if guess := j.price.Cost(usage); guess != nil {
		typical += *guess
	}
	return *cmp.Or(j.lastCost.Load(), &typical)
}

// draw pays for one image, which replaces an earlier one if that isn't nil.
func (j *job) draw(ctx context.Context, prompt string, earlier *drawing) (*drawing, error) {
	request := j.request
	request.Prompt = prompt
	var d *drawing
	var kept error
	charge := agent.Charge{Model: j.model.Name(), Purpose: "image", Price: j.price, Estimate: j.estimate()}
	cost, err := j.call.Pay(ctx, charge, func() (llm.Usage, error) {
		reply, err := j.model.Draw(ctx, request)
		if err == nil {
			// What was paid for goes to disk before anything else can wait or fail.
			d = j.describe(prompt, reply, earlier)
			kept = d.create(j.folder, j.label)
		}
		return reply.Usage, err
	})
	if err = cmp.Or(err, kept); err != nil {
		return nil, err
	}
	j.lastCost.Store(cost)
	if d.preview, err = picture.Preview(d.data, "the image from "+j.model.Name()); err != nil {
		return nil, errors.Join(err, d.remove())
	}
	d.preview.Source = j.artifacts.Short(d.path)
	return d, nil
}

func (j *job) describe(prompt string, reply llm.ImageReply, earlier *drawing) *drawing {
	record := artifact.NewProvenance(j.model.Name())
	record.Prompt, record.Inputs, record.Cost = prompt, j.inputs, j.price.Cost(reply.Usage)
	record.Settings = artifact.Settings{AspectRatio: j.ratio, Size: j.size, Sent: reply.Settings}
	record.Skill, record.Space, record.Session = j.skill, j.space, j.session
	record.Characters, record.References = j.characters, j.references
	d := &drawing{data: reply.Image.Data, sidecar: sidecar{Provenance: record, Request: j.key}}
	if earlier != nil {
		d.Cost, d.Replaces = sum(d.Cost, earlier.Cost), filepath.Base(earlier.path)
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
