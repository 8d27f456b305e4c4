// Package compose turns what a user typed into the message that a model gets,
// with its attachments, the file map, the studio's records, a picked skill and the situation.
package compose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/skill"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/tools/workspace/git"
	"github.com/rind/rind/internal/tools/workspace/index"
	"github.com/rind/rind/internal/tools/workspace/instructions"
	"github.com/rind/rind/llm"
)

const (
	// MaxMessage is the longest message, in bytes.
	MaxMessage     = 4 << 20
	maxAttachments = 16
)

// ErrLongMessage is the error for a message past [MaxMessage].
var ErrLongMessage = fmt.Errorf("the message is longer than %d MB; put it in a file and name that", MaxMessage>>20)

// A Composer makes one conversation's messages.
type Composer struct {
	Conversation *conversation.Conversation
	Policy       *policy.Policy
	Index        *index.Index
	Repository   *git.Probe
	// MapFiles is how many files the map may hold.
	MapFiles int
	Studio   continuity.Studio
	Space    *SpaceChoice
	Skills   *skill.Set
	// MaxText, if set, replaces the limit on a text that is attached by content.
	MaxText int
}

// Compose changes nothing. It leaves the conversation a draft, whose changes
// take effect when the message is stored.
func (c Composer) Compose(ctx context.Context, in rind.UserText) (llm.Message, error) {
	switch {
	case len(in.Content) > MaxMessage:
		return llm.Message{}, ErrLongMessage
	case len(in.Attachments) > maxAttachments:
		return llm.Message{}, fmt.Errorf("a message takes at most %d attachments; name their folder instead", maxAttachments)
	}
	draft := conversation.Draft{Message: llm.Message{Content: in.Content}, Notes: c.Conversation.Notes()}
	repository := c.Repository.Ask() // git works while the rest is made
	var parts []string
	whenStored := []func(){func() { c.Space.started.Store(true) }}
	for _, file := range in.Attachments {
		attached, err := c.attach(ctx, file)
		if err != nil {
			return llm.Message{}, err
		}
		parts = append(parts, attached.text)
		whenStored = append(whenStored, attached.keep)
		draft.Message.Images = append(draft.Message.Images, attached.images...)
		draft.Attachments = append(draft.Attachments, attached.name)
	}
	parts = append(parts, c.fileMap(ctx, in.Content, &draft.Notes), c.restoredFiles(), c.studioRecords(in.Content, &draft))
	parts = append(parts, c.Conversation.UserCommands())
	whenStored = append(whenStored, c.Conversation.ForgetUserCommands)

	// A message that is queued into a turn leaves that turn's skill in force.
	picked := c.Conversation.Skill()
	if picked != "" || !c.Conversation.InTurn() {
		text, begin, err := c.Skills.Prepare(ctx, picked, in.Content)
		if err != nil {
			return llm.Message{}, err
		}
		parts = append(parts, text)
		whenStored = append(whenStored, begin)
		draft.UsesSkill = true
	}
	parts = append(parts, c.situation(repository(), &draft.Notes))
	draft.Message.Context = c.Policy.Redact(paragraphs(parts...))
	draft.Stored = func() {
		for _, change := range whenStored {
			change()
		}
	}
	c.Conversation.Propose(draft)
	return draft.Message, nil
}

// fileMap returns the map for a first message. In a large tree that is new to
// rind that one is cut short, so the first whole map follows with a later message.
func (c Composer) fileMap(ctx context.Context, message string, notes *session.Notes) string {
	first := c.Conversation.History().Tokens() == 0
	query := message + "\n" + notes.MapQuery
	if first {
		query = message
		notes.MapQuery = plaintext.Head(message, 1000) + "\n"
	}
	if notes.MapQuery == "" || c.MapFiles <= 0 {
		notes.MapQuery = ""
		return ""
	}
	text, cutShort := c.Index.Map(ctx, query, c.MapFiles)
	if !cutShort {
		notes.MapQuery = ""
	}
	if cutShort && !first {
		return ""
	}
	return text
}

// restoredFiles tells the model of every undo and redo since the last message, whichever process made it.
func (c Composer) restoredFiles() string {
	if c.Conversation.History().Tokens() == 0 {
		return ""
	}
	paths := c.Conversation.Restored()
	if len(paths) == 0 {
		return ""
	}
	return "The user undid or redid earlier changes to these files; read them again, and don't redo the changes unless asked: " +
		plaintext.Head(strings.Join(paths, ", "), 2000)
}

// studioRecords returns the cast and the space that a message is about, after
// a digest if it is the first, and notes them in the draft.
func (c Composer) studioRecords(message string, draft *conversation.Draft) string {
	notes := &draft.Notes
	first := c.Conversation.History().Tokens() == 0
	chosen := c.Space.chosen()
	inUse := c.Space.ID()
	offered := inUse
	// A project may hold code too, so a space that no one chose here waits for a message about it.
	if chosen == "" && inUse != "" && !c.Studio.WantsSeries(message, first) {
		offered = ""
	}
	found := c.Studio.Attach(message, offered, notes.Attached)
	shown, err := c.Studio.Picture(found.LastEpisode)
	if err != nil {
		found.Problems = append(found.Problems, err)
	}
	if len(shown) > 0 {
		draft.Message.Images = append(draft.Message.Images, shown...)
		found.Text += "\n" + conversation.OwnPicture
	}
	for _, problem := range found.Problems {
		draft.Warnings = append(draft.Warnings, problem.Error())
	}
	notes.Space = found.Space
	if found.Space == "" && chosen == space.None {
		notes.Space = space.None
	}
	notes.Attached = found.Attached
	for _, slug := range slices.Concat(found.Characters, found.References) {
		if !slices.Contains(notes.Cast, slug) {
			notes.Cast = append(notes.Cast, slug)
		}
	}
	if !first {
		return found.Text
	}
	return paragraphs(c.digest(notes.Space), found.Text)
}

// digest returns the studio's overview, unless the user has opted out of spaces.
func (c Composer) digest(chosen string) string {
	if cmp.Or(chosen, c.Space.Spaces.Usual()) == space.None {
		return ""
	}
	return c.Studio.Overview(c.Space.Spaces.InUse(chosen))
}

// Remember returns what must outlive a compaction: the space, the cast, the task list and the situation.
func (c Composer) Remember(context.Context) string {
	notes := c.Conversation.Notes()
	attached := notes.Space
	if attached == space.None {
		attached = ""
	}
	found := c.Studio.Attach(strings.Join(notes.Cast, ", "), attached, nil)
	if err := c.Conversation.ChangeNotes(func(n *session.Notes) { n.Attached = found.Attached }); err != nil {
		c.Conversation.Warn(err.Error())
	}
	// The history is losing subfolders' instructions, so they may join again.
	if err := instructions.NewNested(c.Policy, c.Conversation.Dir()).Forget(); err != nil {
		c.Conversation.Warn(err.Error())
	}
	list := ""
	for _, item := range c.Conversation.Todo() {
		list += "\n- " + item.Status + ": " + item.Content
	}
	if list != "" {
		list = "The todo list:" + list
	}
	return c.Policy.Redact(paragraphs(c.digest(notes.Space), found.Text, list, notes.Situation))
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
