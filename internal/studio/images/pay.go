package images

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm"
)

// A payer is the one way to an image model: under the call's budget and
// retries, and with what was paid for on disk before anything else can wait or fail.
type payer struct {
	*Studio
	call  *agent.Call
	model llm.ImageModel
	price *llm.Price
}

// draw completes a record with what only the reply tells, and has keep store the drawing.
func (p payer) draw(
	ctx context.Context, request llm.ImageRequest, record artifact.Provenance, keep func(*drawing) error,
) (*drawing, error) {
	var d *drawing
	var keepErr error
	charge := agent.Charge{Model: p.model.Name(), Purpose: "image", Price: p.price, Estimate: p.estimate(request)}
	cost, err := p.call.Pay(ctx, charge, func() (llm.Usage, error) {
		reply, err := p.model.Draw(ctx, request)
		if err != nil {
			return reply.Usage, err
		}
		reply.Usage = p.billed(reply.Usage, request)
		fresh := artifact.NewProvenance(p.model.Name())
		record.Version, record.CreatedAt = fresh.Version, fresh.CreatedAt
		record.Provider, record.Model = fresh.Provider, fresh.Model
		record.Prompt = request.Prompt
		record.Settings = artifact.Settings{AspectRatio: request.AspectRatio, Size: request.Size, Sent: reply.Settings}
		record.Cost = p.price.Cost(reply.Usage)
		d = &drawing{data: reply.Image.Data, sidecar: sidecar{Provenance: record}}
		keepErr = d.makePreview()
		if keepErr == nil {
			keepErr = keep(d)
		}
		return reply.Usage, nil
	})
	if err = cmp.Or(err, keepErr); err != nil {
		return nil, err
	}
	p.lastCost.Store(cost)
	d.preview.Source = p.artifacts.Short(d.path)
	return d, nil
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
