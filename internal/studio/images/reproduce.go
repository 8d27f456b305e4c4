package images

import (
	"context"
	"errors"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/comfy"
	"github.com/rind/rind/llm"
)

// Reproduce sends an image's request again, and saves the reply as a new
// version. A workflow is sent as it was recorded, whatever its file says now.
// Image models aren't deterministic, so the picture may differ.
func (s *Studio) Reproduce(ctx context.Context, call *agent.Call, a artifact.Artifact) (artifact.Artifact, error) {
	request, err := s.artifacts.Request(a)
	if err != nil {
		return artifact.Artifact{}, err
	}
	if err := slug.Check("artifact slug", a.Slug); err != nil { // saving would find out only after paying
		return artifact.Artifact{}, err
	}
	if s.Model == nil {
		return artifact.Artifact{}, errors.New("there is no image model to send it to; name one with --image-model")
	}
	model, price, err := s.Model()
	if err != nil {
		return artifact.Artifact{}, err
	}
	record := *a.Provenance
	record.Session, record.Source, record.Review = "", "", nil
	record.Reproduces = a.Ref()
	if model.Name() != record.ModelName() {
		record.Workflow = nil
	}
	if _, isLocal := model.(*comfy.Model); !isLocal && record.Settings.Avoid != "" {
		request.Prompt += "\nAvoid: " + record.Settings.Avoid
		record.Settings.Avoid = ""
	}
	p := payer{Studio: s, call: call, model: model, price: price, label: a.Slug}
	d, err := p.draw(ctx, request, record, func(d *drawing) error { return s.keepAsArtifact(d, a.Slug, llm.ImageRequest{}) })
	if err != nil {
		return artifact.Artifact{}, err
	}
	return d.artifact, nil
}
