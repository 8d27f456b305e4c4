package images

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/comfy"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/llm"
)

// A Brief asks for a picture of a storyboard's shot.
type Brief struct {
	Space, Episode string
	Shot           storyboard.Shot
	// Shape is the panel that the picture will be cropped to.
	Shape image.Point
	// Style, if set, is an earlier picture of the series, whose style to match.
	Style string
	// Edit, if set, says what to change in the shot's present picture.
	Edit string
}

// A Take is a request for a shot's picture that has been checked, and not yet sent.
type Take struct {
	scene *scene
	brief Brief
}

// PlanTake finds every fault that can be found before paying. It reads no image.
func (s *Studio) PlanTake(b Brief) (*Take, error) {
	plan := s.shotScene
	if b.Edit != "" {
		plan = func(b Brief) (*scene, error) {
			return s.editScene(editArgs{ImagePath: b.Shot.Image, Prompt: b.Edit}, b.Space, b.Shot.Characters)
		}
	}
	sc, err := plan(b)
	if err != nil {
		return nil, err
	}
	sc.label = b.Shot.ID
	return &Take{sc, b}, sc.finish()
}

func (s *Studio) shotScene(b Brief) (*scene, error) {
	if b.Shot.Scene == "" {
		return nil, errors.New("scene: it is empty; describe the picture")
	}
	sc := &scene{Studio: s, asked: b.Shot.Scene, space: b.Space, ratio: ratioOf(b.Shape), size: s.Size}
	sc.skill = optional(s.ImageSkill).Name()
	if err := sc.addCast(b.Shot.Characters, b.Shot.Scene); err != nil {
		return nil, fmt.Errorf("characters: %w", err)
	}
	if err := sc.addPlaces(b.Shot.References); err != nil {
		return nil, fmt.Errorf("references: %w", err)
	}
	if err := cmp.Or(sc.addRules(), sc.addAssets()); err != nil {
		return nil, err
	}
	if b.Style != "" && len(sc.attachments) < maxAttachments {
		const role = "the style reference, an earlier picture of this series. Match its medium, line, colours and finish, " +
			"unless the text says otherwise. Take no character, object, pose or composition from it"
		_ = sc.attach(attachment{path: b.Style, role: role, optional: true}) // a shot can do without one that has gone
	}
	sc.prompt = sc.asked + "\n" + sc.staging(b.Shot)
	return sc, nil
}

const noLettering = " No text, speech balloons, captions, panel borders or watermark."

// staging says where the cast stands, since tails point there, and asks for room for the lettering.
func (sc *scene) staging(shot storyboard.Shot) string {
	var lines, names []string
	for _, m := range sc.cast {
		names = append(names, m.Name)
	}
	if len(names) > 1 {
		lines = append(lines, "From left to right, unless the scene says otherwise: "+strings.Join(names, ", ")+".")
	}
	if len(shot.Lines) > 0 {
		lines = append(lines, "Words will be added later, so keep the top third calm, with no face or key detail in it.")
	}
	lines = append(lines, "One picture that fills the frame, with the subject clear of the edges."+noLettering)
	return strings.Join(lines, "\n")
}

// Price names the model that would draw it, and what that is likely to cost in US dollars, which is nil if unknown.
func (t *Take) Price() (model string, cost *float64, err error) {
	p := payer{Studio: t.scene.Studio}
	p.model, p.price, err = p.Model()
	if err != nil {
		return "", nil, err
	}
	if _, isLocal := p.model.(*comfy.Model); isLocal {
		return p.model.Name(), new(0.0), nil
	}
	usage, listed := p.usual(llm.ImageRequest{Prompt: t.Prompt(), References: make([]llm.Image, len(t.Images()))})
	if listed {
		cost = p.price.Cost(usage)
	}
	return p.model.Name(), cmp.Or(p.lastCost.Load(), cost), nil
}

// Prompt returns the text that would be sent.
func (t *Take) Prompt() string { return t.scene.text() }

// Avoid returns what would go to a workflow's negative prompt.
func (t *Take) Avoid() string { return t.scene.avoid }

// Images returns the files that would be sent with it, in order, from the project's root.
func (t *Take) Images() []string { return t.scene.shortPaths() }

// Gated returns those of the files that the policy must rule on.
func (t *Take) Gated() []string { return t.scene.gated(t.scene.paths()...) }

// Ratio returns the shape that would be asked for.
func (t *Take) Ratio() string { return t.scene.ratio }

// LeftOut returns the confirmed rules that don't apply to the picture, each with the reason.
func (t *Take) LeftOut() []string { return t.scene.leftOut }

// Notes say what rind did of its own accord, or couldn't do.
func (t *Take) Notes() []string { return t.scene.notes }

// Draw pays for the picture, and keeps it under a slug the moment that it arrives.
func (t *Take) Draw(ctx context.Context, call *agent.Call, slug string) (kept artifact.Artifact, err error) {
	if attempt, ok := ctx.Value(attemptKey{}).(*Attempt); ok {
		end := attempt.begin()
		defer func() { end(err) }()
	}
	j, release, err := t.scene.start(ctx, call)
	if err != nil {
		return kept, err
	}
	defer release()
	if err := t.scene.artifacts.Pool().Keep(j.request.References); err != nil {
		return kept, err
	}
	j.keep = func(d *drawing) error {
		d.Episode, d.Shot = t.brief.Episode, artifact.ShotOf(t.brief.Shot)
		return t.scene.keepAsArtifact(d, slug, j.request)
	}
	d, err := j.drawAndReview(ctx)
	if err != nil {
		return kept, err
	}
	return d.artifact, nil
}

// Locate finds a picture that must exist, and returns its absolute path with what the policy must rule on.
func (s *Studio) Locate(typed string) (path string, gated []string, err error) {
	path, err = s.resolve(typed)
	return path, s.gated(path), err
}

// KeepAsTake saves a picture that already exists as a take of a shot, with its record if it has one.
func (s *Studio) KeepAsTake(path, slug string, b Brief) (artifact.Artifact, error) {
	d, err := s.imageDraft(path, saveArgs{})
	if err != nil {
		return artifact.Artifact{}, err
	}
	d.Record.Space, d.Record.Episode, d.Record.Shot = b.Space, b.Episode, artifact.ShotOf(b.Shot)
	return s.artifacts.Save(slug, d)
}

// shape returns an image's aspect ratio, so that an edit doesn't come back square.
func shape(path string) string {
	data, _ := picture.ReadFile(path) // loading it for the request reports any fault
	m, err := picture.Decode(data)
	if err != nil {
		return ""
	}
	return ratioOf(m.Bounds().Size())
}

func ratioOf(size image.Point) string {
	divisor := size.X
	for rest := size.Y; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return fmt.Sprintf("%d:%d", size.X/divisor, size.Y/divisor)
}
