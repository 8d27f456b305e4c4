package space

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rind/rind/internal/disk"
	"github.com/rind/rind/internal/studio/words"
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

// Section returns the text under a heading, without placeholders.
func Section(markdown, title string) string {
	from, to, _ := locate(markdown, title)
	return withoutPlaceholders(markdown[from:to])
}

// A Revision is an edit of a document.
type Revision struct {
	// Section is the heading whose text changes; it is added if it is new.
	// Without one, the whole document changes.
	Section string
	Text    string
	// Append keeps what is there, and adds Text after it.
	Append bool
}

// Apply returns a document as revised.
func (r Revision) Apply(markdown string) (string, error) {
	text := strings.TrimSpace(string(disk.Decode([]byte(r.Text))))
	if text == "" {
		return "", errors.New(`the text is empty; to clear a section, write "- TBD"`)
	}
	if err := disk.CheckUTF8(text + r.Section); err != nil {
		return "", err
	}
	before, body, after := "", markdown, ""
	if title := words.Line(strings.TrimLeft(r.Section, "# ")); title != "" {
		if first, rest, _ := strings.Cut(text, "\n"); headingLevel(first) > 0 && sameTitle(first, title) {
			text = strings.TrimSpace(rest)
		}
		if from, to, found := locate(markdown, title); found {
			before, body, after = strings.TrimSuffix(markdown[:from], "\n")+"\n", withoutPlaceholders(markdown[from:to]), markdown[to:]
		} else {
			before, body = strings.TrimLeft(strings.TrimRight(markdown, "\n")+"\n\n## "+title+"\n", "\n"), ""
		}
	}
	if body = strings.TrimRight(body, "\n"); r.Append && body != "" {
		text = body + "\n" + text
	}
	if after != "" {
		after = "\n" + after
	}
	if text = before + text + "\n" + after; len(text) > MaxDocument {
		return "", fmt.Errorf("the document would be %d bytes, over the limit of %d; shorten it", len(text), MaxDocument)
	}
	return text, nil
}

// locate finds the text under a heading, subsections included.
func locate(markdown, title string) (from, to int, found bool) {
	level, fenced := 0, false
	for line := range strings.Lines(markdown) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		}
		switch depth := headingLevel(line); {
		case fenced || depth == 0:
		case found && depth <= level:
			return from, to, true
		case !found && sameTitle(line, title):
			from, level, found = to+len(line), depth, true
		}
		to += len(line)
	}
	if !found {
		return 0, 0, false
	}
	return from, to, true
}

func sameTitle(heading, title string) bool {
	if want := words.Split(title); len(want) > 1 {
		return words.Split(heading) == want
	}
	return strings.Trim(heading, "# \n") == title
}

func headingLevel(line string) int {
	line = strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(line, "#")
	level := len(line) - len(rest)
	// "##Title" is a heading as people type it; "#tag" is not.
	if level > 6 || level == 1 && !strings.HasPrefix(rest, " ") {
		return 0
	}
	return level
}

func withoutPlaceholders(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if !strings.EqualFold(strings.Trim(line, "-*+ \t\n"), "TBD") {
			out.WriteString(line)
		}
	}
	return strings.TrimSpace(out.String())
}
