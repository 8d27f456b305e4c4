package plain

import (
	"cmp"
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

// listedFiles is the most files that are named under a command's result.
const listedFiles = 16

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
	if len(files) == 0 {
		fmt.Fprintln(w, review.NoChanges)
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

// listFiles names what a command changed. An edit's call names its file already.
func (p *Printer) listFiles(diff string) {
	files := unidiff.Sections(diff)
	if review.IsEdit(files) {
		return
	}
	shown := files[:min(len(files), listedFiles)]
	for _, line := range review.List(&cells.Look{Theme: p.theme}, shown) {
		p.line("    " + line)
	}
	if len(shown) < len(files) {
		p.note(p.theme.Muted, "    and "+plaintext.Count(len(files)-len(shown), "more file"))
	}
}

// printChanges writes the line that ends a turn, if one is waiting.
func (p *Printer) printChanges() {
	if p.changes == nil {
		return
	}
	word := review.TurnLine
	if p.OneRequest {
		word = review.ShellTurnLine
	}
	p.line(p.theme.Accent.Paint("± ") + word(*p.changes, cmp.Or(terminalWidth(p.progress), lineWidth)-2))
	for _, sentence := range p.changes.LeftOut {
		p.note(p.theme.Muted, "  "+plaintext.Reveal(sentence))
	}
	p.changes = nil
}
