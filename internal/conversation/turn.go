package conversation

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/llm"
)

// A Turn begins with a message of the user's. It owns the messages up to the
// next turn, and every change that its tools and hooks made to the files.
type Turn struct {
	ID string
	// Number counts from 1, and leaves out turns that were rewound.
	Number  int
	Message string
	// Pictures are the paths of those that the user attached.
	Pictures []string

	// answer is how people are shown a message that answers a card.
	answer string
	// reported is set once the turn's changes have been summed up for the user.
	reported bool
}

// OwnPicture is in the context of a message to which rind added a picture.
// Stored messages are known by it, so its words must not change.
const OwnPicture = "The last image with this message is last_episode's picture. It is from rind, not from the user."

func attachedPictures(m *llm.Message) (paths []string) {
	for _, image := range m.Images {
		paths = append(paths, image.Source)
	}
	if len(paths) > 0 && strings.Contains(m.Context, OwnPicture) {
		return paths[:len(paths)-1]
	}
	return paths
}

// A Draft is a composed message, with all that will change once it is stored.
type Draft struct {
	Message     llm.Message
	Attachments []string
	Notes       session.Notes
	// Warnings are for the user.
	Warnings []string
	// UsesSkill says that the message took the picked skill.
	UsesSkill bool
	// Stored, if set, is called when the message has been stored.
	Stored func()
}

// Propose holds a draft until the agent stores its message. If the agent never
// does, nothing has changed.
func (c *Conversation) Propose(draft Draft) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.draft = &draft
}

func (c *Conversation) takeDraft() *Draft {
	c.mu.Lock()
	defer c.mu.Unlock()
	draft := c.draft
	c.draft = nil
	return draft
}

func (c *Conversation) storeMessage(e agent.Entry, draft *Draft) error {
	marks := session.Marks{Turn: c.TurnID(), At: time.Now().UTC(), Attachments: draft.Attachments}
	begins := !c.InTurn()
	if begins {
		marks.Turn = rand.Text()
	}
	if !draft.Notes.Equal(c.Notes()) {
		marks.Notes = &draft.Notes
	}
	entry := session.Entry{Entry: e, Marks: marks}
	c.markAnswer(&entry)
	if err := c.store(entry); err != nil {
		return err
	}
	c.mu.Lock()
	if begins {
		c.turnIDs = append(c.turnIDs, marks.Turn)
	}
	if draft.UsesSkill {
		c.skill = ""
	}
	c.inTurn = true
	c.warnings = append(c.warnings, draft.Warnings...)
	c.mu.Unlock()
	if draft.Stored != nil {
		draft.Stored()
	}
	return nil
}

// InTurn reports whether the present run is at work on a turn, which a new message would then join.
func (c *Conversation) InTurn() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inTurn
}

func (c *Conversation) setInTurn(in bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inTurn = in && len(c.turns) > 0
	c.draft, c.answer = nil, nil
}

// TurnID returns the newest turn's id, or "".
func (c *Conversation) TurnID() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.newestTurn().ID
}

func (s *stored) newestTurn() Turn {
	if len(s.turns) == 0 {
		return Turn{}
	}
	return s.turns[len(s.turns)-1]
}

// Turns returns the conversation's turns, oldest first.
func (c *Conversation) Turns() []Turn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.turns)
}

// Turn finds a turn by its number.
func (c *Conversation) Turn(number int) (Turn, error) {
	turns := c.Turns()
	if len(turns) == 0 {
		return Turn{}, fmt.Errorf("there is no turn %d: the conversation has no message yet", number)
	}
	if number < 1 || number > len(turns) {
		count := plaintext.Count(len(turns), "turn")
		return Turn{}, fmt.Errorf("there is no turn %d: the conversation has %s, counted from 1", number, count)
	}
	return turns[number-1], nil
}

// Title is the turn's message on one line.
func (t Turn) Title() string {
	return plaintext.Line(cmp.Or(t.answer, t.Message), 200)
}
