// Package session keeps conversations on disk, a folder for each sitting, in a
// layout that OpenMelon reads too. A resumed conversation is a chain of folders.
package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/slug"
)

const (
	metaFile     = "meta.json"
	messagesFile = "messages.jsonl"
	journalFile  = "journal.jsonl"
	eventsFile   = "events.jsonl"
	// openMelonVersion is the version of the files that both programs read.
	openMelonVersion = 2
	// formatVersion is the version of rind's additions to them.
	formatVersion = 1
)

// Last stands for the newest session's id.
const Last = "last"

// A Store is the sessions of one working folder.
type Store struct {
	// Dir holds the session folders; State is private working data.
	Dir, State string
	Root       string
	// ProjectID is empty outside a project, where Dir is shared with other roots.
	ProjectID string
}

// Meta is a session's meta.json.
type Meta struct {
	Version   int       `json:"version,omitempty"`
	Format    int       `json:"format_version,omitempty"`
	ID        string    `json:"id"`
	ProjectID string    `json:"project_id"`
	Intent    string    `json:"intent"`
	StartedAt time.Time `json:"started_at"`
	// WorkspaceRoot is left out in a project, which may move.
	WorkspaceRoot string `json:"workspace_root,omitempty"`
	Provider      string `json:"provider,omitempty"`
	Model         string `json:"model,omitempty"`
	Thread        string `json:"thread,omitempty"`
	ResumedFrom   string `json:"resumed_from,omitempty"`
	// ResumedSeq is how much of that session was there to resume; it may have grown since.
	ResumedSeq *int `json:"resumed_seq,omitempty"`
}

// List returns the newest sessions first, at most limit of them.
func (s Store) List(limit int) ([]Meta, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var list []Meta
	for _, entry := range slices.Backward(entries) {
		// Names sort by the second; within one, only the files can tell.
		if len(list) >= limit && (limit == 0 || second(entry.Name()) != second(list[len(list)-1].ID)) {
			break
		}
		if meta, err := s.meta(entry.Name()); err == nil && s.owns(meta) {
			list = append(list, meta)
		}
	}
	slices.SortStableFunc(list, func(a, b Meta) int { return b.StartedAt.Compare(a.StartedAt) })
	return list[:min(limit, len(list))], nil
}

func second(id string) string { return id[:min(len(id), len(slug.StampLayout))] }

func (s Store) owns(meta Meta) bool { return s.ProjectID != "" || meta.WorkspaceRoot == s.Root }

// Find returns the session with an id, or the newest for [Last].
func (s Store) Find(id string) (Meta, error) {
	if id == Last {
		list, err := s.List(1)
		if err != nil {
			return Meta{}, err
		}
		if len(list) == 0 {
			return Meta{}, errors.New("there is no session to resume here yet")
		}
		return list[0], nil
	}
	meta, err := s.meta(id)
	if errors.Is(err, fs.ErrNotExist) {
		return meta, fmt.Errorf("no session %q here; `rind resume` lists them", id)
	}
	if err == nil && !s.owns(meta) {
		return meta, fmt.Errorf("session %s belongs to %s; resume it there", id, meta.WorkspaceRoot)
	}
	return meta, err
}

func (s Store) meta(id string) (Meta, error) {
	if !safeName(id) {
		return Meta{}, fs.ErrNotExist
	}
	path := filepath.Join(s.Dir, id, metaFile)
	meta, err := disk.ReadJSON[Meta](path)
	if meta.Format > formatVersion {
		return meta, fmt.Errorf("%s: format version %d is newer than this rind reads; upgrade rind", path, meta.Format)
	}
	meta.ID = id
	return meta, err
}

// Head returns the newest session of a thread, or "" if it has none. A
// session's id names a thread too.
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

// CheckThread says why an id can't name a thread, if it can't.
func CheckThread(id string) error {
	if !safeName(id) {
		return fmt.Errorf("%q can't be a thread id: use 1 to 128 letters, digits, - and _", id)
	}
	return nil
}

func safeName(name string) bool {
	return name != "" && len(name) <= 128 && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// Count returns how many messages a session holds itself.
func (s Store) Count(id string) int {
	lines, _, _ := disk.ReadLines[struct{}](filepath.Join(s.Dir, id, messagesFile)) // unreadable counts as none
	return len(lines)
}
