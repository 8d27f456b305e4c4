package shots

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// Instructions is the tools' part of the system prompt.
const Instructions = "For an episode or post of a space, call write_storyboard once, look at the pages, then export_episode. " +
	"A scene is one full picture (who, where, action, framing) with no words in it: rind adds portraits and style, and letters the lines.\n"

// Tools returns write_storyboard and edit_shot, for the model whose sight it is.
func (s *Studio) Tools(sight *Sight) []agent.Tool {
	s.sight = sight
	traits := agent.Traits{Writes: agent.WritesAnything, Spends: true}
	return []agent.Tool{
		agent.NewPlannedTool("write_storyboard", "Make or rewrite an episode. Draws and keeps only shots that are new or whose scene, "+
			"characters or references changed, and shows the lettered pages. Omitted fields stay.", s.planWrite).With(traits),
		agent.NewPlannedTool("edit_shot", "Change, add or remove one shot. New lines cost no drawing; a new scene or cast is drawn. "+
			"With no change, shows it and all words.", s.planEdit).With(traits),
	}
}

type writeArgs struct {
	SpaceID   string     `json:"space_id"`
	EpisodeID string     `json:"episode_id"`
	Title     *string    `json:"title,omitempty"`
	Caption   *string    `json:"caption,omitempty"`
	Hashtags  []string   `json:"hashtags,omitempty"`
	Music     *string    `json:"music,omitempty" jsonschema:"the user's file, for a video"`
	Summary   string     `json:"summary,omitempty" jsonschema:"what happens, for later episodes"`
	Shots     []shotArgs `json:"shots,omitempty"`
	Draw      *bool      `json:"draw,omitempty" jsonschema:"false only plans"`
}

type shotArgs struct {
	ID         string     `json:"id"`
	Scene      string     `json:"scene"`
	Characters []string   `json:"characters,omitempty" jsonschema:"slug or slug:look, left to right; [] is nobody"`
	References []string   `json:"references,omitempty"`
	Image      string     `json:"image,omitempty" jsonschema:"a file to use instead of drawing"`
	Lines      []lineArgs `json:"lines,omitempty"`
}

type lineArgs struct {
	Kind    string    `json:"kind,omitempty" enum:"speech,thought,narration,title,sound"`
	Speaker string    `json:"speaker,omitempty"`
	Text    string    `json:"text"`
	At      []float64 `json:"at,omitempty" jsonschema:"[x,y], 0 to 1; omit for rind to place"`
	Tail    []float64 `json:"tail,omitempty"`
	Audio   *string   `json:"audio,omitempty" jsonschema:"the user's recording; stays with its words, and '' removes it"`
}

// lines converts a shot's new lines. One whose words are unchanged keeps the
// place and the recording that it had, which a person may have given it.
func lines(given []lineArgs, earlier []storyboard.Line) ([]storyboard.Line, error) {
	var all []storyboard.Line
	for i, g := range given {
		line := storyboard.Line{Kind: storyboard.Kind(g.Kind), Speaker: g.Speaker, Text: g.Text}
		same := slices.IndexFunc(earlier, func(old storyboard.Line) bool { return sameWords(old.Text, g.Text) && old.Speaker == g.Speaker })
		switch {
		case same >= 0:
			line.At, line.Tail, line.Audio = earlier[same].At, earlier[same].Tail, earlier[same].Audio
		case len(given) == len(earlier) && earlier[i].Speaker == g.Speaker:
			line.At, line.Tail = earlier[i].At, earlier[i].Tail // only its words changed
		}
		line.Audio = *cmp.Or(g.Audio, &line.Audio)
		var atErr, tailErr error
		line.At, atErr = point("at", g.At, line.At)
		line.Tail, tailErr = point("tail", g.Tail, line.Tail)
		if err := cmp.Or(atErr, tailErr); err != nil {
			return nil, fmt.Errorf("lines: line %d: %w", i+1, err)
		}
		all = append(all, line)
	}
	return all, nil
}

// sameWords ignores punctuation and letter case, which a recording doesn't show.
func sameWords(a, b string) bool {
	spoken := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }), "")
	}
	return a == b || spoken(a) != "" && strings.EqualFold(spoken(a), spoken(b))
}

// point returns the earlier one when none is given. An empty list leaves the place to rind again.
func point(name string, given []float64, earlier *storyboard.Point) (*storyboard.Point, error) {
	switch {
	case given == nil:
		return earlier, nil
	case len(given) == 0:
		return nil, nil
	case len(given) != 2:
		return nil, fmt.Errorf("%s: it must be two numbers, such as [0.3, 0.15]", name)
	}
	return &storyboard.Point{given[0], given[1]}, nil
}

