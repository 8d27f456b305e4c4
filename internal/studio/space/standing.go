package space

import (
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/shelf"
)

// A Standing is what later episodes are told of an episode: what happened in it, and whether it is out.
type Standing struct {
	Summary string `json:"summary"`
	Status  string `json:"status"`
}

// Standing returns the episode's own.
func (e Episode) Standing() Standing { return Standing{e.Summary, e.Status} }

// SetStanding replaces an episode's standing, if that still has the [shelf.Revision] that was seen.
func (s Store) SetStanding(id, episodeID string, next Standing, seen string) error {
	if err := checkSize(next.Summary, next.Status); err != nil {
		return err
	}
	return s.change(id, func(Space) error {
		path, err := s.member(id, "episode", episodeID)
		if err != nil {
			return err
		}
		return disk.EditJSON(path, 0o644, func(e *Episode) error {
			if err := shelf.Unchanged("the episode", e.Standing(), seen); err != nil {
				return err
			}
			e.ID = episodeID
			e.Summary = strings.TrimSpace(next.Summary)
			e.Status = status(next.Status, e.Status)
			e.UpdatedAt = time.Now().UTC()
			return nil
		})
	})
}
