package images

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm"
)

const maxRedraws = 2

const reviewSystem = "You check continuity in an illustrated series. " +
	"Compare each character in the last image with their portrait and rules. " +
	"Judge identity only: face, hair, age, build, marks, and what the rules require or forbid. " +
	"Pose, expression, light, background and medium may differ. " +
	`Answer with JSON alone: {"pass":true}, or {"pass":false,"problems":["what to change, in a few words"]}.`

// review has the vision model compare a drawing with the portraits, and redraws
// while it fails. Whatever goes wrong here, the newest drawing stands.
func (j *job) review(ctx context.Context, d *drawing) *drawing {
	question := j.question()
	if len(question.Images) == 0 {
		return d
	}
	for redraws := 0; ; redraws++ {
		if err := j.judge(ctx, question, d, redraws); err != nil {
			j.notes = append(j.notes, "the review could not be done: "+err.Error())
			return d
		}
		if d.Review.Passed || redraws == maxRedraws {
			return d
		}
		faults := cmp.Or(sentences(d.Review.Problems...), "Follow the portraits more closely.")
		next, err := j.draw(ctx, j.request.Prompt+"\n\nAn earlier try strayed from the portraits. Get this right: "+faults, d)
		if err != nil {
			j.notes = append(j.notes, "the redraw could not be done: "+err.Error())
			return d
		}
		d = next
	}
}

func (j *job) question() llm.Message {
	question := llm.Message{Role: llm.RoleUser}
	for i, a := range j.attachments {
		if a.portrait == "" {
			continue
		}
		if preview, err := picture.Preview(j.request.References[i].Data, j.record.Inputs[i].Path); err == nil {
			question.Images = append(question.Images, preview)
			question.Content += fmt.Sprintf("Image %d is the portrait of %s.\n", len(question.Images), a.portrait)
		}
	}
	question.Content += "The last image is the one to check.\n" + strings.Join(j.castRules, "\n")
	return question
}

// judge sets a drawing's review, and adds what it cost.
func (j *job) judge(ctx context.Context, question llm.Message, d *drawing, redraws int) error {
	model, price, err := j.Reviewer()
	if err != nil {
		return err
	}
	question.Images = slices.Concat(question.Images, []llm.Image{d.preview})
	var answer string
	cost, err := j.payer.call.Pay(ctx, agent.Charge{Model: model.Name(), Purpose: "review", Price: price}, func() (llm.Usage, error) {
		reply, err := model.Generate(ctx, llm.Request{System: reviewSystem, Messages: []llm.Message{question}}, nil)
		answer = reply.Message.Content
		return reply.Usage, err
	})
	if err != nil {
		return err
	}
	d.Cost = sum(d.Cost, cost)
	var verdict struct {
		Pass     *bool    `json:"pass"`
		Problems []string `json:"problems"`
	}
	// Models wrap JSON in fences and prose.
	err = json.NewDecoder(strings.NewReader(answer[max(0, strings.IndexByte(answer, '{')):])).Decode(&verdict)
	if err != nil || verdict.Pass == nil {
		err = fmt.Errorf("%s gave no verdict: %q", model.Name(), plaintext.Line(answer, 120))
	} else {
		d.Review = &artifact.Review{Model: model.Name(), Passed: *verdict.Pass, Problems: verdict.Problems, Redraws: redraws}
	}
	return cmp.Or(d.updateRecord(), err)
}
