package conversation

import (
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/tools/workspace/shell"
)

// A Conversation is one thread of turns. Its methods are safe for concurrent
// use, but only the run that holds it may change it.
type Conversation struct {
	set   *Set
	id    string
	shell *shell.Shell
	// lock keeps other processes out during a run.
	lock    *flock.Flock
	handler func() rind.Handler
	// opening is a notice that ends a replay, until the conversation has gone on.
	opening string

	// saveGrants says that the last approval's grants are for the whole project.
	saveGrants atomic.Bool

	// The set's lock guards these. A conversation that the user named stays open.
	busy, resumed bool
	used          time.Time

	mu sync.Mutex
	stored
	// skill is picked for the next message.
	skill string
	// draft is the message that was composed last, until it is stored.
	draft *Draft
	// answer is what that message answers a card with, if it does.
	answer *question.Reading
	// masked has the stored words of each message that holds a password.
	masked map[string]string
	// inTurn says that the present run has worked on the newest turn.
	inTurn   bool
	warnings []string
	// ran has the commands that the user ran since their last message, worded for the model.
	ran []string
	// told has the project's warnings that this conversation has had.
	told map[string]bool
}

// stored is what follows from a conversation's entries, and from nothing else.
type stored struct {
	session *session.Session
	history *agent.Conversation
	turns   []Turn
	// turnIDs has rewound turns too, since their changes may still be in the files.
	turnIDs []string
	notes   session.Notes
	todo    []rind.TodoItem
	// heard is when the model was last told what state the files are in.
	heard time.Time
	// unsaved has every new entry once the project has turned out to be read-only.
	unsaved []session.Entry
}

func (s *Set) newConversation(id string) *Conversation {
	c := &Conversation{
		set: s, id: id, shell: shell.New(s.config.Policy), lock: flock.New(s.config.Sessions.LockPath(id)),
		used: time.Now(), skill: s.config.Skill, told: map[string]bool{}, masked: map[string]string{},
	}
	c.handler = sync.OnceValue(func() rind.Handler {
		c.recover()
		c.shell.SaveOutputIn(c.Dir())
		c.shell.JobEnded = s.config.JobEnded
		return s.config.Equip(c)
	})
	return c
}

// Close ends the conversation's background jobs.
func (c *Conversation) Close() {
	c.unlock()
	c.shell.Close()
}

// ID returns the conversation's id, which events carry as their thread's.
func (c *Conversation) ID() string { return c.id }

// Opening says that the conversation branches off another, or is empty.
func (c *Conversation) Opening() string { return c.opening }

// Dir is for the conversation's working data, which all its sessions share. It may not exist yet.
func (c *Conversation) Dir() string {
	return filepath.Join(c.set.config.Sessions.WorkDir(), c.id)
}

// Shell runs the conversation's commands, and has its background jobs.
func (c *Conversation) Shell() *shell.Shell { return c.shell }

// Session returns the session that new entries go to.
func (c *Conversation) Session() *session.Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session
}

// History returns the agent's view of the conversation.
func (c *Conversation) History() *agent.Conversation {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.history
}

// Todo returns the agent's task list.
func (c *Conversation) Todo() []rind.TodoItem {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.todo
}

// Skill returns the skill that is picked for the next message, or "".
func (c *Conversation) Skill() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.skill
}

// PickSkill picks a skill for the next message, or with "" none.
func (c *Conversation) PickSkill(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.skill = name
}

// Warn queues warnings for the conversation's present run, or its next.
func (c *Conversation) Warn(messages ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warnings = append(c.warnings, messages...)
}

// TakeWarnings returns the warnings that the conversation has not had yet.
func (c *Conversation) TakeWarnings() []string {
	var ofProject []string
	if list := c.set.config.ProjectWarnings; list != nil {
		ofProject = list()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var fresh []string
	for _, message := range ofProject {
		if !c.told[message] {
			c.told[message] = true
			fresh = append(fresh, message)
		}
	}
	fresh = slices.Concat(fresh, c.warnings)
	c.warnings = nil
	return fresh
}

// TellWarnings emits what [Conversation.TakeWarnings] returns.
func (c *Conversation) TellWarnings(run *rind.Run) {
	for _, message := range c.TakeWarnings() {
		_ = run.Emit(rind.Notice{Message: message, Warning: true}.Event()) // the run finds out by itself if it was cancelled
	}
}
