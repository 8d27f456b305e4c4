package shots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/storyboard"
)

type editArgs struct {
	SpaceID    string     `json:"space_id"`
	EpisodeID  string     `json:"episode_id"`
	Shot       string     `json:"shot" jsonschema:"its id; a new id with a scene adds one"`
	Lines      []lineArgs `json:"lines,omitempty" jsonschema:"all of them"`
	Scene      string     `json:"scene,omitempty"`
	Characters []string   `json:"characters,omitempty"`
	References []string   `json:"references,omitempty"`
	Redraw     bool       `json:"redraw,omitempty"`
	Edit       string     `json:"edit,omitempty" jsonschema:"what to change in the picture"`
	Take       int        `json:"take,omitempty" jsonschema:"go back to this one, from 1"`
	Image      string     `json:"image,omitempty"`
	Position   int        `json:"position,omitempty" jsonschema:"from 1"`
	Remove     bool       `json:"remove,omitempty"`
	Seconds    *float64   `json:"seconds,omitempty" jsonschema:"in a video; 0 fits its lines"`
	Motion     string     `json:"motion,omitempty" enum:"auto,still,zoom-in,zoom-out,pan-left,pan-right,pan-up,pan-down"`
	Transition string     `json:"transition,omitempty" enum:"fade,cut"`
	Clip       *string    `json:"clip,omitempty" jsonschema:"the user's video file"`
}

func (s *Studio) planEdit(_ context.Context, call *agent.Call, args editArgs) (agent.Action, error) {
	e, err := s.Episode(s.inUse(args.SpaceID), args.EpisodeID)
	if err != nil {
		return agent.Action{}, err
	}
	before, err := e.Board()
	if err != nil {
		return agent.Action{}, err
	}
	c := &change{Episode: e, before: before, board: before, draws: true}
	c.board.Shots = slices.Clone(before.Shots)
	at, err := before.Index(args.Shot)
	shot := storyboard.Shot{ID: args.Shot}
	switch {
	case err == nil:
		shot = before.Shots[at]
		c.board.Shots = slices.Delete(c.board.Shots, at, at+1)
	case args.Scene+args.Image == "" && args.Clip == nil || args.Remove:
		return agent.Action{}, fmt.Errorf("%w; to add one, give its scene", err)
	default:
		at = len(before.Shots)
	}
	if args.Remove {
		if len(c.board.Shots) == 0 {
			return agent.Action{}, errors.New("that is the episode's only shot; change it instead")
		}
		return c.action(call, fmt.Sprintf("Remove the shot %s from %s/%s", shot.ID, e.Space, e.ID))
	}
	if args.Position < 0 || args.Position > len(c.board.Shots)+1 {
		return agent.Action{}, fmt.Errorf("position must be from 1 to %d", len(c.board.Shots)+1)
	}
	at = cmp.Or(args.Position, at+1) - 1
	if err := c.editShot(&shot, args); err != nil {
		return agent.Action{}, fmt.Errorf("shot %s: %w", shot.ID, err)
	}
	c.board.Shots = slices.Insert(c.board.Shots, at, shot)
	if err := c.board.Tidy(); err != nil {
		return agent.Action{}, err
	}
	c.orderFor(at, args)
	return c.action(call, fmt.Sprintf("Edit the shot %s of %s/%s", shot.ID, e.Space, e.ID))
}

