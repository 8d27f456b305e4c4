package plain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/alert"
	"github.com/rind/rind/internal/front/thread"
)

// A Console drives one thread of an agent.
type Console struct {
	Agent control.Agent
	// Thread changes when the user switches to another conversation.
	Thread string
	// Print gets every event of every run, as [Printer.Print] does.
	Print func(rind.Event)
	// Prompter asks for approvals and choices. When it is nil, or its input has
	// ended, a call that needs consent is refused.
	Prompter *Prompter

	inbox  rind.Inbox
	offers []offer
	// chatting is set once [Console.Chat] has drawn the conversation.
	chatting bool
}

// An Outcome is how a turn ended.
type Outcome struct {
	// Finished is the last run's.
	Finished rind.RunFinished
	// Needs says, once each, what would allow the calls that were refused
	// because no one could be asked.
	Needs []string
}

// questions are what a run left for the user to answer.
type questions struct {
	approvals []rind.Event
	choices   *control.Choices
}

// Turn sends one input and follows it to its end, through as many runs as its
// questions take. The error is a failed run's, and has been printed.
func (c *Console) Turn(ctx context.Context, input rind.Event) (Outcome, error) {
	var outcome Outcome
	for {
		began := time.Now()
		asked, err := c.run(ctx, input, &outcome)
		if time.Since(began) >= alert.After && outcome.Finished.Status != rind.Cancelled {
			c.alert(asked)
		}
		if err != nil || outcome.Finished.Status == rind.Cancelled {
			return outcome, err
		}
		input, err = c.answer(ctx, asked, &outcome)
		if ctx.Err() != nil && err != nil {
			outcome.Finished.Status = rind.Cancelled
			return outcome, nil
		}
		if input.Type == "" {
			return outcome, nil
		}
	}
}

// alert calls the user of a chat back to the terminal.
func (c *Console) alert(asked questions) {
	if !c.chatting || c.Prompter.terminal == nil || !IsTerminal(c.Prompter.out) {
		return
	}
	message := alert.Ended
	if len(asked.approvals) > 0 {
		message = alert.Asks
	}
	fmt.Fprint(c.Prompter.out, alert.Sequence(os.Getenv, c.Agent.Status(c.Thread).Project, message))
}

func (c *Console) run(ctx context.Context, input rind.Event, outcome *Outcome) (asked questions, failure error) {
	defer c.queueTyping()()
	input.Meta.ThreadID = c.Thread
	var move *thread.Move
	for e, err := range c.Agent.Run(ctx, input, rind.WithInbox(&c.inbox)) {
		if err != nil {
			failure = err
		}
		move = thread.Watch(move, c.Thread, e)
		shownAfterRedraw := c.chatting && move != nil && (e.Type == rind.TypeNotice || e.Type == rind.TypeError)
		if !shownAfterRedraw {
			c.show(e, &asked)
		}
		switch data := e.Data.(type) {
		case rind.ToolResult:
			outcome.need(data.Needs)
		case rind.RunFinished:
			outcome.Finished = data
			if data.Status != rind.Suspended {
				asked.approvals = nil
			}
		}
	}
	if move != nil {
		c.Thread = move.Thread
	}
	if move != nil && c.chatting {
		asked = c.follow(*move)
	}
	return asked, failure
}

// show prints an event, and notes what it asks of the user.
func (c *Console) show(e rind.Event, q *questions) {
	c.Print(e)
	switch e.Type {
	case rind.TypeUserText, rind.TypeUIAction, control.TypeCleared:
		c.offers = nil
	case rind.TypeUI:
		c.offer(e)
	case rind.TypeApprovalRequest:
		q.approvals = append(q.approvals, e)
	case control.TypeChoices:
		if choices, err := rind.Decode[control.Choices](e); err == nil {
			q.choices = &choices
		}
	}
}

func (o *Outcome) need(needs string) {
	if needs != "" && !slices.Contains(o.Needs, needs) {
		o.Needs = append(o.Needs, needs)
	}
}

// queueTyping passes what a person types during a run to its inbox, where it
// can't answer a question that comes later. Piped lines wait their turn.
func (c *Console) queueTyping() (stop func()) {
	if c.Prompter == nil || c.Prompter.terminal == nil {
		return func() {}
	}
	done, stopped := make(chan struct{}), make(chan struct{})
	root := c.Agent.Status(c.Thread).Root
	go func() {
		defer close(stopped)
		for {
			select {
			case <-done:
				return
			case line := <-c.Prompter.next():
				if line.err != nil {
					c.Prompter.pending <- line // for the next question to find
					return
				}
				c.Prompter.pending = nil
				if strings.TrimSpace(line.text) != "" {
					c.inbox.Send(draft.Typed(line.text, root))
				}
			}
		}
	}()
	return func() { close(done); <-stopped }
}

// answer returns the input that answers a run's first question, or the zero
// Event if there is nothing to send.
func (c *Console) answer(ctx context.Context, asked questions, outcome *Outcome) (rind.Event, error) {
	if len(asked.approvals) > 0 {
		request, err := rind.Decode[rind.ApprovalRequest](asked.approvals[0])
		if err != nil {
			return rind.Event{}, err
		}
		response, err := rind.ApprovalResponse{}, io.EOF
		if c.Prompter != nil {
			response, err = c.Prompter.Approve(ctx, asked.approvals[0].Meta.Agent, request)
		}
		if errors.Is(err, io.EOF) {
			outcome.need("--allow " + request.Tool)
			response, err = rind.ApprovalResponse{ID: request.ID, Decision: rind.No, Note: "No one could be asked for consent."}, nil
		}
		if err != nil {
			return rind.Event{}, err
		}
		return response.Event(), nil
	}
	if asked.choices != nil && c.Prompter != nil {
		value, err := c.Prompter.Choose(ctx, *asked.choices)
		if err != nil || value == "" {
			return rind.Event{}, err
		}
		return rind.UserCommand{Name: asked.choices.Command, Args: value}.Event(), nil
	}
	return rind.Event{}, nil
}
