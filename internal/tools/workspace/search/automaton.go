package search

import (
	"context"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// An automaton says whether a line matches. It is a DFA built as the text needs
// it, and takes one table look-up a byte, where package regexp takes some tens
// of nanoseconds. It is for one goroutine.
type automaton struct {
	program *syntax.Prog
	states  []state
	ids     map[string]stateID
	// table has a row for each state: where each ASCII byte leads, then where
	// the end of the line does.
	table []stateID
	// others holds the steps on characters beyond ASCII.
	others map[step]stateID

	// size is roughly how many bytes the states take.
	size    int
	visited []bool
}

// A stateID is the offset of a state's row in the table, or one of the values below.
type stateID int32

const (
	unknown stateID = 0
	matched stateID = -1
	failed  stateID = -2

	rowSize   = utf8.RuneSelf + 1
	endColumn = utf8.RuneSelf
	// initial is the second row: the first is left empty, for unknown.
	initial stateID = rowSize

	// Past this size the states are dropped, and built again as needed.
	maxAutomatonBytes = 4 << 20
)

type state struct {
	// threads are the instructions that wait to run on the next character.
	threads []uint32
	// previous stands for the last character: -1 for none, or one of its kind.
	previous rune
}

type step struct {
	from stateID
	on   rune
}

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, visited: make([]bool, len(program.Inst))}
	a.clear()
	return a
}

func (a *automaton) clear() {
	a.states = []state{{}}
	a.table = make([]stateID, rowSize)
	a.size = 0
	a.ids, a.others = map[string]stateID{}, map[step]stateID{}
	a.intern(state{previous: -1})
}

// matches returns false once ctx has ended.
func (a *automaton) matches(ctx context.Context, line []byte) bool {
	current, table := initial, a.table
	for i := 0; i < len(line); {
		if c := line[i]; c < utf8.RuneSelf {
			if next := table[int(current)+int(c)]; next > 0 {
				current = next
				i++
				continue
			}
		}
		r, size := utf8.DecodeRune(line[i:])
		current = a.follow(ctx, current, r)
		if current < 0 {
			return current == matched
		}
		table = a.table
		i += size
	}
	if end := table[current+endColumn]; end != unknown {
		return end == matched
	}
	return a.follow(ctx, current, -1) == matched
}

// follow returns where a character leads, or the end of the line if r is -1.
func (a *automaton) follow(ctx context.Context, from stateID, r rune) stateID {
	column := stateID(r)
	if r < 0 {
		column = endColumn
	}
	var next stateID
	if r < utf8.RuneSelf {
		next = a.table[from+column]
	} else {
		next = a.others[step{from, r}]
	}
	if next != unknown {
		return next
	}
	if ctx.Err() != nil {
		return failed
	}
	source := a.states[from/rowSize]
	if a.size > maxAutomatonBytes {
		a.clear()
		from = a.intern(source)
	}
	next = a.advance(source, r)
	if r < utf8.RuneSelf {
		a.table[from+column] = next
	} else {
		a.others[step{from, r}] = next
		a.size += 32
	}
	return next
}

// advance runs a state's threads, and one that starts here, over a character.
func (a *automaton) advance(from state, r rune) stateID {
	holds := syntax.EmptyOpContext(from.previous, r)
	next := state{previous: ' '}
	if syntax.IsWordChar(r) {
		next.previous = 'a'
	}
	clear(a.visited)
	for stack := append(slices.Clone(from.threads), uint32(a.program.Start)); len(stack) > 0; {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
			// This thread ends.
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			if inst.MatchRune(r) {
				next.threads = append(next.threads, inst.Out)
			}
		}
	}
	anchored := a.program.StartCond()&(syntax.EmptyBeginText|syntax.EmptyBeginLine) != 0
	if r < 0 || len(next.threads) == 0 && anchored {
		return failed
	}
	slices.Sort(next.threads)
	next.threads = slices.Compact(next.threads)
	return a.intern(next)
}

func (a *automaton) intern(s state) stateID {
	key := []byte{byte(s.previous)}
	for _, pc := range s.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	id, known := a.ids[string(key)]
	if !known {
		id = stateID(len(a.table))
		a.ids[string(key)] = id
		a.states = append(a.states, s)
		a.table = append(a.table, make([]stateID, rowSize)...)
		a.size += 4*rowSize + 6*len(s.threads)
	}
	return id
}
