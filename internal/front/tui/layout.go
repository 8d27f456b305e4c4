package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/card"
	"github.com/rind/rind/internal/front/render/cells"
)

// The transcript starts below the header, and one margin in from the left.
const (
	headerRows = 2
	margin     = 1
)

func (m *model) sidebarShown() bool { return m.term.width >= sidebarFrom && !m.hideSidebar }

// layout draws the whole screen: never more lines or cells than the window has.
func (m *model) layout() tea.View {
	var view tea.View
	if m.review != nil {
		view = m.term.view(m.review.draw(&m.transcript.canvas), nil)
	} else {
		view = m.conversationView()
	}
	view.MouseMode = tea.MouseModeCellMotion
	view.WindowTitle = strings.TrimSuffix("rind · "+plaintext.Line(m.status.Project, 40), " · ")
	return view
}

func (m *model) conversationView() tea.View {
	t, page := m.term, &m.transcript.page
	width, height := t.width-2*margin, max(t.height-headerRows, 0)
	if m.sidebarShown() {
		width -= sidebarColumns + 3
	}
	width = max(width, 10)
	if width != page.columns {
		page.columns = width
		page.redraw()
	}
	dock, caret := m.dock(width, height)
	if over := len(dock) - height; over > 0 {
		dock, caret.Y = dock[over:], caret.Y-over
	}
	body := page.view(height - len(dock))
	if page.blank() {
		copy(body, drawWelcome(t, width, len(body)))
	}
	cursor := tea.NewCursor(margin+caret.X, headerRows+len(body)+caret.Y)
	if m.focused() != nil && m.picker == nil && m.search == nil {
		cursor = m.formCursor()
	}
	body = append(body, dock...)
	m.beside(body, width)
	return t.view(append([]string{drawHeader(t, m.status), ""}, body...), cursor)
}

// beside adds the margin and the sidebar to each line.
func (m *model) beside(lines []string, width int) {
	var side []string
	if m.sidebarShown() {
		side = drawSidebar(&m.term.Look, m.status)
	}
	bar := " " + m.term.Faint.Paint("│") + " "
	for y, line := range lines {
		if side != nil {
			line = m.term.Fit(line, width) + bar
			if y < len(side) {
				line += side[y]
			}
		}
		lines[y] = cells.Blank(margin) + line
	}
}

func (m *model) formCursor() *tea.Cursor {
	f := m.focused()
	spot := f.spot()
	y := slices.Index(m.transcript.shown, place{m.form.index, spot.Y + f.caret.Y})
	if f.focus.Kind != card.Text || y < 0 {
		return nil
	}
	return tea.NewCursor(margin+gutter+spot.X+f.caret.X, headerRows+y)
}

// dock draws what lies under the transcript, and finds the caret in it.
func (m *model) dock(width, height int) ([]string, tea.Position) {
	t := m.term
	var box []string
	var caret tea.Position
	switch {
	case m.picker != nil:
		box, caret = m.picker.drawWithPreview(&m.transcript.canvas, width, height-2)
	case m.search != nil:
		box, caret = m.search.draw(width)
	default:
		box, caret = m.input.draw(m.modeStyle(), m.inputTitle(), m.placeholder(), width, min(height/3, 12))
	}
	box = append(box, m.footer(width))

	var above []string
	if m.runner.current != nil {
		above = m.activity.draw(t, m.now(), width)
	}
	above = append(above, m.tasks(width)...)
	above = append(above, m.queue(width)...)
	if m.picker == nil && m.search == nil {
		above = append(above, m.completer.draw(&t.Look, width, height-len(box)-len(above)-1)...)
	}
	if m.approval != nil && m.picker == nil {
		room := height - len(box) - len(above)
		above = append(m.approval.draw(&m.transcript.canvas, width, max(room-4, min(room, 14))), above...)
	}
	caret.Y += len(above)
	return append(above, box...), caret
}

// tasks shows how far the todo list has come, when there is no sidebar to show it.
func (m *model) tasks(width int) []string {
	todo := m.status.Todo
	next := slices.IndexFunc(todo, func(item rind.TodoItem) bool { return item.Status != "completed" })
	if next < 0 || m.sidebarShown() || m.runner.current == nil {
		return nil
	}
	line := fmt.Sprintf("  %s %d/%d %s", caption.Box(todo[next]), next+1, len(todo), plaintext.Line(todo[next].Content, width))
	return []string{m.term.Muted.Paint(m.term.Clip(line, width))}
}

