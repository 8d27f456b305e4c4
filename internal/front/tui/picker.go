package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/review"
)

// A picker asks for one of some choices, narrowed by what is typed.
type picker struct {
	control.Choices
	filter editor
	menu   menu
	// preview holds the drawing of Choices.Preview.
	preview scroller
}

func newPicker(look *cells.Look, choices control.Choices) *picker {
	current := slices.IndexFunc(choices.Options, func(c control.Choice) bool { return c.Current })
	return &picker{Choices: choices, filter: editor{Look: look}, menu: menu{rows: choices.Options, selected: max(current, 0)}}
}

// update takes a key or a paste, and returns the value once one is picked.
func (p *picker) update(msg tea.Msg) (value string, picked bool) {
	before := p.filter.text
	switch msg := msg.(type) {
	case tea.PasteMsg:
		p.filter.insert(msg.Content)
	case tea.KeyPressMsg:
		name := keyName(msg)
		if name == "enter" && len(p.menu.rows) > 0 {
			return p.menu.rows[p.menu.selected].Value, true
		}
		moved := p.menu.key(name)
		if !moved {
			p.filter.key(msg)
		}
	}
	if p.filter.text != before {
		query := strings.TrimSpace(p.filter.text)
		p.menu = menu{rows: matching(p.Options, query)}
		exact := slices.IndexFunc(p.menu.rows, func(c control.Choice) bool { return c.Value == query })
		p.menu.selected = max(exact, 0)
		if p.Custom && query != "" && exact < 0 {
			p.menu.rows = append(p.menu.rows, control.Choice{Value: query, Detail: "use as typed"})
		}
	}
	return "", false
}

// draw returns the picker in at most height lines, and the caret's place.
func (p *picker) draw(width, height int) ([]string, tea.Position) {
	look, inner := p.filter.Look, width-2*cells.FrameInset
	lines, caret := p.filter.draw(inner-2, 1)
	if p.filter.text == "" {
		lines[0] = look.Muted.Paint("Type to filter")
		if p.Custom {
			lines[0] = look.Muted.Paint("Type to filter, or to name another")
		}
	}
	lines = append(cells.Hang("  ", "", lines), p.menu.draw(look, inner, height-3)...)
	if len(p.menu.rows) == 0 {
		lines = append(lines, look.Muted.Paint("  Nothing matches"))
	}
	box := look.Frame(look.Accent, look.Bold.Paint(plaintext.Line(p.Title, 200)), lines, width)
	return box, tea.Position{X: caret.X + cells.FrameInset + 2, Y: 1}
}

// drawWithPreview is [picker.draw] under a frame with what the choice would change, if that is known.
func (p *picker) drawWithPreview(c *canvas, width, height int) ([]string, tea.Position) {
	box, caret := p.draw(width, height)
	if p.Preview == nil {
		return box, caret
	}
	inner := width - 2*cells.FrameInset
	if p.preview.stale(c) {
		files := unidiff.Sections(p.Preview.Diff)
		sheet := review.NewSheet(&c.Look, inner)
		sheet.AddWarnings(p.Preview.LeftOut)
		sheet.AddList(files)
		sheet.AddFiles(files)
		if len(files) == 0 {
			sheet.AddRows(c.Muted.Paint(review.NoChanges))
		}
		p.preview.show(c, sheet)
	}
	const frameAndPosition = 3
	lines := p.preview.view(max(height-len(box)-frameAndPosition, 1))
	if position := p.preview.drawPosition(c, inner); position != "" {
		lines = append(lines, position)
	}
	preview := c.Frame(c.Faint, c.Bold.Paint(plaintext.Line(p.Preview.Title, 200)), lines, width)
	caret.Y += len(preview)
	return append(preview, box...), caret
}
