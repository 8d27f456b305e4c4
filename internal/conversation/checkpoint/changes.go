package checkpoint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rind/rind/internal/app/control"
)

// maxDiffBytes bounds the lines in a diff. Files past it have only their headers.
const maxDiffBytes = 2 << 20

// Changes are what happened to the project's files.
type Changes struct {
	Files []control.FileChange
	// Diff is in git's format, with secrets redacted. It has the files' own bytes, which may not be UTF-8.
	Diff string
	// LeftOut has a sentence for each kind of change that isn't here.
	LeftOut []string
}

// Changes returns the net of what these turns did that hasn't been undone.
// What anyone else did between their steps isn't in it.
func (s *Store) Changes(turns []string) (Changes, error) {
	h, err := s.loadHistory(Scope{Turns: turns})
	if err != nil {
		return Changes{}, err
	}
	facts := h.inForce(&step{Reversal: undoing, Turns: turns})
	return s.describe(strands(facts), s.objects(), s.beyondReach(h, turns)), nil
}

func (s *Store) describeSteps(steps []*step) Changes {
	if len(steps) == 0 {
		return Changes{}
	}
	h := replay(steps)
	return s.describe(strands(h.facts), s.objects(), h.leftOut([]string{steps[0].Turn}))
}

// A delta is one file's part in a diff.
type delta struct {
	path string
	// from is the old path of a renamed file, and similarity how much of it stayed, in percent.
	from       string
	similarity int
	// parts has one change, unless someone else's edit lies so between them that it can't be taken out.
	parts strand
}

func (d delta) status() string {
	switch {
	case d.from != "":
		return "renamed"
	case !d.parts[0].Before.exists():
		return "added"
	case !d.parts[len(d.parts)-1].After.exists():
		return "deleted"
	}
	return "modified"
}

func (s *Store) describe(byPath map[string]strand, store objects, leftOut []string) Changes {
	var deltas []delta
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if parts := store.net(byPath[path]); len(parts) > 0 {
			deltas = append(deltas, delta{path: path, parts: parts})
		}
	}
	changes := Changes{LeftOut: slices.Clone(leftOut)}
	var diff strings.Builder
	var unshown []string
	for _, d := range store.pairRenames(deltas) {
		file := control.FileChange{Path: d.path, Status: d.status(), From: d.from}
		for _, part := range d.parts {
			header, body, ok := store.section(d, part)
			file.Added += body.Added
			file.Removed += body.Removed
			diff.WriteString(header)
			if ok && diff.Len()+len(body.Text) <= maxDiffBytes {
				diff.WriteString(s.policy.Redact(body.Text))
			} else if body.Text != "" || !ok {
				unshown = append(unshown, d.path)
			}
		}
		changes.Files = append(changes.Files, file)
	}
	changes.Diff = diff.String()
	if unshown != nil {
		changes.LeftOut = append(changes.LeftOut, fmt.Sprintf(
			"Lines not shown, since a diff holds %d MB or a copy is damaged: %s.", maxDiffBytes>>20, someOf(slices.Compact(unshown))))
	}
	return changes
}

// net returns a strand as one change if it can, with others' edits on both sides of it. Folders count as nothing.
func (o objects) net(changes strand) (parts strand) {
	withoutFolder := func(e entry) entry {
		if e.isFolder() {
			return entry{}
		}
		return e
	}
	for _, c := range changes {
		parts = parts.with(change{Before: withoutFolder(c.Before), After: withoutFolder(c.After)})
	}
	if len(parts) < 2 {
		return parts
	}
	after := parts[len(parts)-1].After
	before, _, err := o.revert(after, parts)
	if err != nil {
		return parts
	}
	return strand{}.with(change{Before: before, After: after})
}
