package tui

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/alert"
	"github.com/rind/rind/internal/front/render/review"
	"github.com/rind/rind/internal/front/thread"
)

// flashFor is how long a passing message stays, and so how long a first Ctrl+C counts.
const flashFor = 2 * time.Second

// A model joins the components: it routes each message to one, and lays them out.
type model struct {
	ctx     context.Context
	options Options
	term    *terminal
	now     func() time.Time
	status  control.Status

	runner     runner
	transcript transcript
	activity   activity
	input      input
	completer  completer
	clipboard  clipboard
	// These are nil unless they are open.
	approval *approval
	picker   *picker
	search   *search
	review   *reviewScreen
	// form is the card that last had the keyboard.
	form *entry
	// answerFrom is when a card may be answered again, a moment after the last was.
	answerFrom time.Time

	// requests are the approvals that the current run has asked for, and ended
	// is how it ended.
	requests []rind.Event
	ended    rind.Status
	// move is set when the current run has rewound the conversation, or left it.
	move *thread.Move

	flash       string
	flashes     int
	spinning    bool
	hideSidebar bool
	dragging    bool
	frame       tea.View
}

type (
	// flashMsg shows a passing message, and unflashMsg ends the one with its number.
	flashMsg   string
	unflashMsg int
	statusMsg  struct{}
)

func newModel(ctx context.Context, options Options, term *terminal, history []rind.Event) *model {
	m := &model{ctx: ctx, options: options, term: term, now: time.Now, input: newInput(&term.Look)}
	m.runner.agent, m.runner.thread = options.Agent, options.Thread
	m.status = options.Agent.Status(options.Thread)
	pictures := &gallery{term: term, root: m.status.Root, drawn: map[string]map[image.Point][]string{}}
	m.transcript = newTranscript(canvas{terminal: term, gallery: pictures})
	m.transcript.traits = options.Traits
	m.load(history)
	m.frame = term.view(nil, nil)
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.watch, m.ask())
}

func (m *model) View() tea.View { return m.frame }

// Update draws too, because drawing finds the images that must be loaded.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.term.learn(msg) {
		m.transcript.redraw()
	}
	cmd := m.route(msg)
	if m.approval != nil && m.approval.armed && m.input.empty() {
		m.approval.fresh = true
	}
	if m.term.width > 0 {
		m.frame = m.layout()
	}
	return m, tea.Batch(cmd, m.transcript.gallery.load())
}

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return m.key(msg)
	case tea.PasteMsg:
		return m.toFocus(msg)
	case tea.MouseMsg:
		return m.mouse(msg)
	case eventsMsg:
		return m.receive(msg)
	case statusMsg:
		m.status = m.options.Agent.Status(m.runner.thread)
		return m.watch
	case spinMsg:
		m.spinning = m.runner.current != nil
		if m.spinning {
			return spin()
		}
	case armMsg:
		msg.dialog.armed = msg.dialog.armed || msg.guard == msg.dialog.guard
	case flashMsg:
		return m.say(string(msg))
	case unflashMsg:
		if int(msg) == m.flashes {
			m.flash = ""
		}
	case imageMsg:
		m.transcript.gallery.keep(msg)
		m.transcript.redraw()
		if msg.transmit != "" {
			return tea.Raw(msg.transmit)
		}
	}
	return nil
}

func (m *model) watch() tea.Msg {
	select {
	case _, open := <-m.options.Agent.Changed():
		if open {
			return statusMsg{}
		}
	case <-m.ctx.Done():
	}
	return nil
}

// say shows a passing message under the input.
func (m *model) say(text string) tea.Cmd {
	m.flash, m.flashes = text, m.flashes+1
	end := unflashMsg(m.flashes)
	return tea.Tick(flashFor, func(time.Time) tea.Msg { return end })
}

// send starts a run, or queues the input if the agent is busy or waits for an approval.
func (m *model) send(input rind.Event) tea.Cmd {
	if command, ok := input.Data.(rind.UserCommand); ok && command.Name == control.Exit {
		return tea.Quit
	}
	m.transcript.scrolled = false
	if m.runner.current != nil || m.approval != nil {
		m.runner.queue(input)
		if m.activity.cancelling {
			m.activity.sentSince++
		}
		return nil
	}
	if input.Type != rind.TypeApprovalResponse {
		m.activity = activity{}
	}
	m.activity.began, m.activity.doing = m.now(), "Working"
	m.requests, m.ended = nil, rind.Failed
	cmd := m.runner.start(m.ctx, input)
	if !m.spinning {
		m.spinning, cmd = true, tea.Batch(cmd, spin())
	}
	return cmd
}

