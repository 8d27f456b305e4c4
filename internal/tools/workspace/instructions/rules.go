package instructions

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/frontmatter"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/base/plaintext"
)

const maxOffers = 8 << 10

// A dialect says what a rule without globs means: Claude Code's always holds, and Cursor's only if it says so.
type dialect int

const (
	claudeRules dialect = iota
	cursorRules
)

// A rule joins the conversation when a file that matches it is first touched.
type rule struct {
	file  places.Place
	globs []string
	body  string
}

func (s *set) addRules(folder places.Place, kind dialect) {
	files, err := folder.Files(".md", ".mdc")
	if err != nil {
		s.note(places.Failed, folder, err.Error())
	}
	for _, file := range files {
		s.addRule(file, kind)
	}
}

func (s *set) addRule(file places.Place, kind dialect) {
	fields, body := frontmatter.Loose(s.read(file))
	globs := slices.Concat(fields.List("paths"), fields.List("globs"))
	description := plaintext.Line(fields.Text("description"), 300)
	invalid := slices.IndexFunc(globs, func(glob string) bool { return !doublestar.ValidatePattern(glob) })
	switch {
	case body == "":
	case fields.True("alwaysapply"), len(globs) == 0 && kind == claudeRules:
		s.add(file, body, 0)
	case invalid >= 0:
		s.note(places.Failed, file, "left out: the glob "+globs[invalid]+" is malformed; close its [ or {")
	case len(globs) > 0:
		s.waiting = append(s.waiting, rule{file: file, globs: globs, body: body})
		s.note(places.Taken, file, "joins with a file that matches "+strings.Join(globs, ", "))
	case description == "":
		s.note(places.Skipped, file, "nothing says when it applies; give it alwaysApply, globs or a description, or name it with @")
	case len(s.offers) > maxOffers:
		s.note(places.Skipped, file, "too many rules have only a description; give it globs")
	default:
		s.offers += "- " + s.where.Name(file.Path) + ": " + description + "\n"
		s.note(places.Taken, file, "offered to the model by its description")
	}
}

// matches reads globs as .gitignore does: a bare name matches at any depth, a folder covers what is in it, and ! takes away.
func (r rule) matches(abs string) bool {
	rel, inside := disk.Inside(r.file.Base, abs)
	if !inside {
		return false
	}
	rel = filepath.ToSlash(rel)
	matched := false
	for _, written := range r.globs {
		glob, negated := strings.CutPrefix(written, "!")
		glob = strings.TrimSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		if doublestar.MatchUnvalidated(glob, rel) || !strings.HasSuffix(glob, "*") && doublestar.MatchUnvalidated(glob+"/**", rel) {
			matched = !negated
		}
	}
	return matched
}