func (m *model) queue(width int) []string {
	const most = 3
	var lines []string
	for i, input := range m.runner.queued {
		if i == most {
			return append(lines, m.term.Muted.Paint(fmt.Sprintf("  and %d more", len(m.runner.queued)-most)))
		}
		text := cmp.Or(draft.Text(input), "your answer to the card")
		lines = append(lines, m.term.Muted.Paint("  queued: ")+plaintext.Line(text, max(width-10, 1)))
	}
	return lines
}

func (m *model) inputTitle() string {
	var parts []string
	if m.input.isCommand() && m.approval == nil {
		return m.term.Warn.Paint("your own command: runs unasked, outside the sandbox")
	}
	if m.status.Space != "" {
		parts = append(parts, "space "+m.status.Space)
	}
	if m.status.Skill != "" {
		parts = append(parts, "skill "+m.status.Skill)
	}
	return m.term.Link.Paint(plaintext.Line(strings.Join(parts, " · "), 200))
}

func (m *model) placeholder() string {
	switch {
	case m.approval != nil:
		return "Or say no with a note for the model"
	case m.runner.current != nil:
		return "Type to queue a message"
	}
	return cmp.Or(m.suggestion(), "Ask for anything")
}

func (m *model) footer(width int) string {
	t := m.term
	if m.flash != "" {
		return t.Warn.Paint("  " + plaintext.Line(m.flash, width-2))
	}
	var right string
	switch {
	case m.transcript.scrolled:
		right = t.Warn.Paint("↓ more below")
	case m.sidebarShown():
		right = m.modeLabel() + t.Muted.Paint(" · shift+tab")
	default:
		right = m.modeLabel()
		if len(m.status.Jobs) > 0 {
			right += t.Muted.Paint(" · " + plaintext.Count(len(m.status.Jobs), "job"))
		}
		if m.status.Usage.Cost != nil {
			right += t.Muted.Paint(" · " + cost(m.status))
		}
	}
	return t.Spread("  "+t.hints(width-t.Width(right)-5, m.hints()...), right, width-1)
}

// hints lists the keys that matter now, the most useful first.
func (m *model) hints() []string {
	newline := "ctrl+j"
	if m.term.shiftEnter {
		newline = "shift+enter"
	}
	switch {
	case m.picker != nil && m.underReview().Diff != "":
		return []string{"enter", "pick", "↑↓", "move", "esc", "close", "ctrl+g", "review"}
	case m.picker != nil:
		return []string{"enter", "pick", "↑↓", "move", "esc", "close"}
	case m.search != nil:
		return []string{"enter", "older", "↓", "newer", "esc", "close"}
	case m.focused() != nil:
		return []string{"enter", "use", "tab", "next", "←→", "choose", "esc", "leave the card"}
	case len(m.completer.rows) > 0:
		return []string{"tab", "complete", "↑↓", "move", "esc", "close"}
	case m.approval != nil && m.input.empty() && m.approval.Diff != "":
		return []string{"enter", "confirm", "↑↓", "choose", "esc", "no", "ctrl+g", "review"}
	case m.approval != nil && m.input.empty():
		return []string{"enter", "confirm", "↑↓", "choose", "esc", "no"}
	case m.approval != nil && m.approval.fresh && m.approval.spellsConsent(strings.TrimSpace(m.input.value())):
		return []string{"enter", "yes", "ctrl+n", "no"}
	case m.approval != nil && m.approval.fresh:
		return []string{"enter", "say no, with this note", "ctrl+y", "yes"}
	case m.approval != nil:
		return []string{"enter", "queue this message", "ctrl+y", "yes", "ctrl+n", "no"}
	case m.transcript.newest != nil:
		return []string{"tab", "use the card", "/", "commands", newline, "new line"}
	case m.suggestion() != "" && m.input.empty():
		return []string{"enter", "send the suggestion", "/", "commands", "ctrl+o", "expand"}
	}
	return []string{"/", "commands", "@", "files", newline, "new line", "ctrl+o", "expand", "ctrl+f", "find"}
}
