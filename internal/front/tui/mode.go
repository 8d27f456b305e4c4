package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/highlight"
)

func nextModeCommand() rind.UserCommand { return rind.UserCommand{Name: "mode", Args: "next"} }

// cycleMode moves to the next mode. A command would wait for the turn, so a busy agent is told directly.
func (m *model) cycleMode() tea.Cmd {
	if m.runner.current == nil && m.approval == nil {
		return m.send(nextModeCommand().Event())
	}
	agent := m.options.Agent
	if err := agent.CycleMode(); err != nil {
		return m.say(err.Error())
	}
	m.status = agent.Status(m.runner.thread)
	if m.approval != nil {
		return m.say("The mode is " + m.status.Mode + "; this call still needs your answer")
	}
	return nil
}

// modeStyle colours the input's border, so that a looser mode is hard to miss.
func (m *model) modeStyle() highlight.Style {
	switch m.status.Mode {
	case "trusted":
		return m.term.Warn
	case "workspace":
		return m.term.Good
	case "plan":
		return m.term.Link
	}
	return m.term.Faint
}

func (m *model) modeLabel() string {
	style := m.modeStyle()
	if style == m.term.Faint {
		style = m.term.Muted
	}
	return style.Paint(plaintext.Line(m.status.Mode, 20))
}
