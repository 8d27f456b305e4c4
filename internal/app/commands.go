package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/llm"
)

// command carries out a slash command. Approvals that were waiting go on waiting.
func (t *thread) command(run *rind.Run, in rind.Event) error {
	typed, err := rind.Decode[rind.UserCommand](in)
	if err != nil {
		return err
	}
	command, _ := control.ParseCommand("/" + strings.TrimPrefix(typed.Name, "/") + " " + typed.Args)
	answer, err := t.perform(run, command)
	if err == nil && answer.Type != "" {
		err = run.Emit(answer)
	}
	pending := t.conversation.Pending()
	if len(pending) == 0 {
		return err
	}
	if err != nil {
		pending = append([]rind.Event{rind.Notice{Message: err.Error(), Warning: true}.Event()}, pending...)
	}
	return run.Suspend(pending...)
}

func (t *thread) perform(run *rind.Run, c rind.UserCommand) (rind.Event, error) {
	ctx := run.Context()
	switch c.Name {
	case "model":
		return t.app.chooseModel(ctx, c, project.Provider, project.Model)
	case "model-image":
		return t.app.chooseModel(ctx, c, project.ImageProvider, project.ImageModel)
	case "settings":
		return t.app.chooseMode(c)
	case "skill":
		return t.chooseSkill(ctx, c)
	case "space":
		return t.chooseSpace(c)
	case "undo":
		report, err := t.undo.Undo(checkpoint.Scope{All: true})
		return notice("%s", report), err
	case "compact":
		return t.compact(run, c.Args)
	case "clear":
		return rind.Event{Type: control.TypeCleared}, t.clear()
	case "cost":
		return notice("%s", costReport(t.conversation.Bills())), nil
	case "context":
		return notice("%s", t.contextReport()), nil
	case "copy":
		return t.lastReply()
	case "history":
		return t.history()
	case "save":
		return t.save(c.Args)
	case "session", "events":
		return t.describeSession(c.Name == "events")
	case "index":
		stats, err := t.app.index.Refresh(ctx)
		return notice("%s", stats), err
	case "help":
		return notice("%s", help()), nil
	case control.Exit:
		return rind.Event{}, nil
	}
	return rind.Event{}, fmt.Errorf("there is no command /%s; /help lists them", c.Name)
}

func notice(format string, args ...any) rind.Event {
	return rind.Notice{Message: strings.TrimRight(fmt.Sprintf(format, args...), "\n")}.Event()
}

func (t *thread) compact(run *rind.Run, spaceName string) (rind.Event, error) {
	if spaceName != "" {
		named, err := t.app.spaces().Called(spaceName)
		if err != nil {
			return rind.Event{}, err
		}
		digest, err := t.app.spaces().Digest(named.ID)
		return notice("%s", digest), err
	}
	a, err := t.agent(run)
	if err != nil {
		return rind.Event{}, err
	}
	return rind.Event{}, a.Compact(run)
}

func (a *App) spaces() space.Store { return space.Open(a.first.Root, a.first.ContentDir()) }

func (t *thread) clear() error {
	if err := t.conversation.Clear(); err != nil {
		return err
	}
	t.rode = nil
	// What the model had read goes too, but not the space that the user works in.
	if err := os.RemoveAll(t.dir); err != nil {
		return err
	}
	return t.write(func(n *notes) { n.Cast = nil })
}

func (t *thread) lastReply() (rind.Event, error) {
	events, err := t.app.Replay(t.name)
	for _, e := range slices.Backward(events) {
		if reply, ok := e.Data.(rind.AssistantText); ok && e.Meta.Agent == "" {
			return rind.Event{Type: control.TypeClipboard, Data: control.Clipboard{Text: reply.Content}}, nil
		}
	}
	if err == nil {
		err = errors.New("there is no reply to copy yet")
	}
	return rind.Event{}, err
}

func (t *thread) history() (rind.Event, error) {
	var log strings.Builder
	for i, m := range t.conversation.Messages() {
		fmt.Fprintf(&log, "%d. %s: %s\n", i+1, m.Role, describe(m))
	}
	if log.Len() == 0 {
		return notice("No messages yet."), nil
	}
	return notice("%s", &log), nil
}

func describe(m llm.Message) string {
	parts := []string{m.Content}
	if m.Content == "" {
		parts[0] = m.Context
	}
	for _, call := range m.ToolCalls {
		parts = append(parts, call.Name+string(call.Arguments))
	}
	return oneLine(strings.Join(parts, " "))
}

func (t *thread) save(path string) (rind.Event, error) {
	if path = strings.Trim(path, `"'`); path == "" {
		return rind.Event{}, errors.New("name a file: /save chat.jsonl")
	}
	target, err := t.app.policy.ResolveWrite(path)
	if err != nil {
		return rind.Event{}, err
	}
	entries, err := t.app.entries(t.name)
	if err == nil {
		err = session.Export(target.Abs, entries)
	}
	return notice("Saved the conversation to %s", filepath.FromSlash(target.Rel)), err
}

func (t *thread) describeSession(timeline bool) (rind.Event, error) {
	id, dir := t.session.Newest()
	if id == "" {
		return notice("No session yet: the first message starts one."), nil
	}
	if !timeline {
		return notice("%s", dir), nil
	}
	events, err := t.app.sessions.Events(id, 20)
	var text strings.Builder
	for _, e := range events {
		fmt.Fprintf(&text, "%s  %-14s  %s\n", e.At.Local().Format("15:04:05"), e.Type, strings.TrimSpace(e.Tool+" "+e.Status))
	}
	return notice("%s", &text), err
}
