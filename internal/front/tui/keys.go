package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/card"
	"github.com/rind/rind/ui"
)

// While one of these shows, the key that it names does what it says.
const (
	quitAgain   = "Press ctrl+c again to quit"
	rewindAgain = "Press esc again to rewind"
)

// key handles the keys that work everywhere, and passes on the rest.
func (m *model) key(msg tea.KeyPressMsg) tea.Cmd {
	name := keyName(msg)
	if name == "ctrl+c" {
		return m.interrupt()
	}
	// Two quick presses of Esc reach a terminal program as Alt+Esc.
	secondEsc := name == "esc" && m.flash == rewindAgain || name == "alt+esc"
	m.flash = ""
	if m.search == nil {
		m.transcript.mark = selection{}
	}
	pickerPages := m.picker != nil && m.picker.Preview == nil
	switch {
	case name == "ctrl+z":
		return tea.Suspend
	case m.review != nil:
		open := m.review.key(name)
		if !open {
			return m.closeReview()
		}
	case secondEsc && m.idle():
		return m.send(rind.UserCommand{Name: "rewind"}.Event())
	case name == "ctrl+g" && m.underReview().Diff != "":
		m.review = newReviewScreen(m.underReview())
	case name == "shift+tab" && m.picker == nil && m.search == nil && m.focused() == nil && len(m.completer.rows) == 0:
		return m.cycleMode()
	case name == "ctrl+o":
		m.transcript.expanded = !m.transcript.expanded
		m.transcript.redraw()
	case name == "ctrl+s":
		m.hideSidebar = !m.hideSidebar
	case name == "ctrl+l":
		m.leaveForm()
		m.transcript.clear()
		m.transcript.newest = nil
		return tea.ClearScreen
	case name == "pgup" && !pickerPages:
		m.scroll(-1, true)
	case name == "pgdown" && !pickerPages:
		m.scroll(1, true)
	case name == "ctrl+home":
		m.transcript.top, m.transcript.scrolled = place{entry: m.transcript.first}, true
	case name == "ctrl+end":
		m.transcript.scrolled = false
	default:
		return m.toFocus(msg)
	}
	return nil
}

// idle reports whether the input has the keyboard and is empty, with no run or question under way.
func (m *model) idle() bool {
	dialogOpen := m.approval != nil || m.picker != nil || m.search != nil || m.focused() != nil
	return m.runner.current == nil && !dialogOpen && m.input.empty()
}

// underReview returns the changes that the dialog in view asks about, if any.
func (m *model) underReview() control.Review {
	switch {
	case m.picker != nil && m.picker.Preview != nil:
		return *m.picker.Preview
	case m.picker == nil && m.approval != nil:
		return control.Review{Title: m.approval.Summary, Diff: m.approval.Diff}
	}
	return control.Review{}
}

func (m *model) closeReview() tea.Cmd {
	m.review = nil
	if m.approval != nil {
		return m.approval.disarm() // a second Esc must not say no
	}
	return nil
}

// interrupt backs out of whatever is going on, and quits the second time.
func (m *model) interrupt() tea.Cmd {
	if m.flash == quitAgain {
		return tea.Quit
	}
	if m.review != nil {
		return tea.Batch(m.closeReview(), m.say(quitAgain))
	}
	m.picker, m.search, m.completer = nil, nil, completer{}
	m.leaveForm()
	cancelled := m.cancel()
	if !cancelled {
		m.input.take()
	}
	return m.say(quitAgain)
}

func (m *model) cancel() bool {
	if m.runner.current == nil {
		return false
	}
	m.runner.current.cancel()
	m.activity.cancelling = true
	return true
}

// scroll moves a long preview or approval, else the transcript, by lines or by pages.
func (m *model) scroll(by int, pages bool) {
	step := func(rows int) int {
		if pages {
			return by * max(rows-1, 1)
		}
		return by
	}
	var dialog *scroller
	switch {
	case m.picker != nil:
		dialog = &m.picker.preview
	case m.approval != nil:
		dialog = &m.approval.body
	}
	if dialog == nil || !dialog.scroll(step(dialog.rows)) {
		m.transcript.scroll(step(m.transcript.rows))
	}
}

// toFocus gives a key or a paste to the component that has the keyboard.
func (m *model) toFocus(msg tea.Msg) tea.Cmd {
	key, _ := msg.(tea.KeyPressMsg)
	name := keyName(key)
	switch {
	case m.review != nil:
		return nil
	case m.picker != nil:
		return m.toPicker(msg, name)
	case m.search != nil:
		open := m.search.update(msg, &m.transcript.page)
		if !open {
			m.search = nil
		}
		return nil
	case m.focused() != nil && (m.focused().focus.Kind == card.Text || strings.TrimSpace(typed(key)) == ""):
		f := m.form.edit().(*form)
		cmd := m.use(f.update(msg))
		m.revealForm()
		return cmd
	}
	m.leaveForm()
	defer m.completer.follow(&m.input.editor, m.status.AllCommands(), m.options.Agent.Complete)
	if paste, ok := msg.(tea.PasteMsg); ok {
		m.input.paste(paste.Content, m.status.Root)
		return nil
	}
	if len(m.completer.rows) > 0 {
		if cmd, done := m.toCompleter(name); done {
			return cmd
		}
	}
	if m.approval != nil {
		if cmd, done := m.toApproval(name); done {
			return cmd
		}
	}
	return m.toInput(key, name)
}

