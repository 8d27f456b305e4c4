package plain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/thread"
)

// ChatOptions are the optional parts of a chat.
type ChatOptions struct {
	// Suggestions are offered in order; an empty line sends the one on offer.
	Suggestions []string
	// Interrupts cancels the turn in progress, or ends the chat at the prompt.
	Interrupts <-chan os.Signal
}

// Chat prints the conversation so far, then takes a turn for each line until
// /exit or the end of the input. It needs a Prompter, and returns the outcome
// of the last turn with the Needs of all.
func (c *Console) Chat(ctx context.Context, options ChatOptions) (Outcome, error) {
	var total Outcome
	status := c.Agent.Status(c.Thread)
	c.greet(status)
	c.chatting = true
	asked, err := c.replay()
	if err != nil {
		return total, err
	}
	var queue []rind.Event
	for {
		step, stop := interruptible(ctx, options.Interrupts)
		var input rind.Event
		switch {
		case len(queue) > 0:
			input, queue = queue[0], queue[1:]
		case len(asked.approvals) > 0:
			input, err = c.answer(step, asked, &total)
		default:
			input, err = c.read(step, status, &options)
		}
		command, _ := input.Data.(rind.UserCommand)
		if err != nil || command.Name == control.Exit {
			stop()
			if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
				err = ctx.Err()
			}
			return total, err
		}
		outcome, _ := c.Turn(step, input) // a failure has been printed, and the chat goes on
		stop()
		asked, total.Finished = questions{}, outcome.Finished
		if outcome.Finished.Status == rind.Cancelled && (ctx.Err() != nil || c.Prompter.terminal == nil) {
			return total, nil // a script's next line must not run
		}
		for _, needs := range outcome.Needs {
			total.need(needs)
		}
		queue = append(queue, c.inbox.Drain()...)
		if outcome.Finished.Status != rind.Completed {
			c.handBack(queue)
			queue = nil
		}
	}
}

func interruptible(ctx context.Context, interrupts <-chan os.Signal) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case <-interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(); <-done }
}

func (c *Console) greet(status control.Status) {
	p := c.Prompter
	parts := []string{"rind"}
	for _, part := range []string{status.Project, status.Model, status.ImageModel} {
		if part != "" {
			parts = append(parts, plaintext.Line(part, lineWidth))
		}
	}
	fmt.Fprintln(p.out, p.theme.Bold.Paint(strings.Join(parts, " · ")))
	if status.Demo {
		fmt.Fprintln(p.out, p.theme.Warn.Paint(caption.Demo))
	}
	fmt.Fprintln(p.out, p.theme.Muted.Paint(`/help lists the commands. End a line with \ to add another.`))
}

func (c *Console) replay() (asked questions, err error) {
	events, err := c.Agent.Replay(c.Thread)
	for _, e := range events {
		c.show(e, &asked)
		if message, ok := e.Data.(rind.UserText); ok {
			c.echo(message.Content)
		} else if summary := question.Summary(e); summary != "" {
			c.echo(summary)
		}
	}
	if len(events) > 0 {
		c.Print(rind.Event{Type: rind.TypeRunFinished, Data: rind.RunFinished{Status: rind.Completed}})
	}
	return asked, err
}

// follow prints the conversation that a run has moved to, and returns what waits in it.
func (c *Console) follow(move thread.Move) questions {
	heading := "The conversation is now " + move.Thread + "."
	if move.Rewound {
		heading = "The conversation went back. This is what it holds now."
	}
	p := c.Prompter
	fmt.Fprintln(p.out, "\n"+p.theme.Bold.Paint(plaintext.Line(heading, lineWidth)))
	c.offers = nil
	asked, err := c.replay()
	if err != nil {
		c.Print(rind.Event{Type: rind.TypeError, Data: rind.Failure{Message: err.Error()}})
	}
	fmt.Fprintln(p.out)
	for _, e := range move.Later {
		c.Print(e)
	}
	if move.Message != "" {
		p.Say("Your message, to send again or change:\n" + move.Message)
	}
	return asked
}

func (c *Console) echo(text string) {
	fmt.Fprintln(c.Prompter.out, "\n"+c.Prompter.theme.Accent.Paint("> ")+plaintext.Clean(text))
}

// read returns the next input that isn't empty.
func (c *Console) read(ctx context.Context, status control.Status, options *ChatOptions) (rind.Event, error) {
	p := c.Prompter
	prompt := "> "
	if status.Demo {
		prompt = "demo> "
	}
	fmt.Fprintln(p.out)
	c.listOffers()
	if len(options.Suggestions) > 0 {
		fmt.Fprintln(p.out, p.theme.Muted.Paint("Enter sends: "+plaintext.Clean(options.Suggestions[0])))
	}
	for {
		text, err := p.read(ctx, p.theme.Accent.Paint(prompt), true)
		for err == nil && strings.HasSuffix(text, `\`) {
			more, moreErr := p.read(ctx, "  ", true)
			text = text[:len(text)-1] + "\n" + more
			if !errors.Is(moreErr, io.EOF) {
				err = moreErr
			}
		}
		literal := strings.HasPrefix(text, " ")
		text = strings.TrimSpace(text)
		if len(options.Suggestions) > 0 && (text == "" || text == options.Suggestions[0]) {
			text, options.Suggestions = options.Suggestions[0], options.Suggestions[1:]
		}
		if control := c.offered(text); err == nil && control != nil {
			return p.use(ctx, control)
		}
		if p.terminal != nil && !literal && text != "" {
			return draft.Typed(text, status.Root), err
		}
		if err != nil || text != "" {
			return draft.Event(text, status.Root), err
		}
	}
}

// handBack prints queued input that was never sent: a line has no box to return to.
func (c *Console) handBack(queue []rind.Event) {
	for _, e := range queue {
		c.Prompter.Say("Not sent: " + draft.Text(e))
	}
}
