package images

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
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
func (ls *loadedScene) review(ctx context.Context, d *drawing) *drawing {
	question := ls.question()
	if len(question.Images) == 0 {
		return d
	}
	for redraws := 0; ; redraws++ {
		if err := ls.judge(ctx, question, d, redraws); err != nil {
			ls.notes = append(ls.notes, "the review could not be done: "+err.Error())
			return d
		}
		if d.Review.Passed || redraws == maxRedraws {
			return d
		}
		faults := cmp.Or(sentences(d.Review.Problems...), "Follow the portraits more closely.")
		next, err := ls.draw(ctx, ls.request.Prompt+"\n\nAn earlier try strayed from the portraits. Get this right: "+faults, d)
		if err != nil {
			ls.notes = append(ls.notes, "the redraw could not be done: "+err.Error())
			return d
		}
		d = next
	}
}

func (ls *loadedScene) question() llm.Message {
	question := llm.Message{Role: llm.RoleUser}
	for i, a := range ls.attachments {
		if a.portrait == "" {
			continue
		}
		if preview, err := picture.Preview(ls.request.References[i].Data, ls.inputs[i].Path); err == nil {
			question.Images = append(question.Images, preview)
			question.Content += fmt.Sprintf("Image %d is the portrait of %s.\n", len(question.Images), a.portrait)
		}
	}
	question.Content += "The last image is the one to check.\n" + strings.Join(ls.castRules, "\n")
	return question
}

// judge sets a drawing's review, and adds what it cost.
func (ls *loadedScene) judge(ctx context.Context, question llm.Message, d *drawing, redraws int) error {
	model, price, err := ls.Reviewer()
	if err != nil {
		return err
	}
	question.Images = slices.Concat(question.Images, []llm.Image{d.preview})
	var answer string
	cost, err := ls.call.Pay(ctx, agent.Charge{Model: model.Name(), Purpose: "review", Price: price}, func() (llm.Usage, error) {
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
	return cmp.Or(d.writeSidecar(disk.Write), err)
}
