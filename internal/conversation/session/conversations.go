package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/sorting"
)

// lookBeyond is how many older conversations a listing also looks at, since a
// sitting that began long ago may be the one that was used last.
const lookBeyond = 20

// A Latest is a conversation's newest session.
type Latest struct {
	Meta
	// Updated is when its last run ended.
	Updated time.Time `json:"updated_at"`
	// Name is what the user has called the conversation, if anything.
	Name string `json:"name,omitempty"`
}

// Title is the conversation's name, or else its Intent.
func (l Latest) Title() string { return cmp.Or(l.Name, l.Intent) }

// Conversations returns the newest session of each conversation, the last used
// first, at most limit of them. Thread is set in each.
func (s Store) Conversations(limit int) ([]Latest, error) {
	metas, err := s.newestFirst()
	if err != nil {
		return nil, err
	}
	var list []Latest
	seen := map[string]bool{}
	for meta := range metas {
		if len(list)-lookBeyond >= limit {
			break
		}
		thread := meta.conversation()
		if seen[thread] {
			continue
		}
		seen[thread] = true
		if head, err := s.meta(s.Head(thread)); err == nil {
			meta = head
		}
		meta.Thread = thread
		list = append(list, Latest{Meta: meta, Updated: s.updated(meta), Name: s.Name(thread)})
	}
	sorting.Stable(list, func(a, b Latest) int { return b.Updated.Compare(a.Updated) })
	return list[:min(limit, len(list))], nil
}

func (s Store) updated(meta Meta) time.Time {
	last, _ := disk.ReadJSON[summary](filepath.Join(s.Dir, meta.ID, summaryFile)) // a killed run leaves none
	if last.FinishedAt.After(meta.StartedAt) {
		return last.FinishedAt
	}
	return meta.StartedAt
}

// Head returns the newest session of a conversation, or "" if it has none. The
// id of a session that names no conversation, as OpenMelon's don't, is its own.
func (s Store) Head(thread string) string {
	if !safeName(thread) {
		return ""
	}
	if id, err := os.ReadFile(s.headPath(thread)); err == nil && len(id) > 0 {
		return string(id)
	}
	if _, err := s.meta(thread); err == nil {
		return thread
	}
	return ""
}

func (s Store) headPath(thread string) string { return filepath.Join(s.State, "heads", thread) }

// WorkDir holds a folder of working data for each conversation.
func (s Store) WorkDir() string { return filepath.Join(s.State, "conversations") }

// LockPath names the file that is locked while a process runs a conversation.
func (s Store) LockPath(thread string) string { return s.headPath(thread) + ".lock" }

// A Point is a place in a conversation.
type Point struct {
	Thread, Session string
	// Newest says that the conversation has not gone on from there.
	Newest bool
	// Fixed says that the session was named, and not just its conversation.
	Fixed bool
}

// Locate finds the place that a conversation's id, a session's id or [Last] names.
func (s Store) Locate(id string) (Point, error) {
	if id == Last {
		list, err := s.Conversations(1)
		if err != nil {
			return Point{}, err
		}
		if len(list) == 0 {
			return Point{}, errors.New("there is no session to resume here yet")
		}
		return Point{Thread: list[0].Thread, Session: list[0].ID, Newest: true}, nil
	}
	if head := s.Head(id); head != "" && head != id {
		return Point{Thread: id, Session: head, Newest: true}, nil
	}
	meta, err := s.meta(id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return s.locateWithoutHead(id)
	case err != nil:
		return Point{}, err
	case !s.owns(meta):
		return Point{}, fmt.Errorf("session %s belongs to %s; resume it there", id, meta.WorkspaceRoot)
	}
	thread := meta.conversation()
	newest := s.Head(thread)
	if newest == "" {
		point, _ := s.locateWithoutHead(thread) // it finds this session at least
		newest = point.Session
	}
	return Point{Thread: thread, Session: id, Newest: newest == id, Fixed: true}, nil
}

// locateWithoutHead serves sessions that were copied without the state folder.
func (s Store) locateWithoutHead(thread string) (Point, error) {
	metas, err := s.newestFirst()
	if err != nil {
		return Point{}, err
	}
	for meta := range metas {
		if meta.Thread == thread && thread != "" {
			return Point{Thread: thread, Session: meta.ID, Newest: true}, nil
		}
	}
	return Point{}, fmt.Errorf("no session %q here, and no conversation of that id; `rind resume` lists them", thread)
}

// CheckThread says why an id can't name a conversation, if it can't.
func CheckThread(id string) error {
	if !safeName(id) {
		return fmt.Errorf("%q can't be a thread id: use 1 to 128 letters, digits, - and _", id)
	}
	return nil
}
