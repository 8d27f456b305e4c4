package space

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/words"
)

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
	before := ""
	body := markdown
	after := ""
	if title := words.Line(strings.TrimLeft(r.Section, "# ")); title != "" {
		if first, rest, _ := strings.Cut(text, "\n"); headingLevel(first) > 0 && sameTitle(first, title) {
			text = strings.TrimSpace(rest)
		}
		if from, to, found := locate(markdown, title); found {
			before = strings.TrimSuffix(markdown[:from], "\n") + "\n"
			body = withoutPlaceholders(markdown[from:to])
			after = markdown[to:]
		} else {
			before = strings.TrimLeft(strings.TrimRight(markdown, "\n")+"\n\n## "+title+"\n", "\n")
			body = ""
		}
	}
	body = strings.TrimRight(body, "\n")
	if r.Append && body != "" {
		text = body + "\n" + text
	}
	if after != "" {
		after = "\n" + after
	}
	text = before + text + "\n" + after
	if len(text) > MaxDocument {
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
			// Not a heading.
		case found && depth <= level:
			return from, to, true
		case !found && sameTitle(line, title):
			from = to + len(line)
			level = depth
			found = true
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
