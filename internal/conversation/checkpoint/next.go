package checkpoint

import "slices"

// Next holds the ids of the turns that the next undo and the next redo would act on.
type Next struct{ Undo, Redo []string }

// Next says what [Store.Undo] and [Store.Redo] would do now. It changes nothing.
func (s *Store) Next(scope Scope) (Next, error) {
	h, err := s.loadHistory(scope)
	if err != nil {
		return Next{}, err
	}
	undo, err := s.firstDue(h, h.undos(scope))
	if err != nil {
		return Next{}, err
	}
	redo, err := s.firstDue(h, h.redos(scope))
	next := Next{Undo: undo.Turns}
	for _, f := range h.facts {
		if f.takenBy != 0 && f.takenBy == redo.Reverses && !slices.Contains(next.Redo, f.step.Turn) {
			next.Redo = append(next.Redo, f.step.Turn)
		}
	}
	return next, err
}

// firstDue returns the reversal that [Store.reverseFirst] would carry out, or an empty one.
func (s *Store) firstDue(h history, candidates []*step) (step, error) {
	for _, st := range candidates {
		facts := h.inForce(st)
		if !slices.ContainsFunc(facts, func(f *fact) bool { return f.refused }) {
			return *st, nil
		}
		due := false
		err := s.exclusively(func() error {
			p := s.plan(facts)
			p.dropKnownClashes(facts)
			due = len(p.files()) > 0
			return nil
		})
		if due || err != nil {
			return *st, err
		}
	}
	return step{}, nil
}

// undos returns the undos that are left in a scope, the newest turn's first.
func (h history) undos(scope Scope) (candidates []*step) {
	var seen []string
	for _, f := range slices.Backward(h.facts) {
		turn := f.step.Turn
		if f.step.Reversal != "" || f.takenBy != 0 || !scope.holds(turn) || slices.Contains(seen, turn) {
			continue
		}
		seen = append(seen, turn)
		st := &step{Reversal: undoing, Turns: []string{turn}}
		if changesAnything(h.inForce(st)) {
			candidates = append(candidates, st)
		}
	}
	return candidates
}

// redos returns the redos that are left in a scope, the newest undo's first.
func (h history) redos(scope Scope) (candidates []*step) {
	for _, undo := range slices.Backward(h.steps) {
		st := &step{Reversal: redoing, Reverses: undo.Seq, Turns: undo.Turns}
		if undo.Reversal == undoing && slices.ContainsFunc(undo.Turns, scope.holds) && changesAnything(h.inForce(st)) {
			candidates = append(candidates, st)
		}
	}
	return candidates
}
