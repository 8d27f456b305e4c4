package tui

import (
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/card"
	"github.com/rind/rind/ui"
)

// A transcript turns events into the blocks of a page.
type transcript struct {
	page
	// open is the reply or the reasoning that each agent is streaming, and
	// partial is all that its current request has streamed.
	open    map[string]*entry
	partial map[string][]*entry
	// calls are those with no result yet, by agent and id.
	calls map[[2]string]*entry
	cards map[string]*entry
	// newest is the last card that has controls.
	newest *entry
	// asking are the cards drawn since the user last spoke.
	asking []*entry
	// lastReply is the main agent's in this turn; a run that ends with other words shows them.
	lastReply string
	command   bool
	// changes waits for its turn's closing words, to be drawn after them.
	changes *turnChanges
	traits  func(tool string) agent.Traits
	// ownCommand says that the next call is the user's own.
	ownCommand bool
}

func newTranscript(c canvas) transcript {
	t := transcript{page: page{canvas: c}}
	t.reset()
	return t
}

func (t *transcript) reset() {
	t.clear()
	t.open, t.partial = map[string]*entry{}, map[string][]*entry{}
	t.calls, t.cards, t.newest = map[[2]string]*entry{}, map[string]*entry{}, nil
	t.changes, t.asking = nil, nil
}

// beginTurn closes the questions that an input answers or passes over.
func (t *transcript) beginTurn(input rind.Event) {
	for _, asked := range t.asking {
		f := asked.edit().(*form)
		f.Close(input)
		if len(f.Controls) == 0 {
			f.focus = nil
		}
	}
	t.lastReply, t.command, t.newest, t.asking = "", false, nil, nil
}

func (t *transcript) apply(e rind.Event) {
	agent := e.Meta.Agent
	if e.Type != rind.TypeRunFinished {
		t.addChanges()
	}
	switch data := e.Data.(type) {
	case rind.UserText:
		if agent == "" {
			t.settle("")
			t.add(&message{text: data.Content, attachments: data.Attachments})
			t.beginTurn(e)
		}
	case rind.UserCommand:
		t.settle("")
		if data != nextModeCommand() {
			t.add(&message{text: draft.Text(e)})
		}
		t.command = true
	case control.UserShell:
		t.settle("")
		t.add(&message{text: draft.Text(e)})
		t.command, t.ownCommand = true, true
	case rind.ToolOutput:
		if call := t.calls[[2]string{agent, data.ID}]; call != nil {
			call.edit().(*toolCall).wrote(data.Text)
		}
	case rind.TextDelta:
		t.stream(agent, false, data.Delta)
	case rind.ReasoningDelta:
		t.stream(agent, true, data.Delta)
	case rind.AssistantText:
		t.settle(agent)
		t.stream(agent, false, data.Content)
		t.settle(agent)
	case rind.ToolCall:
		t.settle(agent)
		t.call(agent, data)
	case rind.ToolResult:
		t.result(agent, data)
	case rind.ApprovalRequest:
		if call := t.calls[[2]string{agent, data.CallID}]; call != nil {
			call.edit().(*toolCall).state = waiting
		}
	case rind.ApprovalResponse:
		t.command = false
	case rind.Retry:
		for _, dropped := range t.partial[agent] {
			dropped.edit().(*reply).text.Reset()
		}
		t.settle(agent)
	case rind.Compaction:
		t.add(&note{text: caption.Compaction(data), detail: data.Summary})
	case rind.Notice:
		t.add(&note{text: data.Message, warning: data.Warning, answer: t.command})
	case rind.Failure:
		t.add(&note{text: data.Message, failure: true})
	case rind.RunFinished:
		t.finish(data)
	default:
		t.other(e)
	}
}

func (t *transcript) stream(agent string, reasoning bool, delta string) {
	open := t.open[agent]
	if open == nil || open.block.(*reply).reasoning != reasoning {
		if strings.TrimSpace(delta) == "" {
			return
		}
		t.close(agent)
		open = t.add(&reply{agent: agent, reasoning: reasoning, streaming: true})
		t.open[agent], t.partial[agent] = open, append(t.partial[agent], open)
	}
	open.edit().(*reply).text.WriteString(delta)
}

