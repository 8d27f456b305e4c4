package acp

import (
	"context"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/internal/front/draft"
)

// A session is one of the editor's conversations. Its id is the agent's thread id.
type session struct {
	id     sdk.SessionId
	agent  Agent
	editor *sdk.AgentSideConnection
	// closing ends when the session is closed.
	closing context.Context
	stop    context.CancelFunc

	// mu is held for a whole turn, and guards view.
	mu   sync.Mutex
	view view
}

func newSession(id sdk.SessionId, agent Agent, editor *sdk.AgentSideConnection) *session {
	s := &session{id: id, agent: agent, editor: editor}
	s.closing, s.stop = context.WithCancel(context.Background())
	s.view = view{root: s.status().Root, traits: agent.ToolTraits, send: s.send, open: map[sdk.ToolCallId]string{}}
	return s
}

func (s *session) close() {
	s.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.agent.Close() // the editor can do nothing about it
}

func (s *session) status() control.Status { return s.agent.Status(string(s.id)) }

// send outlasts a cancelled prompt, which still reports what it did. An editor
// that has gone ends the connection, so the error needs no handling here.
func (s *session) send(update sdk.SessionUpdate) {
	_ = s.editor.SessionUpdate(context.Background(), sdk.SessionNotification{SessionId: s.id, Update: update})
}

func (s *session) modes() *sdk.SessionModeState {
	state := &sdk.SessionModeState{CurrentModeId: sdk.SessionModeId(s.status().Mode)}
	for _, mode := range control.Modes() {
		name := strings.ToUpper(mode.Value[:1]) + mode.Value[1:]
		listed := sdk.SessionMode{Id: sdk.SessionModeId(mode.Value), Name: name, Description: &mode.Detail}
		state.AvailableModes = append(state.AvailableModes, listed)
	}
	return state
}

func (s *session) listCommands() {
	var commands []sdk.AvailableCommand
	for _, command := range s.status().AllCommands() {
		if command.Name == control.Exit || command.Name == "copy" || command.Name == "resume" { // the editor has its own
			continue
		}
		listed := sdk.AvailableCommand{Name: command.Name, Description: command.Help}
		if command.Args != "" {
			listed.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: command.Args}}
		}
		commands = append(commands, listed)
	}
	s.send(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: commands}})
}

func (s *session) replay() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	events, err := s.agent.Replay(string(s.id))
	if err != nil {
		return failure(codeInternal, "%v", err)
	}
	if len(events) == 0 {
		return failure(codeNotFound, "there is no session %q in this project; start a new one", s.id)
	}
	for _, e := range events {
		if summary := question.Summary(e); summary != "" {
			e.Data = rind.UserText{Content: summary}
		}
		if text, ok := e.Data.(rind.UserText); ok && e.Meta.Agent == "" {
			s.send(sdk.UpdateUserMessageText(text.Content))
			s.view.spoken = false
		} else {
			s.view.show(e)
		}
	}
	return nil
}

// turn is what the editor calls a prompt turn: a run, and one more for each
// question that the user answers.
func (s *session) turn(ctx context.Context, input rind.Event) (sdk.StopReason, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closing, cancel)()
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.report(s.status().Mode)
	s.view.spoken = false
	if command, ok := input.Data.(rind.UserCommand); ok && command.Name == "resume" {
		s.view.say(noResume)
		return sdk.StopReasonEndTurn, nil
	}
	// A built-in command leaves questions as they are, and so must not raise them.
	asks := s.status().BeginsTurn(input)

	for ctx.Err() == nil && s.closing.Err() == nil {
		finished, question, problem := s.run(ctx, input)
		status, early := finished.Status, stopReason(finished.StopReason)
		switch {
		case ctx.Err() != nil || status == rind.Cancelled:
			return sdk.StopReasonCancelled, nil
		case early != "":
			if problem != "" {
				s.view.say(literal(problem))
			}
			return early, nil
		case status == rind.Failed:
			return "", failure(codeInternal, "%s", problem)
		case status != rind.Suspended || question == nil || !asks:
			return sdk.StopReasonEndTurn, nil
		}
		// Left unanswered, the call stays pending until the next message declines it.
		answer, err := s.ask(ctx, *question)
		if err != nil && ctx.Err() == nil {
			return "", failure(codeInternal, "the editor did not answer the request for permission: %v", err)
		}
		if answer.Decision == "" {
			break
		}
		input = answer.Event()
	}
	return sdk.StopReasonCancelled, nil
}

