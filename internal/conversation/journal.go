package conversation

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/llm"
)

// load makes the conversation continue from a session, or from nothing if its id is empty.
func (c *Conversation) load(from string) error {
	config := c.set.config
	var chain session.Chain
	if from != "" {
		var err error
		if chain, err = config.Sessions.Load(from); err != nil {
			return err
		}
	}
	next := stored{session: config.Sessions.Begin(c.id, chain), turnIDs: chain.TurnIDs}
	if slices.ContainsFunc(chain.TurnIDs, session.Unnamed) {
		next.readOldNotes(c.Dir())
	}
	for i, e := range chain.Entries {
		next.apply(e)
		if config.DropGrants {
			chain.Entries[i].Grants = nil
		}
	}
	dropReasoningAfterPassword(chain.Entries)
	next.history = agent.Restore(journal{c}, session.AgentEntries(chain.Entries))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stored = next
	c.warnings = append(c.warnings, chain.Warnings...)
	return nil
}

// readOldNotes reads the file that held the notes before sessions did.
func (s *stored) readOldNotes(dir string) {
	type oldNotes struct {
		session.Notes
		Heard time.Time `json:"heard"`
	}
	old, _ := disk.ReadJSON[oldNotes](filepath.Join(dir, "notes.json")) // without it, the next message names its space again
	s.notes, s.heard = old.Notes, old.Heard
}

func (s *stored) apply(e session.Entry) {
	if e.Turn != "" && e.Turn != s.newestTurn().ID && e.Message != nil {
		s.turns = append(s.turns, Turn{
			ID: e.Turn, Number: len(s.turns) + 1, Message: e.Message.Content, Pictures: attachedPictures(e.Message), answer: answerSummary(e),
		})
	}
	if !e.At.IsZero() {
		s.heard = e.At
	}
	if e.Notes != nil {
		s.notes = *e.Notes
	}
	if e.Reset != nil && e.Reset.Clear {
		s.todo = nil
	}
	if e.Event == nil || e.Task != "" {
		return
	}
	if todo, ok := e.Event.Data.(rind.Todo); ok {
		s.todo = todo.Items
	}
	if e.Event.Type == control.TypeTurnChanges && len(s.turns) > 0 {
		s.turns[len(s.turns)-1].reported = true
	}
}

// A journal is how the agent writes to its conversation.
type journal struct{ c *Conversation }

func (j journal) Append(e agent.Entry) error {
	if len(e.Grants) > 0 && j.c.saveGrants.Swap(false) {
		if err := j.c.set.config.Policy.Save(e.Grants); err != nil {
			j.c.Warn("That holds for this conversation only, since it couldn't be saved: " + err.Error())
		}
	}
	// The agent's own notes are in the user's role too, but have no content.
	if e.Task == "" && e.Message != nil && e.Message.Role == llm.RoleUser && e.Message.Content != "" {
		if draft := j.c.takeDraft(); draft != nil {
			return j.c.storeMessage(e, draft)
		}
	}
	return j.c.store(session.Entry{Entry: e})
}

func (j journal) Claim(id string) (bool, error) { return j.c.Session().Claim(id) }

// store is the one way that a conversation's stored state changes.
func (c *Conversation) store(e session.Entry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unsaved == nil {
		started := c.session.Started()
		err := c.write(e)
		if !started && readOnly(err) {
			c.warnings = append(c.warnings, "This conversation is not saved, because the project's folder can't be written.")
			c.unsaved = []session.Entry{}
		} else if err != nil {
			return err
		}
	}
	if c.unsaved != nil {
		c.unsaved = append(c.unsaved, e)
	}
	c.apply(e)
	return nil
}

func (c *Conversation) write(e session.Entry) error {
	if c.session.Started() {
		return c.session.Append(e)
	}
	if prepare := c.set.config.Prepare; prepare != nil {
		if err := prepare(); err != nil {
			return err
		}
	}
	if e.Message != nil {
		c.tryLock() // other processes can find the conversation from now on
	}
	return c.session.Append(e)
}

func readOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// Entries returns all that the conversation has stored and not rewound.
func (c *Conversation) Entries() ([]session.Entry, error) {
	return c.set.entries(c.id)
}

func (s *Set) entries(id string) ([]session.Entry, error) {
	var chain session.Chain
	if head := s.Head(id); head != "" {
		var err error
		if chain, err = s.config.Sessions.LoadText(head); err != nil {
			return nil, err
		}
	}
	if c := s.find(id); c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		return slices.Concat(chain.Entries, c.unsaved), nil
	}
	return chain.Entries, nil
}

// Replay returns a conversation as the events that would draw it.
func (s *Set) Replay(id string) ([]rind.Event, error) {
	entries, err := s.entries(id)
	for i, e := range entries {
		if len(e.Attachments) > 0 && e.Message != nil {
			entries[i].Message = withNamedAttachments(*e.Message, e.Attachments)
		} else if e.Turn != "" && e.Message != nil {
			entries[i].Message = withNamedAttachments(*e.Message, attachedPictures(e.Message))
		}
		if e.Answer != nil {
			entries[i].Event = &rind.Event{Type: rind.TypeUIAction, Data: e.Answer} // drawn in place of the message
		}
	}
	if c := s.find(id); c != nil && c.opening != "" && !c.Session().Started() {
		entries = append(entries, session.Entry{Entry: agent.Entry{Event: new(rind.Notice{Message: c.opening, Warning: true}.Event())}})
	}
	events := agent.Replay(session.AgentEntries(entries))
	for i := range events {
		events[i].Meta.ThreadID = id
		if events[i].Type == rind.TypeUIAction {
			events[i].Meta.Role = "user"
		}
	}
	return events, err
}

// withNamedAttachments has a replay name every attachment, as it names a message's images.
func withNamedAttachments(m llm.Message, names []string) *llm.Message {
	m.Images = nil
	for _, name := range names {
		m.Images = append(m.Images, llm.Image{Source: name})
	}
	return &m
}

// Notes returns a copy of the conversation's notes.
func (c *Conversation) Notes() session.Notes {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.notes.Clone()
}

// ChangeNotes stores a change to the notes that goes with no message.
func (c *Conversation) ChangeNotes(change func(*session.Notes)) error {
	notes := c.Notes()
	change(&notes)
	if notes.Equal(c.Notes()) {
		return nil
	}
	return c.store(session.Entry{Marks: session.Marks{Notes: &notes}})
}

// Clear forgets the history, but not the space that the user works in.
func (c *Conversation) Clear() error {
	if err := c.History().Clear(); err != nil {
		return err
	}
	c.ForgetUserCommands()
	if err := c.forgetReading(); err != nil {
		return err
	}
	return c.ChangeNotes(func(n *session.Notes) { *n = session.Notes{Space: n.Space} })
}

// forgetReading drops the tools' records of what the model has been shown,
// which are the folders in [Conversation.Dir]. Uploads stay.
func (c *Conversation) forgetReading() error {
	entries, _ := os.ReadDir(c.Dir()) // it may never have been made
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if err := os.RemoveAll(filepath.Join(c.Dir(), entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
