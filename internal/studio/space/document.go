package space

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rind/rind/internal/base/disk"
)

// A Document is one of a space's Markdown files.
type Document string

// The documents.
const (
	Canon       Document = "canon"
	Plan        Document = "plan"
	Assumptions Document = "assumptions"
	Notes       Document = "memory"
)

func (d Document) file() string { return string(d) + ".md" }

// Read returns a document. A missing one is empty.
func (s Store) Read(id string, doc Document) (string, error) {
	path, err := s.path(id, doc.file())
	if err != nil {
		return "", err
	}
	// Documents go to the model unasked, so a link in a cloned project must not choose what is read.
	if _, err := os.Readlink(path); err == nil {
		target, _ := filepath.EvalSymlinks(path)
		root, _ := filepath.EvalSymlinks(s.Root)
		if !disk.Within(root, target) || filepath.Ext(target) != ".md" {
			return "", fmt.Errorf("%s is a link, but not to a Markdown file in the project; put the text in its place", path)
		}
	}
	text, err := disk.ReadUTF8(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

// A revision is a document as it was before an edit.
type revision struct {
	Document   Document  `json:"document"`
	Text       string    `json:"text"`
	ReplacedAt time.Time `json:"replaced_at"`
}

// Edit replaces a document with what edit makes of it, and keeps the old text in revisions.jsonl.
func (s Store) Edit(id string, doc Document, edit func(old string) (string, error)) error {
	return s.change(id, func(Space) error {
		old, err := s.Read(id, doc)
		if err != nil {
			return err
		}
		text, err := edit(old)
		if err != nil || text == old {
			return err
		}
		if err := disk.AppendLine(filepath.Join(s.Folder(id), "revisions.jsonl"), revision{doc, old, time.Now().UTC()}); err != nil {
			return err
		}
		return disk.Write(filepath.Join(s.Folder(id), doc.file()), []byte(text), 0o644)
	})
}

// VisualStyle returns the Visual Style section of a space's canon, which is
// empty until someone has written it.
func (s Store) VisualStyle(id string) (string, error) {
	canon, err := s.Read(id, Canon)
	for _, title := range []string{"Visual Style", "视觉风格"} {
		if style := Section(canon, title); style != "" {
			return style, nil
		}
	}
	return "", err
}
