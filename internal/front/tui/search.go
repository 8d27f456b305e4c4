package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/front/render/cells"
)

// A search finds text in the transcript as it is typed, newest first.
type search struct {
	query editor
	found bool
}

// update takes a key or a paste, and reports whether the search is still open.
func (s *search) update(msg tea.Msg, p *page) bool {
	key, _ := msg.(tea.KeyPressMsg)
	paste, _ := msg.(tea.PasteMsg)
	from, step := p.mark.anchor.place, -1
	switch keyName(key) {
	case "esc":
		p.mark = selection{}
		return false
	case "enter", "up", "ctrl+f":
	case "down", "shift+enter":
		step = 1
	default:
		s.query.insert(paste.Content)
		s.query.key(key)
		s.found = false
	}
	if !s.found || p.mark == (selection{}) {
		from = place{entry: len(p.entries)}
	}
	s.found = p.find(s.query.text, from, step)
	return true
}

func (s *search) draw(width int) ([]string, tea.Position) {
	look, title := s.query.Look, s.query.Bold.Paint("Find")
	if !s.found && s.query.text != "" {
		title += look.Warn.Paint(" no match")
	}
	lines, caret := s.query.draw(width-2*cells.FrameInset, 1)
	return look.Frame(look.Accent, title, lines, width), tea.Position{X: caret.X + cells.FrameInset, Y: 1}
}
