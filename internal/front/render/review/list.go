package review

import (
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

// widestAlignedName is how far a list pads names, so that one long path doesn't push every count away.
const widestAlignedName = 40

// List returns a line for each file: its status, name, counts and remarks.
func List(look *cells.Look, files []unidiff.Section) []string {
	column := 0
	for _, file := range files {
		if width := look.Width(Name(file)); width <= widestAlignedName {
			column = max(column, width)
		}
	}
	var lines []string
	for _, file := range files {
		if file.Path() == "" {
			continue
		}
		status, name := Status(file), Name(file)
		line := statusStyle(look, status).Paint(status) + cells.Blank(len("modified ")-len(status)) + name
		line += cells.Blank(column-look.Width(name)) + "  " + facts(look, file)
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// Tab returns a file's row in a narrow pane: a letter for its status, the end of its path, and its counts.
func Tab(look *cells.Look, file unidiff.Section, style highlight.Style, width int) string {
	status, counts := Status(file), counts(look, file)
	if file.Binary {
		counts = look.Muted.Paint("binary")
	}
	name := oneLine(file.Path())
	room := width - len("M  ") - look.Width(counts)
	if over := look.Width(name) - room; over > 0 {
		_, name = look.Split(name, over+2)
		name = "…" + name
	}
	letter := statusStyle(look, status).Paint(strings.ToUpper(status[:1]))
	return look.Spread(letter+" "+style.Paint(name), counts, width)
}

// heading returns the lines above a file's hunks.
func heading(look *cells.Look, file unidiff.Section, width int) []string {
	line := look.Bold.Paint(Name(file))
	if status := Status(file); status != "modified" {
		line += "  " + statusStyle(look, status).Paint(status)
	}
	line = strings.TrimRight(line+"  "+facts(look, file), " ")
	lines := cells.Hang(look.Faint.Paint("── "), "   ", look.Wrap(line, width-len("   ")))
	last := &lines[len(lines)-1]
	if room := width - look.Width(*last) - 1; room > 0 {
		*last += " " + look.Faint.Paint(cells.Rule(room))
	}
	return lines
}

func facts(look *cells.Look, file unidiff.Section) string {
	return strings.TrimSpace(counts(look, file) + "  " + look.Muted.Paint(Remarks(file)))
}

func counts(look *cells.Look, file unidiff.Section) string {
	var parts []string
	if file.Added > 0 {
		parts = append(parts, look.Good.Paint(fmt.Sprint("+", file.Added)))
	}
	if file.Removed > 0 {
		parts = append(parts, look.Bad.Paint(fmt.Sprint("−", file.Removed)))
	}
	return strings.Join(parts, " ")
}

func statusStyle(look *cells.Look, status string) highlight.Style {
	switch status {
	case "added":
		return look.Good
	case "deleted":
		return look.Bad
	case "modified":
		return look.Warn
	}
	return look.Link
}
