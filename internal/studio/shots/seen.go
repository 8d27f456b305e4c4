package shots

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A wording is what a model can write over in a storyboard, by a name for each part. A shot's
// parts begin with its id and a slash. A line is named by its words, so that it has no place to lose.
type wording map[string]string

func wordingOf(board storyboard.Board) wording {
	w := wording{"title": board.Title, "caption": board.Caption, "hashtags": strings.Join(board.Hashtags, " "), "music": board.Music}
	for _, shot := range board.Shots {
		w["order"] += shot.ID + " "
		of := shot.ID + "/"
		w[of+"scene"] = shot.Scene
		w[of+"cast"] = fmt.Sprint(shot.Characters, shot.References)
		w[of+"clip"] = shot.Clip
		for _, line := range shot.Script() {
			w[of+"line "+line] = "said"
		}
	}
	return w
}

// changesTo names the parts that another wording has added, dropped or changed.
func (w wording) changesTo(other wording) (parts []string) {
	both := maps.Clone(w)
	maps.Copy(both, other)
	for part := range both {
		if w[part] != other[part] {
			parts = append(parts, part)
		}
	}
	return parts
}

// seenPath is in the session's folder, so that a resumed conversation has it too.
func (e Episode) seenPath() string {
	_, session := e.images.Session()
	return filepath.Join(session, "storyboards", e.Space, e.ID+".json")
}

// seen returns the storyboard as the model knows it. Until a tool has shown it, the model may have had it
// with a message: all of it, if the file is older than the conversation, and otherwise nothing is sure.
func (c *change) seen() wording {
	if stored, err := disk.ReadJSON[wording](c.seenPath()); err == nil && stored != nil {
		return stored
	}
	info, err := os.Stat(c.boards.Path(c.Space, c.ID))
	if err == nil && info.ModTime().After(c.began) {
		return wording{}
	}
	return wordingOf(c.before)
}

func (e Episode) markSeen(w wording) error {
	text, err := humanjson.Indent(w)
	if err != nil {
		return err
	}
	return disk.WriteFast(e.seenPath(), text, 0o644)
}

// refuseUnseen keeps a model from writing over edits that it hasn't been told of. It tells it of them.
func (c *change) refuseUnseen(seen wording) error {
	now := wordingOf(c.before)
	for _, part := range now.changesTo(wordingOf(c.board)) {
		if seen[part] == now[part] || len(c.before.Shots) == 0 {
			continue
		}
		if err := c.markSeen(now); err != nil {
			return err
		}
		return fmt.Errorf("the storyboard was changed by the user since you last saw it, so nothing was written; "+
			"keep their changes, and call again. It is now: %s", encode(c.before))
	}
	return nil
}

// learn adds to what the model has seen all that it wrote, and all that the result tells it.
func (c *change) learn(seen wording) error {
	written := wordingOf(c.board)
	if c.looks() {
		return c.markSeen(written)
	}
	for _, part := range wordingOf(c.before).changesTo(written) {
		seen[part] = written[part]
	}
	for _, part := range seen.changesTo(written) {
		if strings.HasPrefix(part, c.only+"/") {
			seen[part] = written[part]
		}
	}
	maps.DeleteFunc(seen, func(_, value string) bool { return value == "" })
	return c.markSeen(seen)
}
