package shots

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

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

// A Sight is what a conversation's model has been shown of each storyboard.
type Sight struct {
	// Dir keeps the records for as long as the conversation has what they describe.
	Dir string
	// Since is when the conversation began, if that is known. An older storyboard may have come with a message, as it now is.
	Since time.Time

	mu sync.Mutex
	// atStep has the records as they were when the model chose its present calls, with what those have written.
	atStep map[string]wording
}

// NextStep says that the model is about to get the results so far. If it is never called, each result counts at once.
func (s *Sight) NextStep() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.atStep = map[string]wording{}
}

// known returns what of a record the model had when it chose its present calls.
func (s *Sight) known(path string, told wording) wording {
	if s.atStep == nil {
		return maps.Clone(told)
	}
	if s.atStep[path] == nil {
		s.atStep[path] = maps.Clone(told)
	}
	return s.atStep[path]
}

func (e Episode) sightPath() string { return filepath.Join(e.sight.Dir, e.Space, e.ID+".json") }

// told returns the storyboard as the results so far have given it.
func (c *change) told() wording {
	if stored, err := disk.ReadJSON[wording](c.sightPath()); err == nil && stored != nil {
		return stored
	}
	info, err := os.Stat(c.boards.Path(c.Space, c.ID))
	if err == nil && info.ModTime().After(c.sight.Since) {
		return wording{}
	}
	return wordingOf(c.before)
}

func (e Episode) tell(w wording) error {
	maps.DeleteFunc(w, func(_, value string) bool { return value == "" })
	text, err := humanjson.Indent(w)
	if err != nil {
		return err
	}
	return disk.WriteFast(e.sightPath(), text, 0o644)
}

// overSeen runs write, unless that would go over edits that the model hasn't been told of. Then it tells it of them.
func (c *change) overSeen(write func() error) error {
	c.sight.mu.Lock()
	defer c.sight.mu.Unlock()
	told := c.told()
	known := c.sight.known(c.sightPath(), told)
	now, next := wordingOf(c.before), wordingOf(c.board)
	written := now.changesTo(next)
	unseen := slices.DeleteFunc(slices.Clone(written), func(part string) bool { return known[part] == now[part] })
	if len(unseen) > 0 && len(c.before.Shots) > 0 {
		slices.Sort(unseen)
		refusal := fmt.Errorf("nothing was written, since the user may have changed these after you last saw them: %.300q. "+
			"Keep their changes, and call again. The storyboard is now: %s", unseen, encode(c.before))
		return errors.Join(refusal, c.tell(now))
	}
	if err := write(); err != nil {
		return err
	}
	for _, part := range written {
		known[part], told[part] = next[part], next[part]
	}
	looks := c.looks()
	for _, part := range told.changesTo(next) {
		if looks || strings.HasPrefix(part, c.only+"/") { // the result shows it
			told[part] = next[part]
		}
	}
	return c.tell(told)
}
