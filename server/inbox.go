package server

import (
	"net/http"
	"sync"

	"github.com/rind/rind"
)

// maxWaiting is how many events may wait in one run's inbox.
const maxWaiting = 16

// A mailbox is a run's inbox, which tells each sender whether the run took its
// event. So an event is never left with a run that has ended.
type mailbox struct {
	inbox rind.Inbox

	mu      sync.Mutex
	senders map[string]chan bool
	closed  bool
}

func (m *mailbox) send(e rind.Event) (<-chan bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.closed:
		return nil, notTaken()
	case m.senders[e.ID] != nil:
		return nil, refuse(http.StatusConflict, "an event with this id is waiting already")
	case len(m.senders) >= maxWaiting:
		return nil, refuse(http.StatusTooManyRequests, "%d events are waiting for this run; try again when it has taken them", maxWaiting)
	case m.senders == nil:
		m.senders = map[string]chan bool{}
	}
	m.senders[e.ID] = make(chan bool, 1)
	m.inbox.Send(e)
	return m.senders[e.ID], nil
}

func (m *mailbox) taken(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tell(id, true)
}

func (m *mailbox) tell(id string, taken bool) {
	if sender := m.senders[id]; sender != nil {
		sender <- taken
		delete(m.senders, id)
	}
}

func (m *mailbox) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	for _, e := range m.inbox.Drain() {
		m.tell(e.ID, false)
	}
	// An interceptor refused the rest.
	for id := range m.senders {
		m.tell(id, true)
	}
}

func notTaken() error {
	return refuse(http.StatusConflict, "no run here took the event; send it to /api/chat when the thread is free")
}

// inbox answers once the run has taken the event, or has ended without it.
func (s *Server) inbox(w http.ResponseWriter, req *http.Request) error {
	message, err := s.readMessage(w, req)
	if err != nil {
		return err
	}
	if message.event.Type == rind.TypeApprovalResponse {
		return refuse(http.StatusBadRequest, "an approval starts a run; send it to /api/chat")
	}
	r := s.local(req.PathValue("id"))
	if r == nil {
		return notTaken()
	}
	answer, err := r.mail.send(message.event)
	if err != nil {
		return err
	}
	select {
	case taken := <-answer:
		if !taken {
			return notTaken()
		}
		w.WriteHeader(http.StatusNoContent)
	case <-req.Context().Done():
	}
	return nil
}
