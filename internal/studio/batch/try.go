package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A try is one go at a row, from its message to its export.
type try struct {
	Batch
	row    Row
	claims claims
	// earlier is the storyboard that earlier tries left.
	earlier storyboard.Board

	mu sync.Mutex
	// own is zero until the row has an episode. aliases are the ids that the model picked for it.
	own     place
	aliases []place
	// format is that of the model's last export.
	format post.Options
}

func (t *try) spaces() space.Store       { return space.Store{Home: t.Posts.Home} }
func (t *try) artifacts() artifact.Store { return artifact.Store{Home: t.Posts.Home} }

// namedSpace returns the space that the user put the row in, or "".
func (t *try) namedSpace() string {
	named := cmp.Or(t.row.Space, t.Space)
	if slices.Contains([]string{space.None, "off", "clear"}, strings.ToLower(named)) { // as /space takes them
		return ""
	}
	return named
}

// board is empty if the row has no storyboard, or one with a mistake, which the tools and the export report.
func (t *try) board() storyboard.Board {
	board, err := storyboard.Store{Home: t.Posts.Home}.Read(t.own.Space, t.own.Episode)
	if err != nil {
		return storyboard.Board{}
	}
	return board
}

func (t *try) run(ctx context.Context) (Outcome, error) {
	held, err := t.claims.read()
	if err != nil {
		return Outcome{}, err
	}
	t.own = held[t.claims.name(t.row)]
	t.earlier = t.board()
	ctx, attempt := images.NewAttempt(context.WithValue(ctx, tryKey{}, t), filepath.Join(t.Dir, t.row.key))
	outcome, err := t.Do(ctx, t.row, t.message(attempt.Earlier()))
	if t.claims.exists(t.own) {
		outcome.Episode = t.own.String()
	} else if t.own != (place{}) {
		err = errors.Join(err, t.claims.release(t.row))
	}
	// A model that apologises for a missing image has finished, but the row hasn't.
	err = cmp.Or(err, t.undrawn(attempt.Err()))
	if err != nil {
		return outcome, err
	}
	done, err := t.export(ctx, outcome.Artifacts)
	if err == nil && done.Dir != "" {
		outcome.Export = t.short(done.Dir)
	}
	return outcome, err
}

func (t *try) message(drawn []string) string {
	parts := []string{
		t.row.Text(),
		"\nThis is one row of a batch. No one can answer questions: decide for yourself. In a space, make it one episode with " +
			"write_storyboard, with a caption and a summary. Otherwise keep the result with save_artifact.",
	}
	if t.InOrder {
		parts = append(parts, "The rows are one story: follow on from the space's last episode.")
	}
	if t.claims.exists(t.own) {
		parts = append(parts, fmt.Sprintf("An earlier try began the episode %s of the space %s. Finish that one.", t.own.Episode, t.own.Space))
	}
	if len(t.earlier.Shots) > 0 {
		board, _ := json.Marshal(t.earlier) // it was read as JSON
		parts = append(parts, "Its shots with an image are paid for. write_storyboard with only the two ids draws the rest:", string(board))
	}
	if len(drawn) > 0 {
		parts = append(parts, "An earlier try was cut short, and these images are paid for. "+
			"Look at them with read_file, save them, and draw only what is missing:")
	}
	for _, path := range drawn {
		parts = append(parts, t.short(path))
	}
	return strings.Join(parts, "\n")
}

func (t *try) short(path string) string { return filepath.ToSlash(t.artifacts().Short(path)) }

// paidShots returns the shots that earlier tries drew, as they are now.
func (t *try) paidShots() []paidShot {
	var paid []paidShot
	for position, shot := range t.board().Shots {
		at, err := t.earlier.Index(shot.ID)
		if err == nil && t.earlier.Shots[at].Image != "" && shot.Image != "" {
			paid = append(paid, paidShot{shot, position})
		}
	}
	return paid
}

// undrawn names the shots that have no picture, with the last failure to draw, which may be nil.
func (t *try) undrawn(cause error) error {
	var ids []string
	for _, shot := range t.board().Shots {
		if shot.Image == "" {
			ids = append(ids, shot.ID)
		}
	}
	if len(ids) == 0 {
		return cause
	}
	cause = cmp.Or(cause, errors.New("the agent left off before drawing"))
	return fmt.Errorf("%s has no picture for %s: %w", t.own, strings.Join(ids, ", "), cause)
}

func (t *try) exportAs(format post.Options) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.format = format
}

// export writes the row's episode, or else what it saved. An episode is exported
// even if the model did that, since it may have changed a shot afterwards.
func (t *try) export(ctx context.Context, made []string) (post.Export, error) {
	saved := t.saved(made)
	switch {
	case t.claims.exists(t.own) && !t.claims.onlyPlanned(t.own):
		in, episode, err := t.spaces().Locate(t.own.String(), "")
		if err != nil {
			return post.Export{}, err
		}
		return t.Posts.Episode(ctx, in, episode, t.format)
	case len(saved) > 0:
		return t.Posts.Artifacts(saved, post.Options{})
	case t.namedSpace() != "" || t.own != (place{}):
		return post.Export{}, errors.New("the agent wrote no storyboard and saved nothing; say in the row what the post should show")
	}
	return post.Export{}, nil
}

// saved returns the artifacts among some files, each in its last version.
func (t *try) saved(paths []string) []string {
	var kept []artifact.Artifact
	for _, path := range paths {
		found, ok := t.artifacts().At(t.Posts.Home.Abs(path))
		if !ok {
			continue
		}
		at := slices.IndexFunc(kept, func(a artifact.Artifact) bool { return a.Slug == found.Slug && a.Kind == found.Kind })
		if at >= 0 {
			kept[at] = found
		} else {
			kept = append(kept, found)
		}
	}
	var refs []string
	for _, a := range kept {
		refs = append(refs, a.Slug+"@"+a.Version)
	}
	return refs
}
