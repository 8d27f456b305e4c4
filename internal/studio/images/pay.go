package images

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/comfy"
	"github.com/rind/rind/internal/studio/making"
	"github.com/rind/rind/llm"
)

// A payer is the one way to an image model.
type payer struct {
	*Studio
	call  *agent.Call
	model llm.ImageModel
	price *llm.Price
	// label starts each line of progress.
	label string
}

// draw pays for one picture, and has keep store it.
func (p payer) draw(
	ctx context.Context, request llm.ImageRequest, record artifact.Provenance, keep func(*drawing) error,
) (*drawing, error) {
	var d *drawing
	record.Prompt = request.Prompt
	job := making.Job[llm.Image]{Model: p.model.Name(), Purpose: "image", Price: p.price, Estimate: p.estimate(request), Record: record}
	local, isLocal := p.model.(*comfy.Model)
	job.Free = isLocal
	job.Make = func(ctx context.Context, record *artifact.Provenance) (_ llm.Image, _ llm.Usage, err error) {
		var reply llm.ImageReply
		if isLocal {
			reply, err = p.runWorkflow(ctx, local, request, record)
		} else {
			reply, err = p.callService(ctx, request)
		}
		record.Settings = settingsOf(request, record.Settings.Avoid, reply.Settings)
		return reply.Image, reply.Usage, err
	}
	job.Keep = func(image llm.Image, record artifact.Provenance) error {
		d = &drawing{data: image.Data, sidecar: sidecar{Provenance: record}}
		if err := d.makePreview(); err != nil {
			return err
		}
		return keep(d)
	}
	cost, err := job.Run(ctx, p.call)
	if err != nil {
		return nil, err
	}
	p.lastCost.Store(cost)
	d.preview.Source = p.artifacts.Short(d.path)
	return d, nil
}

func (p payer) callService(ctx context.Context, request llm.ImageRequest) (llm.ImageReply, error) {
	reply, err := p.model.Draw(ctx, request)
	drawn := err == nil || reply.Image.Source != ""
	if drawn {
		reply.Usage = p.billed(reply.Usage, request)
	}
	return reply, err
}

func settingsOf(request llm.ImageRequest, avoid string, sent map[string]string) artifact.Settings {
	settings := artifact.Settings{AspectRatio: request.AspectRatio, Size: request.Size, Avoid: avoid, Sent: sent}
	if seed, err := strconv.ParseUint(sent["seed"], 10, 64); err == nil {
		settings.Seed = &seed
	}
	return settings
}

// makePreview also finds a reply that is no picture, which isn't worth keeping.
func (d *drawing) makePreview() (err error) {
	if _, _, ok := picture.Sniff(d.data); !ok {
		return fmt.Errorf("%s sent something that is not an image; try again, or another model", d.ModelName())
	}
	d.preview, err = picture.Preview(d.data, "the image from "+d.ModelName())
	return err
}

// tokensAnImage is a guess, for references and for models that the table lacks.
const tokensAnImage = 1500

// usual returns the tokens that a request is likely to take, and whether the table knows the model.
func (p payer) usual(request llm.ImageRequest) (usage llm.Usage, listed bool) {
	usage = llm.Usage{Input: len(request.Prompt)/4 + tokensAnImage*len(request.References), Output: tokensAnImage}
	provider, model, _ := strings.Cut(p.model.Name(), ":")
	price, each := catalog.ImageCost(provider, model)
	if each == 0 {
		return usage, false
	}
	usage.Output = int(math.Round(each / price.Output * 1e6))
	return usage, true
}

// estimate is what the budget holds back while an image is drawn.
func (p payer) estimate(request llm.ImageRequest) float64 {
	usage, _ := p.usual(request)
	return *cmp.Or(p.lastCost.Load(), p.price.Cost(usage), new(0.0))
}

// billed keeps a picture whose tokens weren't reported from passing for free:
// it costs what the table says, or else its cost is unknown.
func (p payer) billed(reported llm.Usage, request llm.ImageRequest) llm.Usage {
	if reported.Cost != nil || reported.Output > 0 {
		return reported
	}
	usage, listed := p.usual(request)
	if !listed {
		return llm.Usage{}
	}
	reported.Cost = p.price.Cost(usage)
	return reported
}

// sum is unknown if either cost is.
func sum(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}
