package highlight

import (
	"strings"

	"github.com/rind/rind/internal/base/unidiff"
)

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