func (s *Studio) planWrite(_ context.Context, call *agent.Call, args writeArgs) (agent.Action, error) {
	e, err := s.Episode(s.inUse(args.SpaceID), args.EpisodeID)
	if err != nil {
		return agent.Action{}, err
	}
	before, err := e.boards.Read(e.Space, e.ID)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return agent.Action{}, err
	}
	if err := e.checkNew(); err != nil {
		return agent.Action{}, err
	}
	c := &change{Episode: e, before: before, board: before, draws: args.Draw == nil || *args.Draw}
	if args.Shots != nil {
		if err := c.replaceShots(args.Shots); err != nil {
			return agent.Action{}, err
		}
	}
	c.board.Title = *cmp.Or(args.Title, &before.Title)
	c.board.Caption = *cmp.Or(args.Caption, &before.Caption)
	c.board.Music = *cmp.Or(args.Music, &before.Music)
	if args.Hashtags != nil {
		c.board.Hashtags = args.Hashtags
	}
	if err := c.board.Tidy(); err != nil {
		return agent.Action{}, err
	}
	for i := range c.board.Shots {
		c.dropOutdated(i)
	}
	for _, order := range c.Missing(c.board) {
		if !slices.Contains(c.orders, order) {
			c.orders = append(c.orders, order)
		}
	}
	c.prepare = func() error { return e.saveEpisode(c.board, args.Summary) }
	return c.action(call, fmt.Sprintf("Write %s/%s: %s", e.Space, e.ID, plaintext.Count(len(c.board.Shots), "shot")))
}

// checkNew says why the episode can't be made, if it doesn't exist.
func (e Episode) checkNew() error {
	if _, err := e.spaces.Episode(e.Space, e.ID); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	in, err := e.spaces.Get(e.Space)
	if err == nil && in.Status == space.Draft {
		err = fmt.Errorf("the space %s is a draft; call activate_space before adding episodes", e.Space)
	}
	return cmp.Or(err, slug.Check("episode id", e.ID))
}

func (c *change) replaceShots(given []shotArgs) error {
	c.board.Shots = nil
	for i, g := range given {
		var shot storyboard.Shot
		if at, err := c.before.Index(g.ID); err == nil {
			shot = c.before.Shots[at]
		}
		shot.ID, shot.Scene, shot.Characters, shot.References = g.ID, g.Scene, g.Characters, g.References
		var err error
		shot.Lines, err = lines(g.Lines, shot.Lines)
		if err == nil && g.Image != "" && g.Image != shot.Image {
			err = c.usePicture(&shot, g.Image)
		}
		if err != nil {
			return fmt.Errorf("shot %d (%s): %w", i+1, g.ID, err)
		}
		c.board.Shots = append(c.board.Shots, shot)
	}
	return nil
}

func encode[T storyboard.Board | storyboard.Shot](value T) string {
	text, _ := json.Marshal(value) // it holds only texts and checked numbers
	return string(text)
}

func (e Episode) saveEpisode(board storyboard.Board, summary string) error {
	episode := space.Episode{ID: e.ID, Title: board.Title, Summary: summary}
	_, err := e.spaces.Episode(e.Space, e.ID)
	if errors.Is(err, fs.ErrNotExist) {
		episode.Topic = cmp.Or(board.Title, plaintext.Line(cmp.Or(summary, board.Shots[0].Scene), 120), e.ID)
		_, err = e.spaces.AddEpisode(e.Space, episode)
		return err
	}
	_, err = e.spaces.UpdateEpisode(e.Space, episode)
	return err
}

// A change is a storyboard's next state, and the drawing that it calls for.
type change struct {
	Episode
	before, board storyboard.Board
	orders        []Order
	draws         bool
	// imports are pictures to keep as takes, by their shot's id; paths are those that the policy must rule on.
	imports map[string]string
	paths   []string
	// only, if set, is the one shot to show.
	only string
	// prepare, if set, is called before the storyboard is written.
	prepare func() error
}

// looks reports whether the call asks only to be shown the storyboard.
func (c *change) looks() bool {
	return c.only != "" && len(c.orders) == 0 && encode(c.board) == encode(c.before)
}

func (c *change) action(call *agent.Call, summary string) (agent.Action, error) {
	paths, err := c.Check(c.board, c.orders)
	err = cmp.Or(err, c.checkMedia())
	if err != nil {
		return agent.Action{}, fmt.Errorf("%w\nNothing was written or drawn", err)
	}
	if c.draws && len(c.orders) > 0 {
		summary += fmt.Sprintf(", %d to draw", len(c.orders))
	}
	return agent.Action{
		Effect: policy.Read, Summary: summary, Paths: append(paths, c.paths...),
		Do: func(ctx context.Context) (agent.Result, error) { return c.apply(ctx, call) },
	}, nil
}

func (c *change) apply(ctx context.Context, call *agent.Call) (agent.Result, error) {
	if err := c.overSeen(c.write); err != nil {
		return agent.Result{}, err
	}
	var outcomes []Outcome
	var err error
	if c.draws {
		outcomes, err = c.Draw(ctx, call, c.orders)
	}
	board, readErr := c.Board()
	if err = cmp.Or(err, readErr); err != nil {
		return agent.Result{}, err
	}
	return c.result(ctx, board, outcomes)
}

func (c *change) write() error {
	if c.prepare != nil {
		if err := c.prepare(); err != nil {
			return err
		}
	}
	if err := c.keepPictures(); err != nil {
		return err
	}
	if encode(c.board) == encode(c.before) {
		return nil // a file written by hand keeps its layout
	}
	_, err := c.boards.Edit(c.Space, c.ID, func(board *storyboard.Board) error {
		if encode(*board) != encode(c.before) {
			return errors.New("the storyboard changed meanwhile, so nothing was written; call again")
		}
		*board = c.board
		return nil
	})
	return err
}
