package conversation

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

const lockPoll = 20 * time.Millisecond

// catchUp waits until no other process runs the conversation, and then reads
// what others have added to it.
func (c *Conversation) catchUp(ctx context.Context, waiting func()) error {
	sessions := c.set.config.Sessions
	if sessions.Head(c.id) == "" {
		return c.restartIfDeleted()
	}
	if !c.tryLock() {
		waiting()
		if _, err := c.lock.TryLockContext(ctx, lockPoll); err != nil {
			return err
		}
	}
	if own, _ := c.Session().Newest(); c.wentOnFrom(own) || c.Session().Stale() {
		return c.load(sessions.Head(c.id))
	}
	return nil
}

// wentOnFrom reports whether the conversation has a session after this one.
func (c *Conversation) wentOnFrom(sessionID string) bool {
	head := c.set.config.Sessions.Head(c.id)
	return head != "" && head != sessionID
}

// tryLock returns false only if another process has the lock. Where no lock
// can be made, nothing can be written either.
func (c *Conversation) tryLock() bool {
	_ = os.MkdirAll(filepath.Dir(c.lock.Path()), 0o755)
	locked, err := c.lock.TryLock()
	return locked || err != nil
}

func (c *Conversation) unlock() { _ = c.lock.Close() }
