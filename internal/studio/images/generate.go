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
	"github.com/rind/rind/internal/base/picture"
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

// direction completes an intent that a model passed on as it was typed.
const direction = "Subject: exactly as described, clearly the focus, caught in a natural moment and not posed.\n" +
	"Setting: a specific, lived-in place that suits the subject, with believable materials and scale.\n" +
	"Light: from sources that belong to that place and hour, with one clear direction.\n" +
	"Camera: eye level, a normal lens, the whole subject in the frame.\n" +
	"Avoid: distorted hands or faces, plastic surfaces, text that wasn't asked for, borders, watermarks.\n" +
	"Where the first line asks for a flat design, another medium or another framing, it wins."

type generateArgs struct {
	Prompt          string   `json:"prompt"`
	Characters      []string `json:"characters,omitempty"`
	References      []string `json:"references,omitempty"`
	SpaceID         string   `json:"space_id,omitempty"`
	ReferenceImages []string `json:"reference_images,omitempty" jsonschema:"file paths"`
	AspectRatio     string   `json:"aspect_ratio,omitempty" jsonschema:"such as 4:5"`
	Size            string   `json:"size,omitempty" jsonschema:"WxH, 1K, 2K or 4K"`
	Label           string   `json:"label,omitempty"`
}

func (s *studio) planGenerate(_ context.Context, call *agent.Call, args generateArgs) (agent.Action, error) {
	inUse := optional(s.Skill)
	prompt, err := inUse.ImagePrompt(args.Prompt)
	prompt = strings.TrimSpace(prompt)
	if err != nil || prompt == "" {
		return agent.Action{}, cmp.Or(err, errors.New("the prompt is empty; describe the subject, setting, light and camera"))
	}
	sc := &scene{
		studio: s, prompt: prompt, label: args.Label, ratio: args.AspectRatio, size: cmp.Or(args.Size, s.Size),
		skill: inUse.Name(), space: cmp.Or(args.SpaceID, optional(s.Space)),
	}
	if wordCount(prompt) < fullPromptWords {
		sc.prompt += "\n" + direction
		sc.notes = append(sc.notes, "the prompt was short, so rind added general direction; a full prompt of your own does better")
	}
	err = cmp.Or(sc.addCast(args.Characters, nil, prompt), sc.addReferences(args.References),
		sc.attachAll(args.ReferenceImages), sc.addStyle(), sc.addAssets())
	if err != nil {
		return agent.Action{}, err
	}
	return sc.action(call, "Draw "+plaintext.Line(cmp.Or(args.Label, prompt), 60), nil)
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

type editArgs struct {
	ImagePath       string   `json:"image_path"`
	Prompt          string   `json:"prompt" jsonschema:"what to change"`
	ReferenceImages []string `json:"reference_images,omitempty"`
	Label           string   `json:"label,omitempty"`
}

func (s *studio) planEdit(_ context.Context, call *agent.Call, args editArgs) (agent.Action, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		return agent.Action{}, errors.New("the prompt is empty; say what to change")
	}
	sc := &scene{studio: s, label: cmp.Or(args.Label, "edit"), prompt: "Edit image 1. " + sentences(args.Prompt) +
		"\nKeep everything else as it is: subject, setting, light, framing and style."}
	if err := sc.attach(attachment{path: args.ImagePath, role: "the image to edit"}); err != nil {
		return agent.Action{}, err
	}
	source := sc.attachments[0].path
	made, _ := s.recordOf(source)
	sc.skill = cmp.Or(optional(s.Skill).Name(), made.Skill)
	sc.space = cmp.Or(made.Space, optional(s.Space))
	sc.ratio, sc.size = made.Settings.AspectRatio, made.Settings.Size
	if _, err := s.spaces.Get(sc.space); err != nil {
		sc.space = "" // it has been removed since
	}
	if err := cmp.Or(sc.addCast(nil, made.Characters, args.Prompt), sc.attachAll(args.ReferenceImages), sc.addStyle()); err != nil {
		return agent.Action{}, err
	}
	return sc.action(call, "Edit "+s.artifacts.Short(source), func() {
		if sc.ratio == "" && sc.size == "" {
			sc.ratio = shape(source)
		}
	})
}

// shape returns an image's aspect ratio, so that an edit doesn't come back square.
func shape(path string) string {
	data, _ := picture.ReadFile(path) // loading it for the request reports any fault
	m, err := picture.Decode(data)
	if err != nil {
		return ""
	}
	w, h := m.Bounds().Dx(), m.Bounds().Dy()
	divisor := w
	for rest := h; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return fmt.Sprintf("%d:%d", w/divisor, h/divisor)
}

// action calls prepare, which may be nil, once reading the images is allowed.
func (sc *scene) action(call *agent.Call, summary string, prepare func()) (agent.Action, error) {
	var paths, short []string
	for _, a := range sc.attachments {
		paths = append(paths, a.path)
		short = append(short, sc.artifacts.Short(a.path))
	}
	if len(paths) > maxAttachments {
		return agent.Action{}, fmt.Errorf("that makes %d reference images, and no model takes more than %d; "+
			"leave some out. Nothing was drawn", len(paths), maxAttachments)
	}
	if length := utf8.RuneCountInString(sc.text()); length > maxPrompt {
		return agent.Action{}, fmt.Errorf("with traits and style the prompt has %d characters, over the limit of %d; "+
			"shorten it. Nothing was drawn", length, maxPrompt)
	}
	if len(paths) > 0 {
		summary += ", sending " + strings.Join(short, ", ")
	}
	return agent.Action{
		Effect:  policy.Read,
		Summary: summary,
		Paths:   sc.gated(paths...),
		Do: func(ctx context.Context) (agent.Result, error) {
			select {
			case sc.slots <- struct{}{}:
				defer func() { <-sc.slots }()
			case <-ctx.Done():
				return agent.Result{}, ctx.Err()
			}
			if prepare != nil {
				prepare()
			}
			return sc.render(ctx, call)
		},
	}, nil
}
