package plain

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/internal/front/render/review"
)

// PrintReview writes a review for a person to read: its title, its files, the
// diff, and what it leaves out. A terminal gets line numbers and colour.
// Control characters become symbols, so the output is not for git apply.
func PrintReview(w io.Writer, changes control.Review) {
	look := &cells.Look{Theme: highlight.For(w)}
	files := unidiff.Sections(changes.Diff)
	title := look.Bold.Paint(plaintext.Line(changes.Title, lineWidth))
	if len(files) > 0 {
		title += "  " + look.Muted.Paint(review.Totals(files))
	}
	if title != "" {
		fmt.Fprintln(w, strings.TrimSpace(title))
	}
	printDiff(w, look, changes.Diff)
	for _, sentence := range changes.LeftOut {
		fmt.Fprintln(w, look.Warn.Paint("! "+plaintext.Reveal(sentence)))
	}
}

// printDiff writes a diff, after a list of its files unless it is a single edit.
func printDiff(w io.Writer, look *cells.Look, diff string) {
	files := unidiff.Sections(diff)
	if len(files) == 0 {
		return
	}
	var lines []string
	if width := terminalWidth(w); width > 0 && !review.IsEdit(files) {
		sheet := review.NewSheet(look, width)
		sheet.AddList(files)
		sheet.AddFiles(files)
		lines = sheet.Rows(0, sheet.Len())
	} else {
		if !review.IsEdit(files) {
			lines = append(review.List(look, files), "")
		}
		lines = append(lines, look.Diff(strings.TrimSuffix(plaintext.Reveal(diff), "\n")))
	}
	fmt.Fprintln(w, strings.Join(lines, "\n"))
}

// terminalWidth returns 0 if w is not a terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return width
}
