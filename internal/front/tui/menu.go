package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
)

// menuRows is the most rows that a menu shows at once.
const menuRows = 8

// A menu is a list with one row selected.
type menu struct {
	rows          []control.Choice
	selected, top int
}

// key moves the selection, and reports whether the key was for that.
func (m *menu) key(name string) bool {
	if len(m.rows) == 0 {
		return false
	}
	switch name {
	case "up", "ctrl+p", "shift+tab":
		m.selected = (m.selected + len(m.rows) - 1) % len(m.rows)
	case "down", "ctrl+n":
		m.selected = (m.selected + 1) % len(m.rows)
	case "pgup":
		m.selected = max(m.selected-menuRows, 0)
	case "pgdown":
		m.selected = min(m.selected+menuRows, len(m.rows)-1)
	default:
		return false
	}
	return true
}

func (m *menu) draw(look *cells.Look, width, height int) []string {
	height = max(min(height, menuRows, len(m.rows)), 0)
	m.top = max(min(m.top, m.selected, len(m.rows)-height), m.selected-height+1, 0)
	shown := m.rows[min(m.top, len(m.rows)):min(m.top+height, len(m.rows))]
	column, widestDetail := 0, 0
	for _, row := range m.rows[:min(len(m.rows), 200)] {
		column = max(column, look.Width(plaintext.Line(shownAs(row), 200)))
		widestDetail = max(widestDetail, look.Width(plaintext.Line(row.Detail, 200)))
	}
	lines := make([]string, len(shown))
	for i, row := range shown {
		mark, count := "  ", ""
		value, detail := plaintext.Line(shownAs(row), 200), plaintext.Line(row.Detail, 200)
		if row.Label != "" {
			// A label may be a whole message, so it gives way to the details.
			value = look.Fit(value, min(column, max(width/2, width-widestDetail-len("    99/99"))))
		}
		value += cells.Blank(min(column, width/2) - look.Width(value))
		if row.Current {
			detail = strings.TrimSpace("• " + detail)
		}
		if m.top+i == m.selected {
			mark, value = (look.Accent + look.Bold).Paint("❯ "), (look.Accent + look.Bold).Paint(value)
		} else {
			detail = look.Muted.Paint(detail)
		}
		if i == len(shown)-1 && len(shown) < len(m.rows) {
			count = look.Muted.Paint(fmt.Sprintf("%d/%d", m.selected+1, len(m.rows)))
		}
		lines[i] = look.Spread(mark+value+"  "+detail, count, width)
	}
	return lines
}

func shownAs(choice control.Choice) string { return cmp.Or(choice.Label, choice.Value) }

// matching returns the rows that hold query: first those whose name starts
// with it, then the rest.
func matching(rows []control.Choice, query string) []control.Choice {
	query = strings.ToLower(strings.TrimSpace(query))
	var first, rest []control.Choice
	for _, row := range rows {
		name := strings.ToLower(shownAs(row))
		switch {
		case strings.HasPrefix(strings.TrimPrefix(name, "/"), query), strings.EqualFold(row.Value, query):
			first = append(first, row)
		case strings.Contains(name+" "+strings.ToLower(row.Detail), query):
			rest = append(rest, row)
		}
	}
	return append(first, rest...)
}
