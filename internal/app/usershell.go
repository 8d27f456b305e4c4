package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/shell"
	"github.com/rind/rind/llm"
)

// runUserShell runs the user's own command. It is no part of a turn: no checkpoint
// watches it, no model is called, and approvals that were waiting go on waiting.
func (t *thread) runUserShell(run *rind.Run, in rind.Event) error {
	typed, fromTerminal := in.Data.(control.UserShell)
	if !fromTerminal {
		return errors.New("only a person at rind's own terminal can run a command unasked; send a message instead")
	}
	arguments, err := json.Marshal(shell.Arguments{Command: typed.Command, TimeoutSeconds: shell.MaxSeconds})
	if err != nil {
		return err
	}
	config := t.config()
	config.Conversation = nil
	config.Tools = t.conversation.Shell().Tools()
	config.Gate, err = t.app.userGate()
	if err != nil {
		return err
	}
	_ = t.app.project.KeepPrivate() // long output is saved there, but a read-only project still takes commands
	result, err := agent.New(config).Invoke(run, llm.ToolCall{ID: "call_" + rand.Text(), Name: "bash", Arguments: arguments})
	if told := cmp.Or(result.ForModel, result.Content); told != "" {
		t.conversation.NoteUserCommand(typed.Command, told)
	}
	if err := cmp.Or(err, run.Context().Err()); err != nil {
		return err
	}
	if pending := t.conversation.History().Pending(); len(pending) > 0 {
		return run.Suspend(pending...)
	}
	return nil
}

// userGate stops only what no mode would run. Typing the command was the consent.
func (a *App) userGate() (agent.Gate, error) {
	config, _, err := policyConfig(a.project, nil)
	if err != nil {
		return nil, err
	}
	config.Mode = policy.Trusted
	loosest, err := policy.New(config)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, call *agent.Call, action agent.Action) agent.Verdict {
		verdict := loosest.Gate(ctx, call, action)
		if verdict.Ruling == agent.Allow || verdict.Ruling == agent.Ask {
			return agent.Verdict{Ruling: agent.Allow, Reason: shell.ViaUser}
		}
		return verdict
	}, nil
}
