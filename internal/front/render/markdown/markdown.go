// Package markdown draws Markdown as lines for a terminal.
package markdown

import (
	"fmt"
	"html"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
)

// minWidth is the least room in which a quote or a list is still indented.
const minWidth = 8

// maxNesting is how many quote or list marks may open a line. The parser's
// time grows with their square, so text past it is shown as it is.
const maxNesting = 100

var sharedParser = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()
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
			document, raw := ast.NewDocument(), ast.NewCodeBlock()
			raw.Lines().Append(text.NewSegment(0, len(source)))
			document.AppendChild(document, raw)
			return document
		}
	}
	return sharedParser().Parse(text.NewReader(r.source))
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
		return r.Wrap(style.Paint(r.inlines(n)), width)
	case *ast.Paragraph, *ast.TextBlock:
		if !n.HasChildren() {
			return nil
		}
		return r.Wrap(r.inlines(n), width)
	case *ast.FencedCodeBlock:
		return r.code(string(n.Language(r.source)), r.raw(n), width)
	case *ast.CodeBlock:
		return r.code("", r.raw(n), width)
	case *ast.HTMLBlock:
		raw := r.raw(n)
		if n.HasClosure() {
			raw += "\n" + strings.TrimSuffix(string(n.ClosureLine.Value(r.source)), "\n")
		}
		return r.Wrap(raw, width)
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

func (r *renderer) raw(node ast.Node) string {
	return strings.TrimSuffix(string(node.Lines().Value(r.source)), "\n")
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
		value := n.Value(r.source)
		if n.IsRaw() {
			return strings.ReplaceAll(string(value), "\n", " ")
		}
		// An entity can spell a control character.
		words := plaintext.Clean(html.UnescapeString(string(util.UnescapePunctuations(value))))
		if n.SoftLineBreak() || n.HardLineBreak() {
			words += "\n" // models mean their line breaks
		}
		return words
	case *ast.CodeSpan:
		if r.Type == "" {
			return "`" + r.inlines(n) + "`"
		}
		return r.Type.Paint(r.inlines(n))
	case *ast.Emphasis:
		if n.Level > 1 {
			return r.Bold.Paint(r.inlines(n))
		}
		return r.Italic.Paint(r.inlines(n))
	case *gfm.Strikethrough:
		return r.Strike.Paint(r.inlines(n))
	case *ast.Link:
		return r.link(r.inlines(n), string(n.Destination))
	case *ast.Image:
		return r.link(r.inlines(n), string(n.Destination))
	case *ast.AutoLink:
		return r.link("", string(n.Label(r.source)))
	case *ast.RawHTML:
		tag := string(n.Segments.Value(r.source))
		if strings.Trim(tag, "</ >") == "br" {
			return "\n"
		}
		return tag
	case *gfm.TaskCheckBox:
		if n.IsChecked {
			return r.Good.Paint("✓ ")
		}
		return r.Muted.Paint("○ ")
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
