package highlight

import (
	"cmp"
	"strings"

	"github.com/rind/rind/internal/base/unidiff"
)

// DiffLines parses a unified diff, and colours each hunk as its file's language.
func (t *Theme) DiffLines(diff string) []unidiff.Line {
	lines, _ := unidiff.Parse(diff)
	if t.Keyword == "" || len(diff) > MaxCode {
		return lines
	}
	var file string
	for start := 0; start < len(lines); start++ {
		line := lines[start]
		if line.Kind == unidiff.OldFile || line.Kind == unidiff.NewFile {
			file = cmp.Or(line.File(), file)
		}
		var code []string
		for end := start; end < len(lines) && lines[end].InHunk(); end++ {
			code = append(code, lines[end].Text)
		}
		if code == nil {
			continue
		}
		for i, text := range strings.Split(t.Code(file, strings.Join(code, "\n")), "\n") {
			lines[start+i].Text = text
		}
		start += len(code) - 1
	}
	return lines
}

// Diff colours a unified diff's lines by what they do, and changes nothing else in it.
func (t *Theme) Diff(diff string) string {
	var out []string
	lines, _ := unidiff.Parse(diff)
	for _, line := range lines {
		switch line.Kind {
		case unidiff.Added:
			line.Text = t.Good.Paint("+" + line.Text)
		case unidiff.Removed:
			line.Text = t.Bad.Paint("-" + line.Text)
		case unidiff.Context:
			line.Text = " " + line.Text
		case unidiff.Hunk:
			line.Text = t.Link.Paint(line.Text)
		case unidiff.OldFile, unidiff.NewFile:
			line.Text = t.Bold.Paint(line.Text)
		}
		out = append(out, line.Text)
	}
	return strings.Join(out, "\n") + diff[len(strings.TrimSuffix(diff, "\n")):]
}