func (c *change) editShot(shot *storyboard.Shot, args editArgs) (err error) {
	ways := []bool{args.Redraw, args.Edit != "", args.Take != 0, args.Image != ""}
	ways = slices.DeleteFunc(ways, func(given bool) bool { return !given })
	if len(ways) > 1 {
		return errors.New("give only one of redraw, edit, take and image")
	}
	if args.Take != 0 {
		if err := c.pickTake(shot, args.Take); err != nil {
			return err
		}
	}
	shot.Scene = cmp.Or(args.Scene, shot.Scene)
	if args.Characters != nil {
		shot.Characters = args.Characters
	}
	if args.References != nil {
		shot.References = args.References
	}
	shot.Seconds = *cmp.Or(args.Seconds, &shot.Seconds)
	shot.Motion = cmp.Or(storyboard.Motion(args.Motion), shot.Motion)
	shot.Transition = cmp.Or(storyboard.Transition(args.Transition), shot.Transition)
	shot.Clip = *cmp.Or(args.Clip, &shot.Clip)
	if args.Lines != nil {
		if shot.Lines, err = lines(args.Lines, shot.Lines); err != nil {
			return err
		}
	}
	switch {
	case args.Image != "":
		return c.usePicture(shot, args.Image)
	case args.Edit != "" && shot.Image == "":
		return errors.New("it has no picture to edit; pass redraw instead")
	}
	return nil
}

// pickTake brings the take's scene and cast back with it, or the shot would be outdated at once.
func (c *change) pickTake(shot *storyboard.Shot, number int) error {
	takes := c.Takes(shot.ID)
	if number < 1 || number > len(takes) {
		return fmt.Errorf("there is no take %d; it has %s", number, plaintext.Count(len(takes), "take"))
	}
	take := takes[number-1]
	shot.Image = take.Path
	then := take.Provenance.Shot
	shot.Scene, shot.Characters, shot.References = then.Scene, then.Characters, then.References
	return nil
}

// orderFor orders a picture only when the call asks for one or changes what it shows.
func (c *change) orderFor(at int, args editArgs) {
	shot := &c.board.Shots[at]
	c.only = shot.ID
	describes := args.Scene != "" || args.Characters != nil || args.References != nil
	if describes && args.Edit == "" && args.Take == 0 {
		c.dropOutdated(at)
	}
	if args.Redraw || args.Edit != "" || describes && shot.Image == "" && shot.Clip == "" {
		c.orders = []Order{{Shot: shot.ID, Again: args.Redraw, Edit: args.Edit}}
	}
}

// dropOutdated leaves a shot with no picture, rather than with one of another scene. Its takes stay.
// A shot with a clip keeps its picture until another is drawn, since it would otherwise leave the pages for good.
func (c *change) dropOutdated(at int) {
	shot := &c.board.Shots[at]
	switch {
	case c.imports[shot.ID] != "" || !c.Outdated(*shot):
	case shot.Clip != "":
		c.orders = append(c.orders, Order{Shot: shot.ID})
	default:
		shot.Image = ""
	}
}

// usePicture gives a shot a picture that exists. A file of the user's in the
// project stays where it is; any other is to be kept as a take.
func (c *change) usePicture(shot *storyboard.Shot, typed string) error {
	path, gated, err := c.images.Locate(typed)
	if err != nil {
		return fmt.Errorf("image: %w", err)
	}
	c.paths = append(c.paths, gated...)
	var inside bool
	shot.Image, inside = c.home.Rel(path)
	if inside && !disk.Within(c.home.Dir, path) {
		return nil
	}
	if c.imports == nil {
		c.imports = map[string]string{}
	}
	c.imports[shot.ID] = path
	return nil
}

// keepPictures keeps as takes the pictures that shots are losing, and those that they get from outside.
func (c *change) keepPictures() error {
	for _, old := range c.before.Shots {
		if at, err := c.board.Index(old.ID); err == nil && c.board.Shots[at].Image == old.Image {
			continue
		}
		if err := c.keepOwnPicture(old); err != nil {
			return err
		}
	}
	for i, shot := range c.board.Shots {
		path := c.imports[shot.ID]
		if path == "" {
			continue
		}
		take, err := c.images.KeepAsTake(path, c.takeSlug(shot.ID), images.Brief{Space: c.Space, Episode: c.ID, Shot: shot})
		if err != nil {
			return fmt.Errorf("shot %s: image: %w", shot.ID, err)
		}
		c.board.Shots[i].Image = take.Path
	}
	return nil
}
