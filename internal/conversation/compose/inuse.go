package compose

import (
	"sync/atomic"

	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/studio/space"
)

// A SpaceChoice knows which space a conversation works in. It is safe for concurrent use.
type SpaceChoice struct {
	Conversation *conversation.Conversation
	Spaces       space.Store
	// Start is an id or [space.None] that goes before what a resumed conversation chose. It may be empty.
	Start string
	// Temporary keeps a choice from lasting beyond the conversation.
	Temporary bool

	// started is set once the conversation's notes have taken over from Start.
	started atomic.Bool
}

// chosen returns the id or [space.None] that was chosen for this conversation, or "".
func (c *SpaceChoice) chosen() string {
	if c.Start != "" && !c.started.Load() {
		return c.Start
	}
	return c.Conversation.Notes().Space
}

// ID returns the id of the space in use, or "".
func (c *SpaceChoice) ID() string { return c.Spaces.InUse(c.chosen()) }

// Use makes a space, or [space.None], the one in use: at once, and in later sessions.
func (c *SpaceChoice) Use(id string) error {
	if err := c.Conversation.ChangeNotes(func(n *session.Notes) { n.Space = id }); err != nil {
		return err
	}
	c.started.Store(true)
	if c.Temporary {
		return nil
	}
	if err := c.Spaces.Use(id); err != nil {
		c.Conversation.Warn("The choice of space won't last beyond this conversation: " + err.Error())
	}
	return nil
}
