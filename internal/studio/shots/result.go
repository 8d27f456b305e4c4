package shots

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/storyboard"
)

// maxShown is how many pages a model is shown for one call.
const maxShown = 8

type boardView struct {
	Storyboard string     `json:"storyboard"`
	Title      string     `json:"title,omitempty"`
	Caption    string     `json:"caption,omitempty"`
	Hashtags   []string   `json:"hashtags,omitempty"`
	Music      string     `json:"music,omitempty"`
	Shots      []shotView `json:"shots"`
	// Pages has the shots on each of the result's images.
	Pages []string `json:"pages_shown,omitempty"`
	Notes []string `json:"notes,omitempty"`
	Next  string   `json:"next,omitempty"`
}

type shotView struct {
	ID string `json:"id"`
	// Picture is "drawn", "kept", "own", "clip", "none", "missing" or "failed".
	Picture string            `json:"picture"`
	Error   string            `json:"error,omitempty"`
	Take    int               `json:"take,omitempty"`
	Takes   int               `json:"takes,omitempty"`
	Clip    string            `json:"clip,omitempty"`
	Seconds float64           `json:"seconds,omitempty"`
	Motion  storyboard.Motion `json:"motion,omitempty"`
	// The rest is for the one shot that a call was about, or for all if it only looks. Any page that is shown says where its lines went.
	Scene      string     `json:"scene,omitempty"`
	Characters []string   `json:"characters,omitempty"`
	References []string   `json:"references,omitempty"`
	TakeList   []string   `json:"take_list,omitempty"`
	Lines      []lineView `json:"lines,omitempty"`
}

type lineView struct {
	Kind    storyboard.Kind   `json:"kind,omitempty"`
	Speaker string            `json:"speaker,omitempty"`
	Text    string            `json:"text,omitempty"`
	Audio   string            `json:"audio,omitempty"`
	At      *storyboard.Point `json:"at,omitempty"`
	Tail    *storyboard.Point `json:"tail,omitempty"`
}

func (c *change) result(ctx context.Context, board storyboard.Board, outcomes []Outcome) (agent.Result, error) {
	view := boardView{Storyboard: c.path(), Music: board.Music}
	looks := c.looks()
	if looks {
		view.Title, view.Caption, view.Hashtags = board.Title, board.Caption, board.Hashtags
	}
	var result agent.Result
	var paid int
	var failed []string
	for _, shot := range board.Shots {
		v := c.describe(shot, looks)
		if at := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.Shot == shot.ID }); at >= 0 {
			switch o := outcomes[at]; {
			case errors.Is(o.Err, agent.ErrOverBudget):
				return result, fmt.Errorf("the shot %s was not drawn, and those that were are kept: %w", shot.ID, o.Err)
			case o.Err != nil:
				v.Picture, v.Error = "failed", o.Err.Error()
				failed = append(failed, shot.ID)
			case o.Paid && o.Take.Path != shot.Image:
				view.note("the user changed shot " + shot.ID + " while it was drawn, so the drawing is kept as a take and not used")
				paid++
			case o.Paid:
				v.Picture = "drawn"
				paid++
			}
			view.note(outcomes[at].Notes...)
		}
		view.Shots = append(view.Shots, v)
	}
	if err := c.show(ctx, board, &view, &result); err != nil {
		view.note("the pages can't be made: " + err.Error())
		result.IsError = true
	}
	summary := fmt.Sprintf("%s, %d drawn", plaintext.Count(len(board.Shots), "shot"), paid)
	if at, err := board.Index(c.only); err == nil {
		shot := view.Shots[at]
		summary = fmt.Sprintf("%s is shot %d of %d; %d drawn", shot.ID, at+1, len(board.Shots), paid)
		if shot.Takes > 1 && shot.Take > 0 {
			summary += fmt.Sprintf("; take %d of %d", shot.Take, shot.Takes)
		}
	}
	view.note(post.UnknownSpeakers(c.home, board.Shots)...)
	view.note(c.droppedMedia()...)
	switch {
	case len(failed) > 0:
		summary += "; failed: " + strings.Join(failed, ", ")
		view.Next = "The rest are kept. Mend the failed shots with edit_shot (a new scene, or redraw)."
		result.IsError = true
	case len(c.Missing(board)) > 0:
		view.Next = "Shots with no picture are drawn by write_storyboard with only the ids of the space and episode."
	case !result.IsError && encode(board) != encode(c.before):
		view.Next = "If faces are clear and each tail points at its speaker, call export_episode. To move a balloon, give edit_shot " +
			"the shot's lines with a new at or tail."
	}
	encoded, err := agent.JSON(view, summary)
	result.Content, result.Summary = encoded.Content, summary
	return result, err
}

func (v *boardView) note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(v.Notes, note) {
			v.Notes = append(v.Notes, note)
		}
	}
}