// stopReason returns the protocol's name for a reason, or "" if there is none.
func stopReason(reason rind.StopReason) sdk.StopReason {
	switch reason {
	case rind.StopStepLimit:
		return sdk.StopReasonMaxTurnRequests
	case rind.StopOutputLimit:
		return sdk.StopReasonMaxTokens
	case rind.StopRefused:
		return sdk.StopReasonRefusal
	}
	return ""
}

// run shows one run, and returns how it ended, its first open question and its error.
func (s *session) run(ctx context.Context, input rind.Event) (finished rind.RunFinished, question *rind.Event, problem string) {
	input.Meta.ThreadID = string(s.id)
	for e := range s.agent.Run(ctx, input) {
		switch data := e.Data.(type) {
		case rind.ApprovalRequest:
			if question == nil {
				question = &e
			}
		case rind.Failure:
			problem = data.Message
		case rind.RunFinished:
			finished = data
		}
		s.view.show(e)
	}
	return finished, question, problem
}

// ask returns an empty decision unless the user chose one of those offered.
func (s *session) ask(ctx context.Context, e rind.Event) (rind.ApprovalResponse, error) {
	request := e.Data.(rind.ApprovalRequest)
	options := []sdk.PermissionOption{permission(rind.Yes, "Allow", sdk.PermissionOptionKindAllowOnce)}
	if draft.OffersAlways(request) {
		options = append(options, permission(rind.Always, "Always allow "+request.Always, sdk.PermissionOptionKindAllowAlways))
	}
	options = append(options, permission(rind.No, "Refuse", sdk.PermissionOptionKindRejectOnce))

	call := s.view.question(e.Meta.Agent, request)
	reply, err := s.editor.RequestPermission(ctx, sdk.RequestPermissionRequest{SessionId: s.id, ToolCall: call, Options: options})
	answer := rind.ApprovalResponse{ID: request.ID}
	if err != nil || reply.Outcome.Selected == nil {
		return answer, err
	}
	for _, option := range options {
		if option.OptionId == reply.Outcome.Selected.OptionId {
			answer.Decision = rind.Decision(option.OptionId)
			if answer.Decision != rind.No {
				s.send(sdk.UpdateToolCall(call.ToolCallId, sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
			}
			return answer, nil
		}
	}
	return answer, failure(codeInvalidParams, "%q was not an option", reply.Outcome.Selected.OptionId)
}

func permission(decision rind.Decision, name string, kind sdk.PermissionOptionKind) sdk.PermissionOption {
	return sdk.PermissionOption{OptionId: sdk.PermissionOptionId(decision), Name: name, Kind: kind}
}

// report tells the editor what a turn did to the mode, the context and the bill.
func (s *session) report(modeBefore string) {
	status := s.status()
	if status.Mode != modeBefore {
		s.send(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: sdk.SessionModeId(status.Mode)}})
	}
	if status.ContextWindow > 0 {
		usage := &sdk.SessionUsageUpdate{Used: int64(status.ContextUsed), Size: int64(status.ContextWindow)}
		if status.Usage.Cost != nil {
			usage.Cost = &sdk.Cost{Amount: *status.Usage.Cost, Currency: "USD"}
		}
		s.send(sdk.SessionUpdate{UsageUpdate: usage})
	}
}
