package conversation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
)

// A Part says what a rewind takes back.
type Part string

// The parts.
const (
	Both             Part = "both"
	FilesOnly        Part = "files"
	ConversationOnly Part = "conversation"
)

// A Rewind is the report of one.
type Rewind struct {
	checkpoint.Report
	Turn int  `json:"turn"`
	Part Part `json:"part"`
	// Message is the one that began the turn.
	Message string `json:"message"`
	// Kept is the session that holds the conversation as it was, if that went back.
	Kept string `json:"kept,omitempty"`
	// Note says what the rewind could not reach.
	Note string `json:"note,omitempty"`
}

// String is the report for people.
func (r Rewind) String() string {
	var lines []string
	switch {
	case r.Part == ConversationOnly:
		lines = append(lines, "The files are left as they are.")
	case len(r.Files) == 0:
		lines = append(lines, fmt.Sprintf("No file had changed since just before turn %d.", r.Turn))
	default:
		lines = append(lines, r.Report.String())
	}
	if r.Note != "" {
		lines = append(lines, r.Note)
	}
	if r.Kept != "" {
		const back = "The conversation is back before turn %d, and redo leaves it there. To go on with it as it was: rind resume %s"
		lines = append(lines, fmt.Sprintf(back, r.Turn, r.Kept))
	}
	return strings.Join(lines, "\n")
}

const unnamedTurns = "Some of these turns are from an earlier rind, which didn't record whose changes were whose; " +
	"undo takes those back one at a time."

// since returns the ids of a turn and of all that began after it.
func (c *Conversation) since(turn Turn) []string {
	ids := c.scope().Turns
	return ids[max(slices.Index(ids, turn.ID), 0):]
}

// PreviewRewind returns what going back to just before a turn would change in
// the files. The files that it would have to leave alone are in LeftOut.
func (c *Conversation) PreviewRewind(turn Turn) (checkpoint.Changes, error) {
	changes, report, err := c.set.config.Checkpoints.PreviewRewind(c.since(turn))
	changes.LeftOut = append(changes.LeftOut, report.Staying()...)
	if session.Unnamed(turn.ID) {
		changes.LeftOut = append(changes.LeftOut, unnamedTurns)
	}
	return changes, err
}

// Rewind goes back to just before a turn. The files go first, so that after a
// kill the same rewind can be asked for again.
func (c *Conversation) Rewind(turn Turn, part Part) (Rewind, error) {
	done := Rewind{Report: checkpoint.Report{Files: []checkpoint.File{}}, Turn: turn.Number, Part: part, Message: turn.Message}
	var err error
	if part != ConversationOnly {
		if session.Unnamed(turn.ID) {
			done.Note = unnamedTurns
		}
		if done.Report, err = c.set.config.Checkpoints.Rewind(c.since(turn)); err != nil {
			return done, err
		}
	}
	if part != FilesOnly {
		done.Kept, err = c.rewindHistory(turn)
	}
	return done, err
}

// rewindHistory records the rewind in a new session, so the old one still ends
// where the conversation stood. It returns the old one's id.
func (c *Conversation) rewindHistory(turn Turn) (string, error) {
	kept, _ := c.Session().Newest()
	c.mu.Lock()
	unsaved := c.unsaved != nil
	c.mu.Unlock()
	if unsaved {
		return "", fmt.Errorf("rewind to turn %d: the conversation is not saved; /clear starts it again", turn.Number)
	}
	if err := c.Session().Finish(true, "", nil); err != nil {
		return "", err
	}
	if err := c.forgetReading(); err != nil {
		return "", err
	}
	if err := c.load(kept); err != nil {
		return "", err
	}
	next := c.Session()
	if err := next.Append(session.Entry{Marks: session.Marks{Rewind: turn.ID, At: time.Now().UTC()}}); err != nil {
		return "", err
	}
	if err := next.Finish(true, "", nil); err != nil {
		return "", err
	}
	c.setInTurn(false)
	head, _ := next.Newest()
	return kept, c.load(head)
}