func (t *transcript) close(agent string) {
	open := t.open[agent]
	if open == nil {
		return
	}
	r := open.edit().(*reply)
	r.finish()
	if agent == "" && !r.reasoning {
		t.lastReply = r.text.String()
	}
	delete(t.open, agent)
}

// settle ends an agent's request: a retry can no longer take its words back.
func (t *transcript) settle(agent string) {
	t.close(agent)
	delete(t.partial, agent)
}

// call adds a call, unless it is one announced again after its approval.
func (t *transcript) call(agent string, call rind.ToolCall) *entry {
	key := [2]string{agent, call.ID}
	if known := t.calls[key]; known != nil && known.block.(*toolCall).state != stopped {
		known.edit().(*toolCall).state = running
	} else {
		t.calls[key] = t.add(&toolCall{agent: agent, call: call, own: t.ownCommand})
		t.ownCommand = false
		if t.traits != nil && t.traits(call.Name).OnlyLooks() {
			t.joinLooks(t.calls[key], t.traits(call.Name).Kind)
		}
	}
	return t.calls[key]
}

func (t *transcript) result(agent string, result rind.ToolResult) {
	key := [2]string{agent, result.ID}
	known := t.calls[key]
	if known == nil {
		known = t.call(agent, rind.ToolCall{ID: result.ID, Name: result.Name})
	}
	call := known.edit().(*toolCall)
	call.state, call.result, call.live = answered, result, nil
	call.looks.changed()
	t.gallery.forget(result.Images)
	delete(t.calls, key)
}

// approved marks a waiting call as running again.
func (t *transcript) approved(agent, id string) {
	if call := t.calls[[2]string{agent, id}]; call != nil {
		call.edit().(*toolCall).state = running
	}
}

func (t *transcript) addChanges() {
	if t.changes != nil {
		t.add(*t.changes)
		t.changes = nil
	}
}

func (t *transcript) finish(finished rind.RunFinished) {
	defer t.addChanges()
	t.ownCommand = false
	for agent := range t.partial {
		t.settle(agent)
	}
	if finished.Status == rind.Suspended {
		return
	}
	for _, open := range t.calls {
		if open.block.(*toolCall).state == running {
			open.edit().(*toolCall).state = stopped
		}
	}
	alreadySaid := t.lastReply != "" && strings.HasSuffix(strings.TrimSpace(finished.Text), strings.TrimSpace(t.lastReply))
	switch {
	case finished.Status == rind.Cancelled:
		t.add(&note{text: "Cancelled. The conversation is kept.", warning: true})
	case finished.Status == rind.Completed && !t.command && !alreadySaid:
		t.stream("", false, finished.Text)
		t.settle("")
	}
}

func (t *transcript) other(e rind.Event) {
	switch e.Type {
	case control.TypeCleared:
		t.reset()
	case control.TypeTurnChanges:
		if changes, err := rind.Decode[control.TurnChanges](e); err == nil {
			t.changes = (*turnChanges)(&changes)
		}
	case rind.TypeUIAction:
		if summary := question.Summary(e); summary != "" {
			t.settle("")
			t.add(&message{text: summary})
		}
		t.beginTurn(e)
	case rind.TypeUI:
		node, err := rind.Decode[ui.Node](e)
		if err != nil {
			t.add(&note{text: err.Error(), warning: true})
			return
		}
		known := t.cards[e.ID]
		if known == nil || e.ID == "" {
			t.close(e.Meta.Agent)
			known = t.add(new(form))
			t.cards[e.ID] = known
			t.asking = append(t.asking, known)
		}
		f := known.edit().(*form)
		*f = (form{Card: card.New(node)})
		if len(f.Controls) > 0 {
			t.newest = known
		} else if t.newest == known {
			t.newest = nil
		}
	}
}
