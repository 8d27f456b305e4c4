package tui

import (
	"github.com/rind/rind"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/thread"
)

// load draws the thread afresh from its history.
func (m *model) load(history []rind.Event) {
	m.leaveForm()
	m.transcript.reset()
	m.requests, m.input.history, m.input.back = nil, m.options.History.Load(), 0
	for _, e := range history {
		m.apply(e)
		if e.Meta.Agent == "" {
			m.input.remember(draft.Text(e))
		}
	}
	m.transcript.finish(rind.RunFinished{})
}

// follow carries out the move that a run asked for, once that run has ended.
func (m *model) follow(move thread.Move) {
	history, err := m.options.Agent.Replay(move.Thread)
	if err != nil {
		m.transcript.add(&note{text: err.Error(), failure: true})
		return
	}
	m.runner.thread = move.Thread
	m.status = m.options.Agent.Status(move.Thread)
	m.load(history)
	m.input.restore(move.Message)
	m.transcript.command = true
	for _, e := range move.Later {
		m.transcript.apply(e)
	}
}
