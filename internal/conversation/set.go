// Package conversation owns a project's conversations: their stored history,
// their turns and what each turn changed, their notes, warnings and jobs.
package conversation

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/policy"
)

// maxOpen is how many conversations stay in memory. Others are read again when
// next used. One with a background job is never put away.
const maxOpen = 64

// Config is what a project's conversations share. Sessions, Checkpoints and Policy are required.
type Config struct {
	// JobEnded, if set, is called when a background job ends.
	JobEnded    func()
	Sessions    session.Store
	Checkpoints *checkpoint.Store
	Policy      *policy.Policy
	// Prepare is called before a conversation first writes anything.
	Prepare func() error
	// DropGrants ignores stored consent, for a project whose sessions may have come with a clone.
	DropGrants bool
	// Skill is picked for the first message that each conversation gets.
	Skill string
	// Equip returns what answers a conversation's input. It is called once for each that is opened.
	Equip func(*Conversation) rind.Handler
	// Intercept sees every event of every run, before the hooks do.
	Intercept rind.Interceptor
	// Hooks returns the user's commands for an event, or nil if it has none.
	Hooks func(rind.Event) rind.Interceptor
	// ProjectWarnings returns all that is wrong with the project's set-up.
	// Each conversation is told of each once.
	ProjectWarnings func() []string
}

// A Set is a project's conversations. It is safe for concurrent use, and
// several processes may each have one on the same project.
type Set struct {
	config Config

	mu   sync.Mutex
	open map[string]*Conversation
}

// NewSet does no I/O. The caller must Close it.
func NewSet(config Config) *Set { return &Set{config: config, open: map[string]*Conversation{}} }

// Sessions returns the store that the conversations are in.
func (s *Set) Sessions() session.Store { return s.config.Sessions }

// Close ends every conversation's background jobs. Runs must have ended.
func (s *Set) Close() {
	s.mu.Lock()
	open := s.open
	s.open = map[string]*Conversation{}
	s.mu.Unlock()
	for _, c := range open {
		c.Close()
	}
}

// Resume opens the conversation that an id names, as [session.Store.Locate]
// reads it, and returns the conversation's id. If it names a session that its
// conversation has gone on from, a new conversation starts at that session.
//
// With soon, the caller is about to run it. No other process can then slip a
// turn in between the named session and that run.
func (s *Set) Resume(id string, soon bool) (string, error) {
	point, err := s.config.Sessions.Locate(id)
	if err != nil {
		return "", err
	}
	c := s.newConversation(point.Thread)
	if point.Fixed && point.Newest && soon {
		point.Newest = c.tryLock() && !c.wentOnFrom(point.Session)
	}
	if !point.Newest {
		c.Close()
		c = s.newConversation(rand.Text())
		const forked = "The conversation %s has gone on since session %s, and is left as it is. This is a new conversation, %s."
		notice := fmt.Sprintf(forked, point.Thread, point.Session, c.id)
		if soon {
			c.Warn(notice)
		} else {
			c.opening = notice
		}
	}
	if err := c.load(point.Session); err != nil {
		c.Close()
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[c.id] != nil {
		c.Close() // the open one has the jobs, and catches up at its next run
		return c.id, nil
	}
	c.resumed = true
	s.open[c.id] = c
	return c.id, nil
}

// Detached returns a conversation that the set doesn't list, for calls that no
// model makes. They are all one turn. The caller must Close it.
func (s *Set) Detached() *Conversation {
	c := s.newConversation(rand.Text())
	_ = c.load("") // with no session there is nothing to read
	c.turns = []Turn{{ID: rand.Text()}}
	c.recover()
	return c
}

// With lends a conversation to work that no run does, such as a rewind from
// the command line. It waits while another process runs the conversation.
func (s *Set) With(ctx context.Context, id string, waiting func(), work func(*Conversation) error) error {
	c, err := s.acquire(ctx, id, waiting)
	if err != nil {
		return err
	}
	defer s.release(c)
	return work(c)
}

// Read returns a conversation as it is stored now, only to be looked at.
func (s *Set) Read(id string) (*Conversation, error) {
	c := s.newConversation(id)
	return c, c.load(s.Head(id))
}

// Head returns the session that a conversation is at, or "".
func (s *Set) Head(id string) string {
	if head := s.config.Sessions.Head(id); head != "" {
		return head
	}
	// A conversation that branches off has no head until its first message.
	if c := s.find(id); c != nil && !c.deleted() {
		head, _ := c.Session().Newest()
		return head
	}
	return ""
}

func (s *Set) find(id string) *Conversation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open[id]
}

// acquire takes a conversation for one run, as other processes have left it.
func (s *Set) acquire(ctx context.Context, id string, waiting func()) (*Conversation, error) {
	c, err := s.claim(id)
	if err != nil {
		return nil, err
	}
	if err := c.catchUp(ctx, waiting); err != nil {
		s.release(c)
		return nil, err
	}
	return c, nil
}

// claim marks a conversation as busy in this process, and opens it if need be.
func (s *Set) claim(id string) (*Conversation, error) {
	if err := session.CheckThread(id); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.open[id]
	if c == nil {
		s.makeRoom()
		c = s.newConversation(id)
		_ = c.load("") // catching up reads what is stored
		s.open[id] = c
	}
	if c.busy {
		return nil, fmt.Errorf("%w; wait for it, or cancel it", ErrBusy)
	}
	c.busy = true
	return c, nil
}

func (s *Set) release(c *Conversation) {
	c.unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	c.busy = false
	c.used = time.Now()
}

// makeRoom puts away the conversation that has been idle longest. It needs s.mu.
func (s *Set) makeRoom() {
	if len(s.open) < maxOpen {
		return
	}
	var oldest *Conversation
	for _, c := range s.open {
		needed := c.busy || c.resumed || c.shell.Running() > 0 || c.UserCommands() != ""
		if !needed && (oldest == nil || c.used.Before(oldest.used)) {
			oldest = c
		}
	}
	if oldest != nil {
		oldest.Close()
		delete(s.open, oldest.id)
	}
}