func (m *model) receive(msg eventsMsg) tea.Cmd {
	var cmds []tea.Cmd
	statusMayDiffer := msg.ended
	for _, e := range m.runner.current.take() {
		cmds = append(cmds, m.apply(e))
		m.move = thread.Watch(m.move, m.runner.thread, e)
		statusMayDiffer = statusMayDiffer || e.Type != rind.TypeTextDelta && e.Type != rind.TypeReasoningDelta && e.Type != rind.TypeToolOutput
	}
	if statusMayDiffer {
		m.status = m.options.Agent.Status(m.runner.thread)
	}
	if !msg.ended {
		return tea.Batch(append(cmds, m.runner.current.next)...)
	}
	m.runner.current = nil
	return tea.Batch(append(cmds, m.alert(), m.afterRun())...)
}

// alert calls the user back when a long run has ended.
func (m *model) alert() tea.Cmd {
	if m.now().Sub(m.activity.began) < alert.After || m.activity.cancelling {
		return nil
	}
	message := alert.Ended
	if m.ended == rind.Suspended {
		message = alert.Asks
	}
	return tea.Raw(alert.Sequence(m.term.getenv, m.status.Project, message))
}

func (m *model) apply(e rind.Event) tea.Cmd {
	m.transcript.apply(e)
	m.activity.apply(e, m.now())
	m.runner.echoed(e)
	switch data := e.Data.(type) {
	case rind.RunFinished:
		m.ended = data.Status
	case rind.ApprovalRequest:
		m.requests = slices.DeleteFunc(m.requests, func(known rind.Event) bool { return known.Data.(rind.ApprovalRequest).ID == data.ID })
		m.requests = append(m.requests, e)
	}
	switch e.Type {
	case control.TypeChoices:
		if choices, err := rind.Decode[control.Choices](e); err == nil {
			m.picker = newPicker(&m.term.Look, choices)
		}
	case control.TypeReview:
		if changes, err := rind.Decode[control.Review](e); err == nil {
			m.openReview(changes)
		}
	case control.TypeClipboard:
		if clip, err := rind.Decode[control.Clipboard](e); err == nil {
			return tea.Batch(copyText(m.ctx, clip.Text), m.say("Copied"))
		}
	}
	return nil
}

// openReview shows changes on a screen of their own, and leaves a line about them in the transcript.
func (m *model) openReview(changes control.Review) {
	screen := newReviewScreen(changes)
	if len(screen.files) > 0 {
		m.review = screen
		m.transcript.add(&note{text: changes.Title + "  " + review.Totals(screen.files)})
		return
	}
	lines := append([]string{changes.Title, review.NoChanges}, changes.LeftOut...)
	m.transcript.add(&note{text: strings.Join(lines, "\n"), answer: true})
}

// afterRun opens the approval that a run ended on, or deals with the input it left.
func (m *model) afterRun() tea.Cmd {
	move := m.move
	if move != nil {
		m.move = nil
		m.follow(*move)
	}
	if (m.ended == rind.Suspended || move != nil) && len(m.requests) > 0 {
		return m.ask()
	}
	var cmds []tea.Cmd
	var unsent []string
	carryOn := (m.ended == rind.Completed || m.ended == rind.Suspended) && !m.activity.cancelling
	unread := m.runner.drain()
	// What was sent after the cancel was meant for the next turn.
	firstForNextTurn := len(unread) - m.activity.sentSince
	for i, input := range unread {
		if carryOn || i >= firstForNextTurn {
			cmds = append(cmds, m.send(input))
		} else if text := draft.Text(input); text != "" {
			unsent = append(unsent, text)
		}
	}
	if unsent != nil {
		m.input.restore(strings.Join(unsent, "\n"))
	}
	return tea.Batch(cmds...)
}

func (m *model) ask() tea.Cmd {
	if len(m.requests) == 0 {
		return nil
	}
	m.approval, m.activity.cancelling = newApproval(m.requests), false
	return m.approval.disarm()
}
