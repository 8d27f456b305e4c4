package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// A Worker is an agent that the manager can hand a task to with delegate_task.
// Each task has a history of its own, and several run at once. A worker shares
// the manager's gate and budget, has no tool that the manager lacks, and can't delegate.
//
// Its events are marked with its name. They start with agent:NAME:input and end
// with agent:NAME:output, whose content is the manager's tool result.
type Worker struct {
	Name string
	// Description tells the manager what the worker is good for.
	Description string
	// System follows the manager's system prompt.
	System string
	// Uses picks those of the manager's tools that it gets; nil means all.
	Uses func(tool string) bool
	// Picks narrows them further, by anything that a tool says of itself; nil means all.
	Picks func(Tool) bool
	// Model is the manager's if nil.
	Model llm.Model
	// MaxSteps, if positive, caps its model calls for one task. The manager's cap holds too.
	MaxSteps int
}

func (w *Worker) gets(tool Tool) bool {
	return !tool.Traits.ManagerOnly && (w.Uses == nil || w.Uses(tool.Name)) && (w.Picks == nil || w.Picks(tool))
}

const delegateName = "delegate_task"

// delegateTraits describe the call itself. Each call that the worker makes has its own.
func delegateTraits() Traits {
	return Traits{Writes: WritesNothing, Spends: true, Kind: KindThink, ManagerOnly: true}
}

// workerText is the data of a worker's input and output events.
type workerText struct {
	Content string `json:"content"`
}

type delegation struct {
	Agent string `json:"agent"`
	Task  string `json:"task"`
}

func (t *turn) delegateTool() Tool {
	t.delegateOnce.Do(func() {
		description := "Give a worker a task and get its report. It sees only the task. Several calls run at once. Workers:"
		for _, w := range t.Workers {
			description += "\n" + w.Name + ": " + w.Description
		}
		t.delegate = NewPlannedTool(delegateName, description, t.planDelegation).With(delegateTraits())
		t.delegate.Concurrent, t.delegate.resumable = true, true
	})
	return t.delegate
}

func (t *turn) planDelegation(_ context.Context, call *Call, args delegation) (Action, error) {
	i := slices.IndexFunc(t.Workers, func(w Worker) bool { return strings.EqualFold(w.Name, args.Agent) })
	switch {
	case i < 0:
		return Action{}, fmt.Errorf("there is no worker %q; pick one from the tool's description", args.Agent)
	case strings.TrimSpace(args.Task) == "":
		return Action{}, errors.New("the task is empty; say what the worker should do and report")
	}
	w := &t.Workers[i]
	sub := &turn{
		shared: t.shared, run: t.run.As(w.Name), worker: w, task: call.ID, model: t.model,
		system: t.system + "\n\nYou are the worker \"" + w.Name + "\". " +
			"Do the task, then reply with your report: it is all that the manager sees.\n" + w.System,
	}
	if w.Model != nil {
		sub.model = w.Model
	}
	return Action{Summary: w.Name + ": " + args.Task, Do: func(context.Context) (Result, error) { return sub.runTask(args.Task) }}, nil
}

// runTask starts a worker's task, or goes on with it.
func (t *turn) runTask(task string) (Result, error) {
	events := "agent:" + t.worker.Name
	last := view(t.conversation, t.task, func(h *history) (last llm.Message) {
		if len(h.messages) > 0 {
			last = h.messages[len(h.messages)-1]
		}
		return last
	})
	if last.Role == "" {
		t.emit(rind.Event{Type: events + ":input", Data: workerText{task}})
		if err := t.record(Entry{Message: &llm.Message{Role: llm.RoleUser, Content: task}}); err != nil {
			return Result{}, err
		}
	}
	// A crash may have come between the worker's report and the manager's result.
	report := last.Content
	if last.Role != llm.RoleAssistant || len(last.ToolCalls) > 0 {
		t.earlierSteps = view(t.conversation, t.task, countReplies)
		var err error
		report, err = t.loop()
		if errors.Is(err, rind.ErrSuspended) {
			return Result{}, err
		}
		if err != nil {
			t.abandon()
			return Result{}, err
		}
	}
	sent, err := t.run.Deliver(rind.Event{Type: events + ":output", Data: workerText{cmp.Or(report, "(no report)")}})
	if err != nil {
		return Result{}, err
	}
	output, err := rind.Decode[workerText](sent)
	summary, _, _ := strings.Cut(strings.TrimSpace(output.Content), "\n")
	return Result{Content: output.Content, Summary: summary}, err
}

func countReplies(h *history) (replies int) {
	for _, message := range h.messages {
		if message.Role == llm.RoleAssistant {
			replies++
		}
	}
	return replies
}
