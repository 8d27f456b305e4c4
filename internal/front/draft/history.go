package draft

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
)

const (
	maxEntries    = 200
	maxEntryBytes = 8 << 10
)

// A History keeps what was sent from one project's input, across sessions. The zero History keeps nothing.
type History struct {
	Path string
	// Redact takes secrets out of an entry before it is saved.
	Redact func(string) string
}

type savedHistory struct {
	Entries []string `json:"entries"`
}

// Load returns the entries, oldest first. A history that can't be read is empty.
func (h History) Load() []string {
	if h.Path == "" {
		return nil
	}
	saved, _ := disk.ReadJSON[savedHistory](h.Path)
	return saved.Entries
}

// Add saves an entry as the newest, unless it is very long.
func (h History) Add(text string) error {
	if h.Path == "" || len(text) > maxEntryBytes {
		return nil
	}
	text = h.Redact(text)
	return disk.Lock(filepath.Dir(h.Path), func() error {
		entries := slices.DeleteFunc(h.Load(), func(entry string) bool { return entry == text })
		entries = append(entries, text)
		data, err := json.Marshal(savedHistory{Entries: entries[max(len(entries)-maxEntries, 0):]})
		if err != nil {
			return err
		}
		return disk.WriteFast(h.Path, data, 0o600)
	})
}
