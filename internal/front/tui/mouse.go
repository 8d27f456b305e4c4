package tui

import tea "charm.land/bubbletea/v2"

// wheelLines is how far one notch of the wheel scrolls.
const wheelLines = 3

// mouse scrolls, works cards, and copies what is dragged over.
func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	if m.review != nil {
		m.review.mouse(msg)
		return nil
	}
	page, at := &m.transcript.page, msg.Mouse()
	y := at.Y - headerRows
	cell, inside := page.pointAt(at.X-margin, y)
	switch msg.(type) {
	case tea.MouseWheelMsg:
		switch at.Button {
		case tea.MouseWheelUp:
			m.scroll(-wheelLines, false)
		case tea.MouseWheelDown:
			m.scroll(wheelLines, false)
		}
	case tea.MouseClickMsg:
		m.dragging, page.mark = inside && at.Button == tea.MouseLeft, selection{cell, cell}
	case tea.MouseMotionMsg:
		if !m.dragging {
			break
		}
		page.mark.head = cell
		if !cell.before(page.mark.anchor.place) && cell != page.mark.anchor {
			page.mark.head.x++ // the cell under the pointer is in
		}
		if y < 0 {
			page.scroll(-1)
		} else if y >= page.rows {
			page.scroll(1)
		}
	case tea.MouseReleaseMsg:
		if !m.dragging {
			break
		}
		m.dragging = false
		if text := page.selected(); text != "" {
			return tea.Batch(copyText(m.ctx, text), m.say("Copied"))
		}
		m.leaveForm()
		if inside && m.approval == nil {
			clicked := page.entries[cell.entry]
			if _, ok := clicked.block.(*form); ok {
				m.form = clicked
				return m.use(clicked.edit().(*form).click(cell.x-gutter, cell.line))
			}
		}
	}
	return nil
}
