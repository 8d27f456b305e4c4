package images

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm"
)

// A job is a scene with its images read, ready to be drawn.
type job struct {
	*scene
	payer   payer
	request llm.ImageRequest
	// record is all of the provenance that is known before the reply.
	record artifact.Provenance
	// key is the same for the same request.
	key string
	// keep stores a drawing as soon as it has arrived.
	keep func(*drawing) error
}

// start waits for one of the slots, and reads the scene's images. The caller must release the slot.
func (sc *scene) start(ctx context.Context, call *agent.Call) (j *job, release func(), err error) {
	select {
	case sc.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	release = func() { <-sc.slots }
	if sc.editing && sc.ratio == "" && sc.size == "" {
		sc.ratio = shape(sc.attachments[0].path)
	}
	j = &job{scene: sc, payer: payer{Studio: sc.Studio, call: call, label: sc.label}}
	j.payer.model, j.payer.price, err = sc.Model()
	if err == nil {
		err = j.load()
	}
	if err != nil {
		release()
		return nil, nil, fmt.Errorf("%w. Nothing was drawn", err)
	}
	return j, release, nil
}

// render draws into the session's folder, or the attempt's.
func (sc *scene) render(ctx context.Context, call *agent.Call) (agent.Result, error) {
	j, release, err := sc.start(ctx, call)
	if err != nil {
		return agent.Result{}, err
	}
	defer release()
	_, folder := sc.Session()
	if kept, ok := ctx.Value(attemptKey{}).(*Attempt); ok {
		if d, ok := kept.claim(j.key); ok {
			sc.notes = append(sc.notes, "this was drawn before the interruption, and was not paid for again")
			return sc.result(d)
		}
		folder = kept.dir
	}
	// Writing first also finds a full or read-only disk before any money is spent.
	if err := poolIn(folder).Keep(j.request.References); err != nil {
		return agent.Result{}, err
	}
	j.keep = func(d *drawing) error { return d.create(folder, sc.label) }
	d, err := j.drawAndReview(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	return sc.result(d)
}

func (j *job) load() error {
	j.request = llm.ImageRequest{Prompt: j.text(), AspectRatio: j.ratio, Size: j.size, Seed: j.seed}
	j.record = artifact.Provenance{Asked: j.asked, Skill: j.skill, Space: j.space, Inputs: []artifact.Input{}}
	j.record.Settings.Avoid = j.avoid
	j.record.Session, _ = j.Session()
	for _, m := range j.cast {
		j.record.Characters = append(j.record.Characters, m.Slug)
		if m.look.Name != "" {
			j.record.Looks = append(j.record.Looks, m.Slug+":"+m.look.Name)
		}
	}
	for _, reference := range j.references {
		j.record.References = append(j.record.References, reference.Slug)
	}
	identity := []string{j.payer.model.Name(), j.request.Prompt, j.ratio, j.size}
	if j.avoid != "" {
		identity = append(identity, j.avoid)
	}
	if j.seed != nil {
		identity = append(identity, strconv.FormatUint(*j.seed, 10))
	}
	for _, a := range j.attachments {
		data, err := picture.ReadFile(a.path)
		if err != nil {
			return err
		}
		reference, err := picture.Reference(data, j.artifacts.Short(a.path))
		if err != nil {
			return err
		}
		input := j.artifacts.NewInput(a.path, data, reference.Data)
		input.Loose = a.loose
		j.request.References = append(j.request.References, reference)
		j.record.Inputs = append(j.record.Inputs, input)
		identity = append(identity, input.SHA256)
	}
	j.key = artifact.Hash([]byte(strings.Join(identity, "\x00")))
	return nil
}

func (j *job) drawAndReview(ctx context.Context) (*drawing, error) {
	d, err := j.draw(ctx, j.request.Prompt, nil)
	optional := func(a attachment) bool { return a.optional }
	if llm.KindOf(err) == llm.BadImage && slices.ContainsFunc(j.attachments, optional) {
		j.notes = append(j.notes, "the style reference was left out: "+err.Error())
		j.attachments = slices.DeleteFunc(j.attachments, optional)
		if err := j.load(); err != nil {
			return nil, err
		}
		d, err = j.draw(ctx, j.request.Prompt, nil)
	}
	if err == nil && j.seed != nil && d.Settings.Seed == nil {
		j.notes = append(j.notes, d.ModelName()+" takes no seed, so none was sent")
	}
	if err != nil || j.Reviewer == nil {
		return d, err
	}
	return j.review(ctx, d), nil
}

// draw pays for one image, which replaces an earlier one if that isn't nil.
func (j *job) draw(ctx context.Context, prompt string, earlier *drawing) (*drawing, error) {
	request := j.request
	request.Prompt = prompt
	if earlier != nil {
		request.Seed = nil // the same seed would bring the same faults back
	}
	return j.payer.draw(ctx, request, j.record, func(d *drawing) error {
		d.Request = j.key
		if earlier != nil {
			d.Cost = sum(d.Cost, earlier.Cost)
			d.Replaces = filepath.Base(earlier.path)
		}
		return j.keep(d)
	})
}

type drawResult struct {
	Path      string           `json:"path"`
	Label     string           `json:"label"`
	SHA256    string           `json:"sha256"`
	SizeBytes int              `json:"size_bytes"`
	Prompt    string           `json:"prompt"`
	Seed      *uint64          `json:"seed,omitempty"`
	Sent      []string         `json:"reference_images,omitempty"`
	Review    *artifact.Review `json:"review,omitempty"`
	Notes     []string         `json:"notes,omitempty"`
}

func (sc *scene) result(d *drawing) (agent.Result, error) {
	fields := drawResult{
		Path: sc.artifacts.Short(d.path), Label: cmp.Or(sc.label, "image"), SHA256: d.Outputs[0].SHA256, SizeBytes: len(d.data),
		Prompt: d.Prompt, Seed: d.Settings.Seed, Review: d.Review, Notes: sc.notes,
	}
	for _, input := range d.Inputs {
		fields.Sent = append(fields.Sent, input.Path)
	}
	summary := "Drew " + fields.Label
	if len(d.Characters) > 0 {
		summary += " with " + strings.Join(d.Characters, ", ")
	}
	if d.Review != nil && !d.Review.Passed {
		summary += ", which failed its review"
	}
	result, err := agent.JSON(fields, summary)
	result.Images, result.ImagePaths = []llm.Image{d.preview}, []string{d.path}
	return result, err
}
