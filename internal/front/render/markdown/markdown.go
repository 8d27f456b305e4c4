// Package markdown draws Markdown as lines for a terminal.
package markdown

import (
	"fmt"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
)

// minWidth is the least room in which a quote or a list is still indented.
const minWidth = 8

// maxNesting is how many quote or list marks may open a line. The parser's
// time grows with their square, so text past it is shown as it is.
const maxNesting = 100

var sharedParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(
		extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser(),
	))
})

// Render returns source as lines of at most width cells. The source may hold anything.
func Render(look *cells.Look, source string, width int) []string {
	r := renderer{Look: look, colour: look.Code}
	return r.blocks(r.parse(source).FirstChild(), nil, width, true)
}

type renderer struct {
	*cells.Look
	source []byte
	colour func(language, code string) string
}

func (r *renderer) parse(source string) ast.Node {
	source = plaintext.Clean(source)
	r.source = []byte(source)
	for line := range strings.Lines(source) {
		marks := line[:len(line)-len(strings.TrimLeft(line, ">-*+.0123456789 "))]
		if strings.Count(marks, ">")+len(strings.Fields(marks)) > maxNesting {
			document := ast.NewDocument()
			document.AppendChild(ast.NewCodeBlock(ast.CodeBlockKindIndented, text.NewLinesFromString(source)))
			return document
		}
	}
	return sharedParser().Parse(r.source)
}

// blocks draws the siblings from first up to end, with gaps between if spaced.
func (r *renderer) blocks(first, end ast.Node, width int, spaced bool) []string {
	var lines []string
	for node := first; node != end; node = node.NextSibling() {
		lines = join(lines, r.block(node, width), spaced)
	}
	return lines
}

func join(lines, more []string, spaced bool) []string {
	if spaced && len(lines) > 0 && len(more) > 0 {
		lines = append(lines, "")
	}
	return append(lines, more...)
}

func (r *renderer) block(node ast.Node, width int) []string {
	switch n := node.(type) {
	case *ast.Heading:
		style := r.Bold
		if n.Level <= 2 {
			style += r.Accent
		}
		return r.Wrap(style.Paint(r.checkbox(n)+r.inlines(n)), width)
	case *ast.Paragraph:
		checkbox := r.checkbox(n)
		if checkbox == "" && !n.HasChildren() {
			return nil
		}
		return r.Wrap(checkbox+r.inlines(n), width)
	case *ast.CodeBlock:
		language, _ := n.Language(r.source)
		return r.code(language, r.raw(n.Value), width)
	case *ast.HTMLBlock:
		return r.Wrap(r.raw(n.Value), width)
	case *ast.ThematicBreak:
		return []string{r.Faint.Paint(cells.Rule(width))}
	case *ast.Blockquote:
		if width >= minWidth {
			bar := r.Faint.Paint("▎ ")
			return cells.Hang(bar, bar, r.blocks(n.FirstChild(), nil, width-2, true))
		}
	case *ast.List:
		return r.list(n, width)
	case *gfm.Table:
		return r.table(n, width)
	}
	return r.blocks(node.FirstChild(), nil, width, true)
}

func (r *renderer) raw(lines text.Lines) string {
	return strings.TrimSuffix(string(lines.Bytes(r.source)), "\n")
}

// code has no border, so that it can be selected and copied as it is.
func (r *renderer) code(language, code string, width int) []string {
	if width < minWidth {
		return r.Break(code, width)
	}
	lines := r.Break(r.colour(language, code), width-2)
	for i, line := range lines {
		if r.Panel == "" {
			lines[i] = "  " + line
		} else {
			lines[i] = r.Panel.Paint(r.Fit(" "+line, width))
		}
	}
	return lines
}

func (r *renderer) list(list *ast.List, width int) []string {
	var lines []string
	digits := len(fmt.Sprint(list.Start + list.ChildCount() - 1))
	for item, number := list.FirstChild(), list.Start; item != nil; item, number = item.NextSibling(), number+1 {
		mark := "• "
		if list.IsOrdered() {
			mark = fmt.Sprintf("%*d. ", digits, number)
		}
		indent := r.Width(mark)
		if width-indent < minWidth {
			mark, indent = "", 0
		}
		body := r.blocks(item.FirstChild(), nil, width-indent, !list.IsTight)
		if body == nil {
			body = []string{""}
		}
		lines = join(lines, cells.Hang(r.Muted.Paint(mark), cells.Blank(indent), body), !list.IsTight)
	}
	return lines
}

// checkbox returns the mark of a task, if the block is the first in one.
func (r *renderer) checkbox(block ast.Node) string {
	status, isTask := extension.TaskStatusOf(block.Parent())
	switch {
	case !isTask || block.PreviousSibling() != nil:
		return ""
	case status == extension.TaskStatusCompleted:
		return r.Good.Paint("✓ ")
	}
	return r.Muted.Paint("○ ")
}

func (r *renderer) inlines(parent ast.Node) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		out.WriteString(r.inline(node))
	}
	return out.String()
}

func (r *renderer) inline(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Text:
		// An entity can spell a control character.
		words := plaintext.Clean(n.Value.Value(r.source))
		if n.SoftLineBreak() || n.HardLineBreak() {
			words += "\n" // A model that breaks a line expects the break to show.
		}
		return words
	case *ast.CodeSpan:
		code := n.Value.Value(r.source)
		if r.Type == "" {
			return "`" + code + "`"
		}
		return r.Type.Paint(code)
	case *ast.Strong:
		return r.Bold.Paint(r.inlines(n))
	case *ast.Emphasis:
		return r.Italic.Paint(r.inlines(n))
	case *gfm.Strikethrough:
		return r.Strike.Paint(r.inlines(n))
	case *ast.Link:
		return r.link(r.inlines(n), n.Destination.Str(r.source))
	case *ast.Image:
		return r.link(r.inlines(n), n.Destination.Str(r.source))
	case *ast.AutoLink:
		return r.link("", n.Label.Str(r.source))
	case *ast.RawHTML:
		tag := n.Value.Str(r.source)
		if strings.Trim(tag, "</ >") == "br" {
			return "\n"
		}
		return tag
	}
	return r.inlines(node)
}

// link always shows the address, so a label can't hide where it leads.
func (r *renderer) link(label, address string) string {
	if label == "" || label == address {
		return (r.Link + r.Underline).Paint(address)
	}
	return r.Link.Paint(label) + r.Muted.Paint(" ("+address+")")
}