func (m *model) toPicker(msg tea.Msg, name string) tea.Cmd {
	value, picked := m.picker.update(msg)
	command := m.picker.Command
	if picked || name == "esc" || name == "alt+esc" {
		m.picker = nil
	}
	switch {
	case !picked:
		return nil
	case command != "":
		return m.send(rind.UserCommand{Name: command, Args: value}.Event())
	case needsArgument(value, m.status):
		m.input.take()
		m.input.set(value + " ")
		return nil
	}
	return m.send(draft.Event(value, m.status.Root))
}

func (m *model) toCompleter(name string) (cmd tea.Cmd, done bool) {
	switch name {
	case "esc":
		m.completer.menu = menu{}
	case "tab", "enter":
		whole := m.completer.accept(&m.input.editor, m.status)
		if whole && name == "enter" {
			cmd = m.submit()
		}
	default:
		return nil, m.completer.key(name)
	}
	return cmd, true
}

func (m *model) toApproval(name string) (cmd tea.Cmd, done bool) {
	a, text := m.approval, strings.TrimSpace(m.input.value())
	if _, isCommand := control.ParseCommand(text); isCommand && name == "enter" {
		return m.submit(), true
	}
	if response, ok := a.answer(name, text); ok {
		if name == "enter" || response.Note != "" {
			m.input.take()
		}
		m.approval = nil
		if response.Decision != rind.No {
			m.transcript.approved(a.agent, a.CallID)
		}
		return m.send(response.Event()), true
	}
	switch {
	case name == "enter" && text != "":
		return m.submit(), true
	case name == "enter", name == "esc", name == "ctrl+y", name == "ctrl+n":
	case m.input.empty() && (name == "up" || name == "left"):
		a.choose(-1)
	case m.input.empty() && (name == "down" || name == "right" || name == "tab"):
		a.choose(1)
	default:
		return nil, false
	}
	return nil, true
}

func (m *model) toInput(key tea.KeyPressMsg, name string) tea.Cmd {
	empty := m.input.empty()
	switch {
	case name == "enter":
		return m.submit()
	case name == "esc" && m.idle() && !m.transcript.scrolled:
		return m.say(rewindAgain)
	case name == "esc", name == "alt+esc":
		cancelled := m.cancel()
		if !cancelled {
			m.transcript.scrolled = false
		}
	case name == "ctrl+d" && empty:
		return tea.Quit
	case name == "ctrl+p":
		m.picker = newPicker(&m.term.Look, control.Choices{Title: "Commands", Options: commandChoices(m.status.AllCommands())})
	case name == "ctrl+r":
		return m.send(rind.UserCommand{Name: "index"}.Event())
	case name == "ctrl+f":
		m.search = &search{query: editor{Look: &m.term.Look}}
	case name == "ctrl+v":
		return m.clipboard.pasteImage(m.ctx)
	case name == "up" && empty && m.transcript.blank():
		m.input.recall(1)
	case name == "up" && empty:
		m.scroll(-1, false)
	case name == "down" && empty:
		m.scroll(1, false)
	case name == "end" && empty:
		m.transcript.scrolled = false
	case name == "tab" && m.transcript.newest != nil:
		m.form = m.transcript.newest
		m.form.edit().(*form).step(1)
		m.revealForm()
	case name == "tab" && empty:
		m.input.set(m.suggestion())
	default:
		m.input.key(key)
	}
	return nil
}

// suggestion is the message on offer, if the agent is ready for one.
func (m *model) suggestion() string {
	if len(m.options.Suggestions) == 0 || m.runner.current != nil || m.approval != nil {
		return ""
	}
	return m.options.Suggestions[0]
}

func (m *model) submit() tea.Cmd {
	if m.input.empty() {
		m.input.set(m.suggestion())
	}
	event := draft.Typed
	if !m.input.isCommand() {
		event = draft.Event
	}
	text := m.input.take()
	if strings.TrimSpace(text) == "" {
		return nil
	}
	_ = m.options.History.Add(text) // a history that can't be saved must not stop a message
	if len(m.options.Suggestions) > 0 && strings.TrimSpace(text) == m.options.Suggestions[0] {
		m.options.Suggestions = m.options.Suggestions[1:]
	}
	cmd := m.send(event(text, m.status.Root))
	if m.approval != nil {
		return tea.Batch(cmd, m.approval.disarm()) // a second Enter must not say yes
	}
	return cmd
}

// focused returns the card that has the keyboard, or nil.
func (m *model) focused() *form {
	if m.form != nil && m.form.index >= m.transcript.first && m.approval == nil {
		if f := m.form.block.(*form); f.focus != nil {
			return f
		}
	}
	return nil
}

func (m *model) leaveForm() {
	if m.form != nil {
		m.form.edit().(*form).focus = nil
		m.form = nil
	}
}

func (m *model) revealForm() {
	if f := m.focused(); f != nil {
		m.transcript.lines(m.form.index)
		m.transcript.reveal(place{m.form.index, f.spot().Y})
	}
}

// use sends what a card's control has to say.
func (m *model) use(control *card.Control) tea.Cmd {
	if control == nil {
		return nil
	}
	e, err := control.Send()
	if err != nil {
		return m.say(err.Error())
	}
	if e.Type == "" {
		return nil
	}
	answer, _ := rind.Decode[ui.Answer](e) // the card made it
	if question.Answered(answer) != "" {
		if m.runner.current != nil {
			return m.say("Answer when rind has finished")
		}
		if m.now().Before(m.answerFrom) {
			return nil // the second half of a double click, on the card that came next
		}
		m.answerFrom = m.now().Add(armDelay)
	}
	m.leaveForm()
	return m.send(e)
}
