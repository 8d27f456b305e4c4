package conversation

import (
	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/conversation/session"
)

// A Summary is a conversation's row in a list. Its Meta is the newest
// session's, but for Intent, which is the conversation's first message.
type Summary struct {
	session.Latest
	Turns int `json:"turns"`
}

// List returns the conversations that were used last, at most limit of them.
func List(sessions session.Store, limit int) ([]Summary, error) {
	latest, err := sessions.Conversations(limit)
	list := make([]Summary, len(latest))
	for i, newest := range latest {
		chain, _ := sessions.LoadText(newest.ID) // resuming it names what is wrong
		var read stored
		for _, e := range chain.Entries {
			read.apply(e)
		}
		list[i] = Summary{Latest: newest, Turns: len(read.turns)}
		if len(read.turns) > 0 {
			list[i].Intent = read.turns[0].Title()
		}
	}
	return list, err
}

// Status is what a sidebar shows of a conversation.
type Status struct {
	// ResumeID is the id to resume it by: its own, unless it branches off another and has no message yet.
	ResumeID string
	// Session and SessionDir are empty until the conversation has a message.
	Session, SessionDir string
	Space, Skill        string
	Todo                []rind.TodoItem
	Bill                agent.Bill
	Tokens              int
}

// Status describes a conversation. It opens none, and closes none.
func (s *Set) Status(id string) Status {
	c := s.find(id)
	if c == nil {
		var err error
		if c, err = s.Read(id); err != nil {
			return Status{} // its next run reports what is wrong
		}
	}
	history := c.History()
	status := Status{Space: c.Notes().Space, Skill: c.Skill(), Todo: c.Todo(), Tokens: history.Tokens()}
	status.Session, status.SessionDir = c.Session().Newest()
	status.ResumeID = id
	if c.opening != "" && s.config.Sessions.Head(id) == "" {
		status.ResumeID = status.Session
	}
	for _, bill := range history.Bills() {
		status.Bill.Add(bill)
	}
	return status
}
