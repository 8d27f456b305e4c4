package conversation

import (
	"errors"
	"fmt"
	"os"
)

// ErrBusy is wrapped by the error for a conversation that a run holds.
var ErrBusy = errors.New("this conversation is busy with another run")

// Delete removes a conversation with its uploads, and ends its background jobs. What it did to the
// project's files stays, and can still be undone. It is refused while any process runs the conversation.
func (s *Set) Delete(id string) error {
	c, err := s.claim(id)
	if err != nil {
		return err
	}
	defer s.release(c)
	if !c.tryLock() {
		return fmt.Errorf("%w, in another rind; stop that first", ErrBusy)
	}
	if err := s.config.Sessions.Delete(id); err != nil {
		return fmt.Errorf("delete the conversation: %w", err)
	}
	c.Close()
	s.mu.Lock()
	delete(s.open, id)
	s.mu.Unlock()
	return os.RemoveAll(c.Dir())
}

// deleted reports whether the session that the conversation is at has gone from the store.
func (c *Conversation) deleted() bool {
	id, dir := c.Session().Newest()
	_, err := os.Stat(dir)
	return id != "" && errors.Is(err, os.ErrNotExist)
}

// restartIfDeleted empties a conversation that another process has deleted, whose history would be stored nowhere.
func (c *Conversation) restartIfDeleted() error {
	if !c.deleted() {
		return nil
	}
	c.Warn("This conversation was deleted, so it starts again here.")
	return c.load("")
}
