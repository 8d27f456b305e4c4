package shots

import (
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/storyboard"
)

// Revise applies a person's edit to the storyboard, which it makes if there is none. It draws nothing.
func (e Episode) Revise(edit storyboard.Edit) (storyboard.Board, error) {
	if _, err := e.spaces.Episode(e.Space, e.ID); err != nil {
		return storyboard.Board{}, err
	}
	c := &change{Episode: e}
	board, err := e.boards.Edit(e.Space, e.ID, func(board *storyboard.Board) (err error) {
		c.before = *board
		c.board, err = edit.Onto(*board)
		if err != nil {
			return err
		}
		// A file that already has words which can't be lettered may be mended a shot at a time.
		if err := e.checkWords(c.board); err != nil && e.checkWords(c.before) == nil {
			return err
		}
		if err := c.checkMedia(); err != nil {
			return err
		}
		*board = c.board
		return c.keepPictures()
	})
	if err != nil || board.Title == c.before.Title {
		return board, err
	}
	return board, e.saveEpisode(board, "")
}

// AddTake keeps a picture of the user's as a take of a shot, which need not be in the storyboard yet. It doesn't choose it.
func (e Episode) AddTake(shot storyboard.Shot, data []byte) (artifact.Artifact, error) {
	if _, err := e.spaces.Episode(e.Space, e.ID); err != nil {
		return artifact.Artifact{}, err
	}
	if _, err := picture.Preview(data, "that file"); err != nil {
		return artifact.Artifact{}, err
	}
	record := artifact.NewProvenance("")
	record.Space, record.Episode, record.Shot = e.Space, e.ID, artifact.ShotOf(shot)
	return e.artifacts.Save(e.takeSlug(shot.ID), artifact.Draft{Kind: artifact.Image, Data: data, Record: record})
}

// Price names the model that would carry an order out, and its likely cost, which is nil if unknown.
func (e Episode) Price(board storyboard.Board, order Order) (model string, cost *float64, err error) {
	take, err := e.Plan(board, order)
	switch {
	case err != nil:
		return "", nil, err
	case e.images.Model == nil:
		return "", nil, ErrNoModel
	}
	return take.Price()
}
