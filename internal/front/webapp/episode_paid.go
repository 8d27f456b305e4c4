package webapp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/ffmpeg"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/shots"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A priceView is what some work would pay for.
type priceView struct {
	// Count is the pictures to draw, or the lines to speak.
	Count int    `json:"count"`
	Model string `json:"model,omitempty"`
	// Cost is an estimate in US dollars, and null if unknown.
	Cost *float64 `json:"cost"`
	// Problem says why the work can't be done.
	Problem string `json:"problem,omitempty"`
}

// price is of the video if asked for, and otherwise of a [drawRequest].
func (s *Site) price(r *http.Request) (v priceView, err error) {
	e, err := s.episode(r)
	if err != nil {
		return v, err
	}
	if r.FormValue("video") == "true" {
		v, err = e.videoPrice(r.Context())
	} else {
		v, err = e.drawingPrice(e.orders(drawRequest{Shot: r.FormValue("shot"), Note: r.FormValue("note")}))
	}
	if err != nil {
		v.Problem = err.Error()
	}
	return v, nil
}

func (e openEpisode) videoPrice(ctx context.Context) (v priceView, err error) {
	if !ffmpeg.Installed() {
		return v, ffmpeg.Check(ctx)
	}
	v.Count, v.Cost, err = e.posts.SpeechDue(e.series, e.board.Shots)
	return v, err
}

func (e openEpisode) drawingPrice(orders []shots.Order) (priceView, error) {
	v := priceView{Count: len(orders), Cost: new(0.0)}
	for _, order := range orders {
		model, cost, err := e.Price(e.board, order)
		if err != nil {
			return v, err
		}
		v.Model = model
		if cost == nil || v.Cost == nil {
			v.Cost = nil
			continue
		}
		*v.Cost += *cost
	}
	return v, nil
}

// A drawRequest with no Shot is for all that have no picture. A Note says what to change in the present picture.
type drawRequest struct {
	Shot string `json:"shot,omitempty"`
	Note string `json:"note,omitempty"`
	// Takes is how many the shot had when its price was shown, so that a second click pays for nothing.
	Takes int `json:"takes,omitempty"`
}

func (e openEpisode) orders(in drawRequest) []shots.Order {
	if in.Shot == "" {
		return e.Missing(e.board)
	}
	at, err := e.board.Index(in.Shot)
	hasPicture := err == nil && e.board.Shots[at].Image != "" // Check reports a shot that has gone
	return []shots.Order{{Shot: in.Shot, Again: hasPicture, Edit: strings.TrimSpace(in.Note)}}
}

func (s *Site) draw(r *http.Request, in drawRequest) (*jobView, error) {
	e, err := s.episode(r)
	if err != nil {
		return nil, err
	}
	orders := e.orders(in)
	if _, err := e.Check(e.board, orders); err != nil {
		return nil, err
	}
	unchanged := func() error {
		if in.Shot != "" && len(e.Takes(in.Shot)) != in.Takes {
			return fmt.Errorf("shot %s has a new take, so nothing was drawn: %w", in.Shot, shelf.ErrChanged)
		}
		return nil
	}
	return s.jobs.start(e.name(), "draw", unchanged, func(ctx context.Context, progress func(string)) (notes []string, err error) {
		work := func(ctx context.Context, call *agent.Call) error {
			outcomes, err := e.Draw(ctx, call, orders)
			for _, o := range outcomes {
				notes = append(notes, o.Notes...)
				if o.Err != nil {
					err = errors.Join(err, fmt.Errorf("shot %s was not drawn: %w", o.Shot, o.Err))
				}
			}
			return err
		}
		err = s.config.Agent.Spend(ctx, app.PaidWork{Name: "draw", Undoable: true, Do: work, Progress: progress})
		return notes, err
	})
}

type videoRequest struct {
	Size string `json:"size,omitempty"`
}

func (s *Site) video(r *http.Request, in videoRequest) (*jobView, error) {
	e, err := s.episode(r)
	if err != nil {
		return nil, err
	}
	options := post.Options{Size: in.Size, Video: true}
	return s.jobs.start(e.name(), "video", options.Check, func(ctx context.Context, progress func(string)) ([]string, error) {
		done, err := s.config.Agent.Posts(progress).Episode(ctx, e.series, e.record, options)
		return done.Notes, err
	})
}

func (s *Site) stopJob(r *http.Request) (struct{}, error) {
	e, err := s.episode(r)
	if err == nil {
		s.jobs.stop(e.name())
	}
	return struct{}{}, err
}

type speechRequest struct {
	Line storyboard.Line `json:"line"`
}

type speechView struct {
	Sound []byte   `json:"sound"`
	Notes []string `json:"notes,omitempty"`
}

// speech returns a line as the video will say it.
func (s *Site) speech(r *http.Request, in speechRequest) (v speechView, err error) {
	e, err := s.episode(r)
	if err != nil {
		return v, err
	}
	alone := storyboard.Board{Shots: []storyboard.Shot{{Scene: "a line", Lines: []storyboard.Line{in.Line}}}}
	if err := alone.Tidy(); err != nil {
		return v, err
	}
	path := alone.Shots[0].Lines[0].Audio
	if path == "" {
		path, v.Notes, err = e.speak(r.Context(), alone.Shots)
	}
	if err != nil {
		return v, err
	}
	found, err := post.FindMedia(s.home(), s.config.Agent.Policy(), path)
	if err != nil {
		return v, err
	}
	v.Sound, err = disk.ReadFile(found.Abs, maxBody)
	return v, err
}

func (e openEpisode) speak(ctx context.Context, oneLine []storyboard.Shot) (path string, notes []string, err error) {
	kept, notes, err := e.posts.Record(ctx, e.series, oneLine)
	switch {
	case err != nil:
		return "", notes, err
	case len(kept) == 0:
		return "", nil, errors.New(strings.Join(append(notes, "there is no voice; set one with `rind config set speech_model`"), " "))
	case kept[0].Path == "":
		return "", nil, errors.New("the line has nothing to pronounce")
	}
	return kept[0].Path, notes, nil
}
