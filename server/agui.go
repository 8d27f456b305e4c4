package server

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"

	"github.com/rind/rind"
)

// aguiRequest is the part of AG-UI's RunAgentInput that matters to an agent
// with its own memory, state and tools.
type aguiRequest struct {
	ThreadID string            `json:"threadId"`
	RunID    string            `json:"runId"`
	Messages []json.RawMessage `json:"messages"`
	Resume   []struct {
		InterruptID string `json:"interruptId"`
		Status      string `json:"status"`
		Payload     struct {
			Decision rind.Decision `json:"decision"`
			Note     string        `json:"note"`
		} `json:"payload"`
	} `json:"resume"`
	ForwardedProps json.RawMessage `json:"forwardedProps"`
}

func (s *Server) agui(w http.ResponseWriter, req *http.Request) error {
	body, err := s.readBody(w, req)
	if err != nil {
		return err
	}
	var request aguiRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return badJSON(err)
	}
	if err := checkThreadID(request.ThreadID); err != nil {
		return err
	}
	inputs, err := s.aguiInputs(request)
	if err != nil {
		return err
	}
	r, err := s.start(req.Context(), request.ThreadID, inputs...)
	if err != nil {
		return err
	}
	t := &translator{thread: request.ThreadID, run: cmp.Or(request.RunID, rand.Text()), history: request.Messages}
	st := &stream{server: s, w: w, req: req, thread: request.ThreadID, frame: t.frame, cursor: r.first}
	st.serve(func() error {
		out := st.buffer()
		*out = t.start(*out)
		if err := st.followRun(r); err != nil {
			return err
		}
		out = st.buffer()
		*out = t.finish(*out, r.thread)
		return nil
	})
	return nil
}

// aguiInputs finds what is new in a request: answers to interrupts, an event
// in forwardedProps, or else the last message.
func (s *Server) aguiInputs(request aguiRequest) ([]rind.Event, error) {
	var inputs []rind.Event
	for _, entry := range request.Resume {
		response := rind.ApprovalResponse{ID: entry.InterruptID, Decision: entry.Payload.Decision, Note: entry.Payload.Note}
		if entry.Status == "cancelled" {
			response.Decision = rind.No
		}
		if err := s.admit(response.Event()); err != nil {
			return nil, err
		}
		inputs = append(inputs, response.Event())
	}
	if inputs != nil {
		return inputs, nil
	}
	var forwarded struct{ Event json.RawMessage }
	if json.Unmarshal(request.ForwardedProps, &forwarded) == nil && forwarded.Event != nil {
		input, err := s.readEvent(forwarded.Event)
		return []rind.Event{input}, err
	}
	input, err := lastUserMessage(request.Messages)
	if err == nil {
		err = s.admit(input)
	}
	return []rind.Event{input}, err
}

func lastUserMessage(messages []json.RawMessage) (rind.Event, error) {
	var last struct {
		ID, Role string
		Content  json.RawMessage
	}
	if len(messages) == 0 || json.Unmarshal(messages[len(messages)-1], &last) != nil || last.Role != "user" {
		return rind.Event{}, malformed("there is nothing to run; end messages with one from the user, or send resume")
	}
	var text rind.UserText
	var parts []struct {
		Type, Text string
		Source     struct {
			Type  string
			Value []byte
		}
	}
	unreadable := malformed("a message's content is a string, or a list of text parts and media parts with base64 data")
	if json.Unmarshal(last.Content, &text.Content) != nil && json.Unmarshal(last.Content, &parts) != nil {
		return rind.Event{}, unreadable
	}
	for _, part := range parts {
		switch {
		case part.Type == "text" && text.Content != "":
			text.Content += "\n" + part.Text
		case part.Type == "text":
			text.Content = part.Text
		case part.Source.Type == "data":
			text.Attachments = append(text.Attachments, rind.Attachment{Name: part.Type, Data: part.Source.Value})
		default:
			return rind.Event{}, unreadable
		}
	}
	return rind.Event{ID: last.ID, Type: rind.TypeUserText, Data: text}, nil
}
