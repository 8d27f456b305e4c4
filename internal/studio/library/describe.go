package library

import (
	"context"
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/llm"
)

const describePrompt = `You catalogue pictures for an illustrator's library. Reply with exactly two lines:
description: one sentence of at most 40 words on what is visible and sets it apart. ` +
	`Of a character, give age, build, hair, clothes and marks. Name no real person.
tags: up to 10 kebab-case tags, with commas between them`

// Describe has a model that can see write the description and tags of the picture at path.
func Describe(ctx context.Context, model llm.Model, kind Kind, path string) (description string, tags []string, err error) {
	data, err := picture.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	preview, err := picture.Preview(data, path)
	if err != nil {
		return "", nil, err
	}
	request := llm.Request{System: describePrompt, Messages: []llm.Message{
		{Role: llm.RoleUser, Content: fmt.Sprintf("Catalogue this %s.", kind), Images: []llm.Image{preview}},
	}}
	reply, err := llm.Retry(ctx, func() (llm.Reply, error) { return model.Generate(ctx, request, nil) }, nil)
	if err != nil {
		return "", nil, err
	}
	description, tags = parseSearch(strings.NewReplacer("*", "", "`", "").Replace(reply.Message.Content))
	if description == "" {
		return "", nil, fmt.Errorf("%s gave no description, but said %.200q; check that vision_model can see, or pass --description",
			model.Name(), words.Line(reply.Message.Content))
	}
	tags, _ = slug.Tags(tags) // a model's surplus is cut, not refused
	return description, tags[:min(len(tags), slug.MaxTags)], nil
}
