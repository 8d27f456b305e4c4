package images

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
)

const (
	// A prompt of fewer words is still an intent.
	fullPromptWords = 25
	// maxPrompt is the longest prompt that any of the services takes, in characters.
	maxPrompt = 32_000
	// maxAttachments is likewise; a model's own limit may be lower.
	maxAttachments = 16
)

// direction completes an intent that a model passed on as it was typed. It names
// no lens and no material, which would pull a drawing towards a photograph.
const direction = "Subject: exactly as described, clearly the focus, caught in a natural moment and not posed.\n" +
	"Setting: a specific place that suits the subject.\n" +
	"Light: from sources that belong to that place and hour, with one clear direction.\n" +
	"Camera: eye level, the whole subject in the frame.\n" + avoid + "\n" +
	"Wherever the first line asks for something else, such as a pose, a plain background or another medium, it wins."

// avoid is all the direction that a picture gets in a series with a style of its own.
const avoid = "Avoid: distorted hands or faces, text that wasn't asked for, borders, watermarks."

type generateArgs struct {
	Prompt          string   `json:"prompt"`
	Characters      []string `json:"characters,omitempty" jsonschema:"slug or slug:look; [] is nobody"`
	References      []string `json:"references,omitempty"`
	SpaceID         string   `json:"space_id,omitempty"`
	ReferenceImages []string `json:"reference_images,omitempty" jsonschema:"file paths"`
	AspectRatio     string   `json:"aspect_ratio,omitempty" jsonschema:"such as 4:5"`
	Size            string   `json:"size,omitempty" jsonschema:"WxH, 1K, 2K or 4K"`
	Seed            *uint64  `json:"seed,omitempty"`
	Label           string   `json:"label,omitempty"`
}

func (s *Studio) planGenerate(_ context.Context, call *agent.Call, args generateArgs) (agent.Action, error) {
	inUse := optional(s.ImageSkill)
	prompt, err := inUse.ImagePrompt(args.Prompt)
	prompt = strings.TrimSpace(prompt)
	if err != nil || prompt == "" {
		return agent.Action{}, cmp.Or(err, errors.New("the prompt is empty; describe the subject, setting, light and camera"))
	}
	sc := &scene{
		Studio: s, asked: prompt, label: args.Label, ratio: args.AspectRatio, size: cmp.Or(args.Size, s.Size), seed: args.Seed,
		skill: inUse.Name(), space: cmp.Or(args.SpaceID, optional(s.Space)),
	}
	err = cmp.Or(sc.addCast(args.Characters, prompt), sc.addPlaces(args.References),
		sc.attachAll(args.ReferenceImages), sc.addRules(), sc.addAssets())
	switch {
	case err != nil:
		return agent.Action{}, err
	case wordCount(prompt) >= fullPromptWords:
	case sc.styled:
		sc.prompt = prompt + "\n" + avoid
	default:
		sc.prompt = prompt + "\n" + direction
		sc.notes = append(sc.notes, "the prompt was short, so rind added general direction; a full prompt of your own does better")
	}
	return sc.action(call, "Draw "+plaintext.Line(cmp.Or(args.Label, prompt), 60))
}

// wordCount takes a word to be two characters in scripts without spaces.
func wordCount(text string) int {
	unspaced := 0
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return len(strings.Fields(text)) + unspaced/2
}

func (sc *scene) paths() (paths []string) {
	for _, a := range sc.attachments {
		paths = append(paths, a.path)
	}
	return paths
}

func (sc *scene) shortPaths() (short []string) {
	for _, path := range sc.paths() {
		short = append(short, sc.artifacts.Short(path))
	}
	return short
}

// finish fits the scene to a workflow, if one draws it, and finds a request that no service would take.
func (sc *scene) finish() error {
	if err := sc.fitWorkflow(); err != nil {
		return err
	}
	if len(sc.attachments) > maxAttachments {
		return fmt.Errorf("that makes %d reference images, and no model takes more than %d; "+
			"leave some out. Nothing was drawn", len(sc.attachments), maxAttachments)
	}
	if length := utf8.RuneCountInString(sc.text()); length > maxPrompt {
		return fmt.Errorf("with traits and style the prompt has %d characters, over the limit of %d; "+
			"shorten it. Nothing was drawn", length, maxPrompt)
	}
	return nil
}

func (sc *scene) action(call *agent.Call, summary string) (agent.Action, error) {
	if err := sc.finish(); err != nil {
		return agent.Action{}, err
	}
	if len(sc.attachments) > 0 {
		summary += ", sending " + strings.Join(sc.shortPaths(), ", ")
	}
	return agent.Action{
		Effect:  policy.Read,
		Summary: summary,
		Paths:   sc.gated(sc.paths()...),
		Do:      func(ctx context.Context) (agent.Result, error) { return sc.render(ctx, call) },
	}, nil
}
