// Package session keeps conversations on disk, a folder for each sitting, in a
// layout that OpenMelon reads too. A resumed conversation is a chain of folders.
package session

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/sorting"
)

const (
	metaFile     = "meta.json"
	messagesFile = "messages.jsonl"
	journalFile  = "journal.jsonl"
	eventsFile   = "events.jsonl"
	summaryFile  = "summary.json"
	// openMelonVersion is the version of the files that both programs read.
	openMelonVersion = 2
	// formatVersion is the version of rind's additions to them.
	formatVersion = 1
)

// Last stands for the id of the conversation that was used last.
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

// newestFirst reads the sessions as they are asked for. It leaves out those that can't be read.
func (s Store) newestFirst() (iter.Seq[Meta], error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return func(yield func(Meta) bool) {
		for len(entries) > 0 {
			// Names sort by the second; within one, only the files can tell.
			newest := second(entries[len(entries)-1].Name())
			var group []Meta
			for len(entries) > 0 && second(entries[len(entries)-1].Name()) == newest {
				meta, err := s.meta(entries[len(entries)-1].Name())
				entries = entries[:len(entries)-1]
				if err == nil && s.owns(meta) {
					group = append(group, meta)
				}
			}
			sorting.Stable(group, func(a, b Meta) int { return b.StartedAt.Compare(a.StartedAt) })
			for _, meta := range group {
				if !yield(meta) {
					return
				}
			}
		}
	}, nil
}

func second(id string) string { return id[:min(len(id), len(slug.StampLayout))] }

func (s Store) owns(meta Meta) bool { return s.ProjectID != "" || meta.WorkspaceRoot == s.Root }

// Find returns the session with an id. For a conversation's id or [Last] that is the newest.
func (s Store) Find(id string) (Meta, error) {
	if meta, err := s.meta(id); err == nil && s.owns(meta) {
		return meta, nil
	}
	point, err := s.Locate(id)
	if err != nil {
		return Meta{}, err
	}
	meta, err := s.meta(point.Session)
	if errors.Is(err, fs.ErrNotExist) {
		return meta, fmt.Errorf("no session %q here, which is the newest of the conversation %s; `rind resume` lists the rest", meta.ID, id)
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

func safeName(name string) bool {
	return name != "" && len(name) <= 128 && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
