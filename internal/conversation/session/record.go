package session

import (
	"path/filepath"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/llm"
)

const roleSystem llm.Role = "system"

// A line of messages.jsonl is OpenMelon's message, with additions.
type line struct {
	llm.Message
	Images []preview    `json:"images,omitempty"`
	Shown  *agent.Shown `json:"shown,omitempty"`
	Marks
	// Seq orders the records of both files. OpenMelon's have none.
	Seq int `json:"seq,omitempty"`
}

// A preview is an image whose bytes are in a file of the session.
type preview struct {
	MIME   string `json:"mime"`
	File   string `json:"file"`
	Source string `json:"source,omitempty"`
}

// A record of journal.jsonl is any entry but a message of the manager.
type record struct {
	agent.Entry
	Marks
	Message *line `json:"message,omitempty"`
	Seq     int   `json:"seq"`

	// dir is the session that it was read from.
	dir string
}

// relocate returns shown with each path changed.
func relocate(shown *agent.Shown, change func(string) string) *agent.Shown {
	if shown == nil {
		return nil
	}
	moved := *shown
	for _, list := range []*[]string{&moved.Images, &moved.Artifacts} {
		paths := *list
		*list = nil
		for _, path := range paths {
			*list = append(*list, change(path))
		}
	}
	return &moved
}

func (s Store) relative(path string) string {
	if rel, ok := disk.Inside(s.Root, path); ok {
		return filepath.ToSlash(rel)
	}
	return path
}

func (s Store) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Root, filepath.FromSlash(path))
}
