package search

import (
	"regexp/syntax"
	"unicode/utf8"
)

// leastStretch is the shortest stretch that is quicker to look for than to run the automaton.
const leastStretch = 4

// A stretch is a prefilter for a pattern with no literal, such as `[A-Z]{5}[0-9]{3}`. Every match
// is so many bytes in a row that the pattern can take, so it need test only one byte in so many.
type stretch struct {
	length int
	takes  [256]bool
}

// newStretch takes a pattern that can't match nothing.
func newStretch(p *pattern) *stretch {
	s := &stretch{length: p.shortest}
	for c := utf8.RuneSelf; c < len(s.takes); c++ {
		s.takes[c] = true
	}
	for _, inst := range p.program.Inst {
		if len(inst.Rune) == 0 {
			continue
		}
		for c := range rune(utf8.RuneSelf) {
			s.takes[c] = s.takes[c] || inst.MatchRune(c)
		}
	}
	s.takes['\n'] = false
	return s
}

func (*stretch) reset() {}

func (s *stretch) next(block []byte, at int) int {
	for last := at + s.length - 1; last < len(block); {
		// Going backwards finds the latest byte that rules a stretch out, and so the longest skip.
		first := last - s.length + 1
		i := last
		for i >= first && s.takes[block[i]] {
			i--
		}
		if i < first {
			return first
		}
		last = i + s.length
	}
	return -1
}

// shortest returns how many characters a match has at least. The expression must be simplified.
func shortest(re *syntax.Regexp) (length int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpCapture, syntax.OpPlus:
		return shortest(re.Sub[0])
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			length += shortest(sub)
		}
	case syntax.OpAlternate:
		length = shortest(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			length = min(length, shortest(sub))
		}
	}
	return length
}