func (c *change) describe(shot storyboard.Shot, withWords bool) shotView {
	takes := c.Takes(shot.ID)
	v := shotView{ID: shot.ID, Picture: "kept", Takes: len(takes), Clip: shot.Clip, Seconds: shot.Seconds, Motion: shot.Motion}
	v.Take = slices.IndexFunc(takes, func(take artifact.Artifact) bool { return take.Path == shot.Image }) + 1
	_, drawn := c.drawnTake(shot)
	switch {
	case shot.Image == "" && shot.Clip != "":
		v.Picture = "clip"
	case shot.Image == "":
		v.Picture = "none"
	case !disk.Exists(c.home.Abs(shot.Image)):
		v.Picture = "missing"
	case !drawn:
		v.Picture = "own"
	}
	if shot.ID != c.only && !withWords {
		return v
	}
	v.Scene, v.Characters, v.References = shot.Scene, shot.Characters, shot.References
	for _, line := range shot.Lines {
		v.Lines = append(v.Lines, lineView{Kind: line.Kind, Speaker: line.Speaker, Text: line.Text, Audio: line.Audio})
	}
	if shot.ID != c.only {
		return v
	}
	for i, take := range takes {
		v.TakeList = append(v.TakeList, fmt.Sprintf("%d: %s %s", i+1, take.Path, plaintext.Line(take.Provenance.Asked, 60)))
	}
	return v
}

// show letters the pages that the call changed, and says where each line went.
func (c *change) show(ctx context.Context, board storyboard.Board, view *boardView, result *agent.Result) error {
	shown := slices.DeleteFunc(slices.Clone(board.Shots), func(shot storyboard.Shot) bool { return !c.worthShowing(shot) })
	if len(shown) == 0 {
		return nil
	}
	// A grid's pages depend on all its shots. A strip would be too tall to read.
	format, laidOut := c.format, board.Shots
	if format.Layout != pages.Grid || len(c.Missing(board)) > 0 {
		format.Size, format.Layout = format.PanelSize(len(board.Shots)), pages.Pages
		laidOut = shown[:min(len(shown), maxShown)]
	}
	panels, err := post.Panels(c.home, c.images.Policy, laidOut)
	if err != nil {
		return err
	}
	composed, err := pages.Compose(ctx, panels, format)
	if err != nil {
		return err
	}
	for _, page := range composed {
		wanted := slices.ContainsFunc(shown, func(shot storyboard.Shot) bool { return slices.Contains(page.Shots, shot.ID) })
		if !wanted || len(result.Images) == maxShown {
			continue
		}
		if err := c.attachPage(page, result); err != nil {
			return err
		}
		view.Pages = append(view.Pages, strings.Join(page.Shots, ", "))
		view.place(board, page)
	}
	if len(shown) > maxShown && len(result.Images) == maxShown {
		view.note(fmt.Sprintf("only %d pages are shown; edit_shot with no change shows any other", maxShown))
	}
	return nil
}

// worthShowing reports whether a shot has a picture, and is the one asked for or has changed.
func (c *change) worthShowing(shot storyboard.Shot) bool {
	if shot.Image == "" || c.only != "" {
		return shot.Image != "" && shot.ID == c.only
	}
	at, err := c.before.Index(shot.ID)
	return err != nil || encode(c.before.Shots[at]) != encode(shot)
}

// attachPage shows a page to the model, and keeps it with the session for front ends to show.
func (c *change) attachPage(page pages.Page, result *agent.Result) error {
	_, session := c.images.Session()
	path := filepath.Join(session, "pages", fmt.Sprintf("%s-%.8s.png", c.takeSlug(page.Shots[0]), artifact.Hash(page.PNG)))
	preview, err := picture.Preview(page.PNG, c.artifacts.Short(path))
	if err != nil {
		return err
	}
	result.Images = append(result.Images, preview)
	result.ImagePaths = append(result.ImagePaths, path)
	return disk.WriteFast(path, page.PNG, 0o644)
}

func (v *boardView) place(board storyboard.Board, page pages.Page) {
	for i, id := range page.Shots {
		at, _ := board.Index(id) // the page was made from the board
		shot := &v.Shots[at]
		if shot.Lines == nil {
			shot.Lines = make([]lineView, len(page.Placed[i]))
		}
		for j, placed := range page.Placed[i] {
			shot.Lines[j].At = rounded(&placed.At)
			shot.Lines[j].Tail = rounded(placed.Tail)
			if placed.Note != "" {
				v.note(fmt.Sprintf("shot %s, line %d: %s", id, j+1, placed.Note))
			}
		}
	}
}

func rounded(p *storyboard.Point) *storyboard.Point {
	if p == nil {
		return nil
	}
	return &storyboard.Point{math.Round(p[0]*100) / 100, math.Round(p[1]*100) / 100}
}

// checkWords finds the lines that could not be lettered.
func (e Episode) checkWords(board storyboard.Board) error {
	var panels []pages.Panel
	for _, shot := range board.Shots {
		panels = append(panels, pages.Panel{Shot: shot.ID, Lines: shot.Lines})
	}
	return pages.CheckText(panels, e.format)
}
