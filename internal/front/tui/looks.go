package tui

import (
	"strconv"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
)

// A looks is one agent's run of reads and searches. Those that went well share a line.
type looks struct{ entries []*entry }

// joinLooks puts the newest entry in the run before it, or starts one. Reasoning doesn't end a run.
func (t *transcript) joinLooks(e *entry, kind agent.Kind) {
	call := e.block.(*toolCall)
	call.looks, call.searches = new(looks), kind == agent.KindSearch
	for i := e.index - 1; i >= t.first; i-- {
		if thought, ok := t.entries[i].block.(*reply); ok && thought.reasoning {
			continue
		}
		if before, ok := t.entries[i].block.(*toolCall); ok && before.looks != nil && before.agent == call.agent {
			call.looks = before.looks
		}
		break
	}
	call.looks.entries = append(call.looks.entries, e)
}

// changed has the run drawn again.
func (l *looks) changed() {
	if l == nil {
		return
	}
	for _, e := range l.entries {
		e.edit()
	}
}

func (t *toolCall) folds() bool {
	return t.state == answered && !t.result.IsError && len(t.result.Images) == 0 && t.result.Diff == ""
}

// draw returns the run's line for its first folded call, and nothing for the others.
func (l *looks) draw(c *canvas, call *toolCall) (lines []string, folded bool) {
	if l == nil || c.expanded || !call.folds() {
		return nil, false
	}
	var calls []*toolCall
	for _, e := range l.entries {
		if member := e.block.(*toolCall); member.folds() {
			calls = append(calls, member)
		}
	}
	if len(calls) < 2 || calls[0] != call {
		return nil, len(calls) >= 2
	}
	searches := 0
	var subjects []string
	for _, member := range calls {
		if member.searches {
			searches++
		}
		if subject := caption.Arguments(member.call, 40); subject != "" {
			subjects = append(subjects, subject)
		}
	}
	hint := c.Muted.Paint(" (ctrl+o)")
	line := c.Good.Paint("⏺ ") + c.tag(call.agent) + c.Bold.Paint(countLooks(len(calls)-searches, searches))
	line += "  " + strings.Join(subjects, " · ")
	return []string{c.Clip(c.Clip(line, max(c.columns-c.Width(hint), 1))+hint, c.columns)}, true
}

func countLooks(reads, searches int) string {
	var counts []string
	if reads > 0 {
		counts = append(counts, plaintext.Count(reads, "read"))
	}
	if searches == 1 {
		counts = append(counts, "1 search")
	} else if searches > 1 {
		counts = append(counts, strconv.Itoa(searches)+" searches")
	}
	return strings.Join(counts, ", ")
}
