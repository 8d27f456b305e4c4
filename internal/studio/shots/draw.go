package shots

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/storyboard"
)

// ErrNoModel is the error of each shot that needs a picture when there is no image model.
var ErrNoModel = errors.New("there is no image model; pick one with /model-image or `rind config set image_model`, " +
	"or give the shot a picture of your own")

// An Order asks for one shot's picture.
type Order struct {
	Shot string
	// Again asks for a new take, even if one has been paid for.
	Again bool
	// Edit, if set, says what to change in the present picture.
	Edit string
}

// An Outcome is what became of an order.
type Outcome struct {
	Shot string
	Take artifact.Artifact
	// Paid is unset for a take that was there already.
	Paid  bool
	Notes []string
	Err   error
}

// Missing orders every shot that has no picture, or whose take has been deleted.
// A file of the user's own that is gone is theirs to bring back.
func (e Episode) Missing(board storyboard.Board) (orders []Order) {
	for _, shot := range board.Shots {
		lostTake := strings.Contains(shot.Image, "/artifacts/") && !disk.Exists(e.home.Abs(shot.Image))
		if shot.Image == "" && shot.Clip == "" || lostTake {
			orders = append(orders, Order{Shot: shot.ID})
		}
	}
	return orders
}

// Plan returns the request that an order would send now.
func (e Episode) Plan(board storyboard.Board, order Order) (*images.Take, error) {
	at, err := board.Index(order.Shot)
	if err != nil {
		return nil, err
	}
	shot, panel := board.Shots[at], e.format.PanelSizes(len(board.Shots))[at]
	take, err := e.images.PlanTake(images.Brief{
		Space: e.Space, Episode: e.ID, Shot: shot, Edit: order.Edit,
		Shape: image.Pt(panel.Width, panel.Height), Style: e.styleFor(board, shot.ID),
	})
	if err != nil {
		return nil, fmt.Errorf("shot %d (%s): %w", at+1, shot.ID, err)
	}
	return take, nil
}

// Check finds every fault that can be found before anything is paid for. It
// returns the files that the orders would send, for the policy to rule on.
func (e Episode) Check(board storyboard.Board, orders []Order) (paths []string, err error) {
	var faults []error
	for _, order := range orders {
		take, err := e.Plan(board, order)
		if err == nil {
			paths = append(paths, take.Gated()...)
			continue
		}
		// A fault in the series' own files would be the same for every shot.
		cause := errors.Unwrap(err)
		sameCause := func(known error) bool { return fmt.Sprint(errors.Unwrap(known)) == cause.Error() }
		if cause == nil || !slices.ContainsFunc(faults, sameCause) {
			faults = append(faults, err)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), errors.Join(append(faults, e.checkWords(board))...)
}

// Draw carries orders out side by side. Each take becomes its shot's picture as
// it arrives, so a failure or a kill loses none, and none is paid for twice.
func (e Episode) Draw(ctx context.Context, call *agent.Call, orders []Order) ([]Outcome, error) {
	if len(orders) == 0 {
		return nil, nil
	}
	done, err := e.awaitTurn(ctx, call)
	if err != nil {
		return nil, err
	}
	defer done()
	board, err := e.Board()
	if err != nil {
		return nil, err
	}
	d := &drawing{Episode: e, call: call, outcomes: make([]Outcome, len(orders))}
	var waiting []int
	for i, order := range orders {
		d.outcomes[i].Shot = order.Shot
		at, err := board.Index(order.Shot)
		if err != nil {
			return nil, err
		}
		take, paid := e.paidTake(board.Shots[at])
		if !paid || order.Again || order.Edit != "" {
			waiting = append(waiting, i)
			continue
		}
		d.outcomes[i].Take = take
		if board, err = e.choose(board.Shots[at], take); err != nil {
			return nil, err
		}
	}
	d.total = len(waiting)
	// A series' first picture is drawn alone, since the rest take their style from it.
	if len(waiting) > 1 && e.styleFor(board, "") == "" {
		first := waiting[0]
		waiting = waiting[1:]
		d.fill(ctx, board, orders[first], &d.outcomes[first])
		if board, err = e.Board(); err != nil {
			return d.outcomes, err
		}
	}
	var all sync.WaitGroup
	for _, i := range waiting {
		all.Go(func() { d.fill(ctx, board, orders[i], &d.outcomes[i]) })
	}
	all.Wait()
	return d.outcomes, ctx.Err()
}

// A drawing is one call of [Episode.Draw].
type drawing struct {
	Episode
	call     *agent.Call
	outcomes []Outcome

	mu          sync.Mutex
	done, total int
}

func (d *drawing) fill(ctx context.Context, board storyboard.Board, order Order, outcome *Outcome) {
	at, _ := board.Index(order.Shot) // Plan reports a shot that has gone
	shot := board.Shots[at]
	take, err := d.Plan(board, order)
	switch {
	case err != nil:
	case d.images.Model == nil:
		err = ErrNoModel
	default:
		err = d.keepOwnPicture(shot)
	}
	if err == nil {
		outcome.Take, err = take.Draw(ctx, d.call, d.takeSlug(shot.ID))
		outcome.Notes = take.Notes()
	}
	if err == nil {
		outcome.Paid = true
		_, err = d.choose(shot, outcome.Take)
		d.report(shot.ID)
	}
	outcome.Err = err
}

func (d *drawing) report(shotID string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done++
	if d.total > 1 {
		d.call.Output(fmt.Sprintf("Drew %s (%d of %d)\n", shotID, d.done, d.total))
	}
}

// choose makes a take its shot's picture, unless the shot has meanwhile gone, become another, or been given one.
func (e Episode) choose(shot storyboard.Shot, take artifact.Artifact) (storyboard.Board, error) {
	return e.boards.Edit(e.Space, e.ID, func(board *storyboard.Board) error {
		at, err := board.Index(shot.ID)
		if err == nil && artifact.ShotOf(shot).Shows(board.Shots[at]) && board.Shots[at].Image == shot.Image {
			board.Shots[at].Image = take.Path
		}
		return nil
	})
}
