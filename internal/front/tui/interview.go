package tui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
)

// interviewColumns is the widest that questions are drawn.
const interviewColumns = 84

// An Interview asks questions on the full screen, one at a time. A question
// that the user backs out of with Esc returns "".
type Interview struct {
	requests chan<- tea.Msg
	ended    <-chan struct{}
}

type query struct {
	choices  control.Choices
	fallback string
	secret   bool
	answer   chan string
}

type (
	remarkMsg  string
	scriptDone struct{}
)

// Conduct runs a script of questions, then prints what it said into the
// scrollback. Ctrl+C cancels the script's context.
func Conduct(ctx context.Context, about string, script func(context.Context, *Interview) error) error {
	scriptCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	requests, result := make(chan tea.Msg), make(chan error, 1)
	go func() {
		defer close(requests)
		result <- script(scriptCtx, &Interview{requests, scriptCtx.Done()})
	}()
	term := detect(os.Getenv, os.Environ())
	m := &interviewer{term: term, about: about, requests: requests, began: time.Now()}
	err := play(ctx, m, term)
	cancel()
	err = cmp.Or(err, <-result)
	for _, remark := range m.remarks {
		fmt.Println(remark)
	}
	return err
}

// Say adds a line above the questions.
func (i *Interview) Say(text string) {
	select {
	case i.requests <- remarkMsg(plaintext.Clean(text)):
	case <-i.ended:
	}
}

// Choose returns the value of the option picked, or one typed if that is allowed.
func (i *Interview) Choose(ctx context.Context, choices control.Choices) (string, error) {
	return i.ask(ctx, query{choices: choices})
}

// Ask returns a line of text, or the fallback for an empty one.
func (i *Interview) Ask(ctx context.Context, title, fallback string) (string, error) {
	return i.ask(ctx, query{choices: control.Choices{Title: title}, fallback: fallback})
}

// Secret is [Interview.Ask] for text that must not be shown.
func (i *Interview) Secret(ctx context.Context, title string) (string, error) {
	return i.ask(ctx, query{choices: control.Choices{Title: title}, secret: true})
}

func (i *Interview) ask(ctx context.Context, q query) (string, error) {
	q.answer = make(chan string, 1)
	select {
	case i.requests <- q:
	case <-ctx.Done():
	}
	select {
	case answer := <-q.answer:
		return answer, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// An interviewer is the screen of an [Interview].
type interviewer struct {
	term     *terminal
	about    string
	requests <-chan tea.Msg
	began    time.Time
	remarks  []string
	// question is nil while the script works. One with options has a picker, and others the field.
	question *query
	picker   *picker
	field    editor
}

func (m *interviewer) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, m.next) }

func (m *interviewer) next() tea.Msg {
	if msg, open := <-m.requests; open {
		return msg
	}
	return scriptDone{}
}

func (m *interviewer) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.term.learn(msg)
	switch msg := msg.(type) {
	case scriptDone:
		return m, tea.Quit
	case remarkMsg:
		m.remarks = append(m.remarks, string(msg))
		return m, m.next
	case query:
		m.question, m.picker, m.field = &msg, nil, editor{Look: &m.term.Look, secret: msg.secret}
		if len(msg.choices.Options) > 0 || msg.choices.Custom {
			m.picker = newPicker(&m.term.Look, msg.choices)
		}
		return m, m.next
	case spinMsg:
		if m.question == nil {
			return m, spin()
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		return m, m.input(msg)
	}
	return m, nil
}

func (m *interviewer) input(msg tea.Msg) tea.Cmd {
	key, _ := msg.(tea.KeyPressMsg)
	paste, _ := msg.(tea.PasteMsg)
	var answer string
	var done bool
	switch name := keyName(key); {
	case name == "ctrl+c":
		return tea.Quit
	case name == "ctrl+z":
		return tea.Suspend
	case m.question == nil:
	case name == "esc":
		done = true
	case m.picker != nil:
		answer, done = m.picker.update(msg)
	case name == "enter":
		answer, done = cmp.Or(strings.TrimSpace(m.field.text), m.question.fallback), true
	default:
		m.field.insert(paste.Content)
		m.field.key(key)
	}
	if !done {
		return nil
	}
	m.question.answer <- answer
	m.question = nil
	return spin()
}

func (m *interviewer) View() tea.View {
	t := m.term
	width := max(min(t.width-4, interviewColumns), 10)
	lines := append(append([]string{""}, drawLogo(t, m.about)...), "")
	for _, remark := range m.remarks {
		lines = append(lines, t.Wrap(remark, width)...)
	}
	lines = append(lines, "")
	box, caret := m.box(width)
	lines = lines[min(max(len(lines)+len(box)-t.height, 0), len(lines)):]
	var cursor *tea.Cursor
	if m.question != nil {
		cursor = tea.NewCursor(2+caret.X, len(lines)+caret.Y)
	}
	return t.view(cells.Hang("  ", "  ", append(lines, box...)), cursor)
}

func (m *interviewer) box(width int) (lines []string, caret tea.Position) {
	t := m.term
	switch {
	case m.question == nil:
		return []string{t.Accent.Paint(spinner(time.Since(m.began)))}, caret
	case m.picker != nil:
		lines, caret = m.picker.draw(width, t.height-1)
		return append(lines, "  "+t.hints(width-2, "enter", "pick", "↑↓", "move", "ctrl+c", "quit")), caret
	}
	lines, caret = m.field.draw(width-2*cells.FrameInset, 1)
	if m.field.text == "" {
		lines[0] = t.Muted.Paint(plaintext.Line(m.question.fallback, width))
	}
	lines = t.Frame(t.Accent, t.Bold.Paint(plaintext.Line(m.question.choices.Title, width)), lines, width)
	lines = append(lines, "  "+t.hints(width-2, "enter", "confirm", "esc", "back", "ctrl+c", "quit"))
	return lines, tea.Position{X: caret.X + cells.FrameInset, Y: 1}
}
