package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rind/rind/internal/base/plaintext"
)

// Undo takes back the newest turn in scope that changed files, merging around
// later edits. A file where they clash is refused, and the rest restored, but for
// studio content that goes with it. The next Undo tries that file again; if it still
// clashes, it says so and takes the turn before.
func (s *Store) Undo(scope Scope) (Report, error) {
	return s.reverse(undoAction, scope, func(h history, report *Report) error {
		candidates := h.undos(scope)
		at, err := s.reverseFirst(h, candidates, report)
		report.Earlier = max(len(candidates)-at-1, 0)
		report.Notes = append(report.Notes, h.leftOut(report.Turns)...)
		for _, sentence := range h.leftOut(h.unrecordedSince(report.Turns, scope)) {
			if !slices.Contains(report.Notes, sentence) {
				report.Notes = append(report.Notes, "From a later turn: "+sentence)
			}
		}
		return err
	})
}

// Undoable returns those of the turns that have changes in force.
func (s *Store) Undoable(turns []string) ([]string, error) {
	h, err := s.loadHistory(Scope{Turns: turns})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(turns), func(turn string) bool {
		return !changesAnything(h.inForce(&step{Reversal: undoing, Turns: []string{turn}}))
	}), nil
}

// Redo reverses the newest undo or rewind in scope, merging as [Store.Undo] does.
func (s *Store) Redo(scope Scope) (Report, error) {
	return s.reverse(redoAction, scope, func(h history, report *Report) error {
		_, err := s.reverseFirst(h, h.redos(scope), report)
		return err
	})
}

// Rewind takes back all of these turns as one step, which one redo reverses.
func (s *Store) Rewind(turns []string) (Report, error) {
	return s.reverse(rewindAction, Scope{Turns: turns}, func(h history, report *Report) error {
		st := &step{Reversal: undoing, Turns: turns}
		report.Notes = s.beyondReach(h, turns)
		return s.execute(st, s.plan(h.inForce(st)), report)
	})
}

// PreviewRewind says what [Store.Rewind] would do: the diff from now to then, and its report.
func (s *Store) PreviewRewind(turns []string) (Changes, Report, error) {
	var changes Changes
	report, err := s.reverse(rewindAction, Scope{Turns: turns}, func(h history, report *Report) error {
		p := s.plan(h.inForce(&step{Reversal: undoing, Turns: turns}))
		report.Files = p.files()
		report.Notes = s.beyondReach(h, turns)
		byPath := map[string]strand{}
		for path, m := range p.moves {
			m = cmp.Or(m.twin, m)
			if m.refusal == nil {
				byPath[path] = strand{}.with(change{Path: path, Before: m.Before, After: m.After})
			}
		}
		changes = s.describe(byPath, p.objects, report.Notes)
		return nil
	})
	return changes, report, err
}

// beyondReach says what of these turns can't be taken back.
func (s *Store) beyondReach(h history, turns []string) []string {
	sentences := h.leftOut(turns)
	dropped := s.pruned().Turns
	count := 0
	for _, turn := range turns {
		if slices.Contains(dropped, turnKey(turn)) {
			count++
		}
	}
	if count > 0 {
		sentences = append(sentences, fmt.Sprintf("The changes of %s are no longer on record, and stay: rind keeps %d turns or %d MB.",
			plaintext.Count(count, "older turn"), maxTurns, maxBytes>>20))
	}
	return sentences
}

// reverse runs do under the lock, with the history up to this moment.
func (s *Store) reverse(a action, scope Scope, do func(history, *Report) error) (Report, error) {
	report := newReport(a)
	if s.isEmpty() {
		return report, nil
	}
	err := s.locked(func() error {
		if err := s.settleSpans(); err != nil {
			return err
		}
		h, err := s.loadHistory(scope)
		if err != nil {
			return err
		}
		return do(h, &report)
	})
	report.Notes = withGitAdvice(report.Notes)
	return report, err
}

// reverseFirst carries out the first reversal that has more to offer than
// clashes which were reported before, and returns its place.
func (s *Store) reverseFirst(h history, candidates []*step, report *Report) (int, error) {
	var passed []string
	defer func() {
		if passed != nil {
			report.Notes = append(report.Notes, "Passed over, since a later edit still clashes: "+someOf(passed)+".")
		}
	}()
	for at, st := range candidates {
		facts := h.inForce(st)
		p := s.plan(facts)
		stuck := p.dropKnownClashes(facts)
		if len(p.files()) > 0 {
			return at, s.execute(st, p, report)
		}
		passed = append(passed, stuck...)
	}
	return len(candidates), nil
}

func (p *plan) dropKnownClashes(facts []*fact) (dropped []string) {
	for _, f := range facts {
		if m := p.moves[f.Path]; m != nil && f.refused && cmp.Or(m.twin, m).refusal != nil {
			delete(p.moves, f.Path)
			if !errors.Is(m.refusal, errHeld) {
				dropped = append(dropped, f.Path)
			}
		}
	}
	return dropped
}

// execute carries out a plan as the step st.
func (s *Store) execute(st *step, p *plan, report *Report) error {
	if len(p.moves) == 0 {
		return nil
	}
	for _, path := range p.paths() {
		m := p.moves[path]
		switch {
		case cmp.Or(m.twin, m).refusal != nil:
			st.Refused = append(st.Refused, path)
		case m.twin != nil:
			shared := m.twin.change
			shared.Path = path
			st.Changes = append(st.Changes, shared)
		default:
			st.Changes = append(st.Changes, m.change)
		}
	}
	failed, err := s.perform(st, p.objects)
	if err != nil {
		return err
	}
	for path, failure := range failed {
		p.moves[path].refusal = failure
	}
	report.Files = p.files()
	report.Notes = append(report.Notes, p.clashAdvice()...)
	report.Turns = st.Turns
	return nil
}

// RestoredSince returns the files that an undo, redo or rewind in any process has changed after a moment.
func (s *Store) RestoredSince(moment time.Time) (paths []string) {
	// If these can't be read, a model learns of the change when it next edits.
	steps, _ := s.loadSteps(func(f stepFile) bool { return f.key == reversalKey })
	for _, st := range steps {
		for _, c := range st.Changes {
			if st.At.After(moment) && c.Before != c.After && (c.Before.ID != "" || c.After.ID != "") {
				paths = append(paths, c.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
