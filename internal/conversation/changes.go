package conversation

import (
	"context"
	"fmt"
	"slices"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
)

// recover finishes what a kill left half done.
func (c *Conversation) recover() {
	notes, err := c.set.config.Checkpoints.Recover()
	c.Warn(notes...)
	if err != nil {
		c.Warn(err.Error())
	}
}

// Watch returns the tools with every change that they make recorded as the
// turn's. Tools that write nothing, or only through the checkpoint store, stay as they are.
func (c *Conversation) Watch(tools []agent.Tool) []agent.Tool {
	watched := slices.Clone(tools)
	for i, tool := range watched {
		if tool.Traits.Writes == agent.WritesAnything {
			watched[i].Plan = c.watchPlan(tool)
		}
	}
	return watched
}

func (c *Conversation) watchPlan(tool agent.Tool) func(context.Context, *agent.Call) (agent.Action, error) {
	checkpoints := c.set.config.Checkpoints
	return func(ctx context.Context, call *agent.Call) (agent.Action, error) {
		action, err := tool.Plan(ctx, call)
		if err != nil || action.Do == nil {
			return action, err
		}
		checkpoints.Warm() // while the gate, or the user, looks at the call
		do := action.Do
		action.Do = func(ctx context.Context) (result agent.Result, err error) {
			if c.set.config.Policy.WritesNothing(call.Verdict) {
				return do(ctx)
			}
			span := checkpoints.Watch(ctx, c.TurnID(), action.Command)
			defer func() {
				changes := span.End()
				if tool.Traits.Kind == agent.KindExecute {
					result.Diff = changes.Diff
				}
			}()
			return do(ctx)
		}
		return action, nil
	}
}

// reportChanges stores and emits turn:changes for the newest turn, once.
func (c *Conversation) reportChanges(run *rind.Run) {
	c.mu.Lock()
	turn := c.newestTurn()
	c.mu.Unlock()
	if turn.ID == "" || turn.reported {
		return
	}
	changes, err := c.set.config.Checkpoints.Changes([]string{turn.ID})
	if err != nil {
		c.Warn(fmt.Sprintf("What turn %d changed can't be listed: %v", turn.Number, err))
		return
	}
	if len(changes.Files)+len(changes.LeftOut) == 0 {
		return
	}
	sum := control.TurnChanges{Turn: turn.Number, Files: append([]control.FileChange{}, changes.Files...), LeftOut: changes.LeftOut}
	event := rind.Event{Type: control.TypeTurnChanges, Data: sum}
	if err := c.store(session.Entry{Entry: agent.Entry{Event: &event}}); err != nil {
		c.Warn("save the conversation: " + err.Error())
	}
	_ = run.Emit(event) // a cancelled run still delivers it
}

// Changes returns what one turn changed, or with nil all that the conversation
// did. It leaves out what was taken back.
func (c *Conversation) Changes(only *Turn) (checkpoint.Changes, error) {
	turns := c.scope().Turns
	if only != nil {
		turns = []string{only.ID}
	}
	changes, err := c.set.config.Checkpoints.Changes(turns)
	if slices.ContainsFunc(turns, session.Unnamed) {
		changes.LeftOut = append(changes.LeftOut, unnamedTurns)
	}
	return changes, err
}

// ChangesTitle heads what [Conversation.Changes] returns.
func ChangesTitle(only *Turn) string {
	if only == nil {
		return "Changes in this conversation"
	}
	return fmt.Sprintf("Turn %d: %s", only.Number, only.Title())
}

// NoChanges says that [Conversation.Changes] returned no file.
func NoChanges(only *Turn) string {
	if only == nil {
		return "This conversation has changed no file, or its changes were taken back."
	}
	return fmt.Sprintf("Turn %d changed no file, or its changes were taken back.", only.Number)
}

// Undo takes back the conversation's newest turn that changed files.
func (c *Conversation) Undo() (checkpoint.Report, error) {
	return c.set.config.Checkpoints.Undo(c.scope())
}

// Undoable returns the ids of the turns whose changes have not all been taken back.
func (c *Conversation) Undoable() ([]string, error) {
	return c.set.config.Checkpoints.Undoable(c.scope().Turns)
}

// Next says which turns [Conversation.Undo] and [Conversation.Redo] would act on.
func (c *Conversation) Next() (checkpoint.Next, error) {
	return c.set.config.Checkpoints.Next(c.scope())
}

// Redo puts back the files of the conversation's newest undo or rewind.
func (c *Conversation) Redo() (checkpoint.Report, error) {
	return c.set.config.Checkpoints.Redo(c.scope())
}

func (c *Conversation) scope() checkpoint.Scope {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The records of turns that had no id name no conversation either.
	return checkpoint.Scope{Turns: slices.Clone(c.turnIDs), Legacy: slices.ContainsFunc(c.turnIDs, session.Unnamed)}
}

// Restored returns the files that an undo, redo or rewind has changed, in any
// process, since the model last heard from the user.
func (c *Conversation) Restored() []string {
	c.mu.Lock()
	heard := c.heard
	c.mu.Unlock()
	return c.set.config.Checkpoints.RestoredSince(heard)
}
