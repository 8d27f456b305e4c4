package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/shape"
	"github.com/rind/rind/internal/front/piped"
	"github.com/rind/rind/internal/front/plain"
)

// headlessInput returns the event to send, with stdin attached if --stdin asks for that.
func (e *env) headlessInput(ctx context.Context, input rind.Event) (rind.Event, error) {
	message, isMessage := input.Data.(rind.UserText)
	switch {
	case !isMessage && (e.flags.stdin || e.flags.outputSchema != ""):
		return input, usagef("--stdin and --output-schema go with a message, not with a slash command")
	case !e.flags.stdin:
		return input, nil
	case plain.IsTerminal(e.in):
		return input, usagef(`--stdin needs piped input, as in: git diff | rind -p "Review this" --stdin`)
	}
	limited, cancel := e.flags.timeout.limit(ctx)
	defer cancel()
	attachment, err := piped.Read(limited, e.in)
	if errors.Is(err, context.DeadlineExceeded) {
		return input, fmt.Errorf("stdin did not end in %s; close the pipe, or raise --timeout", time.Duration(e.flags.timeout))
	}
	message.Attachments = append(message.Attachments, attachment)
	return message.Event(), err
}

// watchStdin warns of input that will go unread. Call what it returns at the end of the run.
func (e *env) watchStdin(ctx context.Context) (lookAgain func()) {
	return piped.Watch(ctx, e.in, func() {
		e.warnf("input was waiting on stdin, and the model doesn't get it; attach it with --stdin, or silence this with < /dev/null")
	})
}

// outputSchema returns nil without --output-schema.
func (e *env) outputSchema() (*shape.Schema, error) {
	if e.flags.outputSchema == "" {
		return nil, nil
	}
	schema, err := shape.Load(e.path(e.flags.outputSchema))
	if err != nil {
		return nil, usagef("--output-schema: %w", err)
	}
	return schema, nil
}

// printFitting checks the answer once more, since a hook can end a run that never reached the model.
func (e *env) printFitting(schema *shape.Schema, answer string) error {
	answer, err := schema.Fit(answer)
	if err != nil {
		return fmt.Errorf("the run ended with no answer for --output-schema (%w); see whether a hook refused the message", err)
	}
	if !e.flags.json {
		_, err = fmt.Fprintln(e.out, answer)
	}
	return err
}
