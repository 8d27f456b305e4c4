package checkpoint

import (
	"slices"
	"strings"
)

// A Scope says whose turns an undo or redo may touch.
type Scope struct {
	Turns []string
	// All is for every turn in the project.
	All bool
	// Legacy adds the records of the first format, which name no conversation.
	Legacy bool
}

func (scope Scope) holds(turn string) bool {
	return scope.All || slices.Contains(scope.Turns, turn) || scope.Legacy && strings.HasPrefix(turn, legacyPrefix)
}

// A fact is a recorded change, with what has become of it since.
type fact struct {
	change
	step *step
	// takenBy is the step that took it back, or 0 while it is in force.
	takenBy int64
	// refused says that an attempt to take it back has been reported as a clash.
	refused bool
}

// A history is a list of steps, and of their changes in the same order.
type history struct {
	steps []*step
	facts []*fact
}

// loadHistory reads all that bears on the turns in a scope.
func (s *Store) loadHistory(scope Scope) (history, error) {
	keys := map[string]bool{reversalKey: true}
	for _, turn := range scope.Turns {
		keys[turnKey(turn)] = true
	}
	steps, err := s.loadSteps(func(f stepFile) bool { return scope.All || scope.Legacy || keys[f.key] })
	return replay(steps), err
}

func replay(steps []*step) history {
	h := history{steps: steps}
	byPath := map[string][]*fact{}
	for _, st := range steps {
		for _, path := range st.Refused {
			for _, f := range byPath[path] {
				f.refused = f.refused || st.takesBack(f)
			}
		}
		for _, c := range st.Changes {
			if st.Reversal != "" {
				st.mark(byPath[c.Path])
			}
			f := &fact{change: c, step: st}
			h.facts = append(h.facts, f)
			byPath[c.Path] = append(byPath[c.Path], f)
		}
	}
	return h
}

// takesBack reports whether a fact is among those that a reversal is aimed at.
func (st *step) takesBack(f *fact) bool {
	if st.Reversal == redoing {
		return f.step.Seq == st.Reverses && f.takenBy == 0
	}
	return f.step.Reversal == "" && f.takenBy == 0 && slices.Contains(st.Turns, f.step.Turn)
}

// mark applies a reversal to the earlier facts of a path that it is done with.
func (st *step) mark(facts []*fact) {
	for _, f := range facts {
		switch {
		case st.takesBack(f):
			f.takenBy = st.Seq
		case st.Reversal == redoing && f.takenBy == st.Reverses:
			f.takenBy = 0
			f.refused = false
		}
	}
}

// inForce returns the facts that a reversal would take back.
func (h history) inForce(reversal *step) (facts []*fact) {
	for _, f := range h.facts {
		if reversal.takesBack(f) {
			facts = append(facts, f)
		}
	}
	return facts
}

// leftOut returns, once each, the sentences of the turns that haven't been taken back.
func (h history) leftOut(turns []string) (sentences []string) {
	takenBack := map[string]bool{}
	for _, f := range h.facts {
		earlier, seen := takenBack[f.step.Turn]
		takenBack[f.step.Turn] = f.takenBy != 0 && (earlier || !seen)
	}
	for _, st := range h.steps {
		for _, sentence := range st.LeftOut {
			if slices.Contains(turns, st.Turn) && !takenBack[st.Turn] && !slices.Contains(sentences, sentence) {
				sentences = append(sentences, sentence)
			}
		}
	}
	if slices.Contains(sentences, headMoved) { // staging is a step on the way to a commit
		return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == restaged })
	}
	return sentences
}

// unrecordedSince returns the turns in scope, after those given, of which all was left out.
func (h history) unrecordedSince(turns []string, scope Scope) (later []string) {
	recorded := map[string]bool{}
	for _, f := range h.facts {
		recorded[f.step.Turn] = true
	}
	for _, st := range slices.Backward(h.steps) {
		if slices.Contains(turns, st.Turn) {
			break
		}
		if st.Reversal == "" && !recorded[st.Turn] && scope.holds(st.Turn) {
			later = append(later, st.Turn)
		}
	}
	return later
}

// A strand is what some steps did at one path, oldest first. Each break between
// two of its changes is where someone else changed the path.
type strand []change

// strands groups facts by path. Changes that follow on from each other are
// joined, and those that then come to nothing are dropped.
func strands(facts []*fact) map[string]strand {
	byPath := map[string]strand{}
	for _, f := range facts {
		byPath[f.Path] = byPath[f.Path].with(f.change)
	}
	return byPath
}

func (s strand) with(c change) strand {
	if last := len(s) - 1; last >= 0 && s[last].After == c.Before && s[last].Stamp == c.Stamp && s[last].Legacy == nil && c.Legacy == nil {
		c.Before = s[last].Before
		c.InPlace = c.InPlace && s[last].InPlace
		s = s[:last]
	}
	if c.Before == c.After && c.Legacy == nil {
		return s
	}
	return append(s, c)
}

// changesAnything reports whether facts come to more than nothing.
func changesAnything(facts []*fact) bool {
	for _, s := range strands(facts) {
		if len(s) > 0 {
			return true
		}
	}
	return false
}
