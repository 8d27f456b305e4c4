package search

import (
	"bytes"
	"math"
	"strings"
	"unicode/utf8"
)

// A prefilter skips the text in which a pattern can't match.
type prefilter interface {
	// reset readies it for another block.
	reset()
	// next returns an offset in the first line from at that may match, or -1.
	next(block []byte, at int) int
}

// needles is a prefilter that seeks each literal by its rarest byte, since
// finding one byte is the fastest scan that the standard library has. With no
// literals it skips nothing.
type needles []needle

type needle struct {
	literal
	// rare is the byte to scan for, and offset is its place in the literal.
	rare   byte
	offset int
	// found is where the literal next occurs: -1 before a scan, and
	// math.MaxInt if it doesn't.
	found int
}

// newPrefilter picks the way that should be quickest.
func newPrefilter(p *pattern) prefilter {
	literals := p.literals
	noLiteralHelps := literals == nil || cost(literals) > automatonCost
	switch {
	case noLiteralHelps && p.shortest >= leastStretch:
		return newStretch(p)
	case noLiteralHelps:
		return needles(nil)
	case samplerCost(literals) < needleCost(literals):
		return newSampler(literals)
	}
	return newNeedles(literals)
}

func newNeedles(literals []literal) (f needles) {
	for _, l := range literals {
		offset := l.rarest()
		rare := l.text[offset]
		f = append(f, needle{l, rare, offset, -1})
		if l.fold && upper(rare) != rare {
			f = append(f, needle{l, upper(rare), offset, -1})
		}
	}
	return f
}

func (f needles) reset() {
	for i := range f {
		f[i].found = -1
	}
}

func (f needles) next(block []byte, at int) int {
	if f == nil {
		return at
	}
	first := math.MaxInt
	for i := range f {
		n := &f[i]
		if n.found < at {
			n.found = n.seek(block, at)
		}
		first = min(first, n.found)
	}
	if first == math.MaxInt {
		return -1
	}
	return first
}

func (n *needle) seek(block []byte, at int) int {
	text, last := n.text, len(block)-len(n.text)
scan:
	for ; at <= last; at++ {
		skip := bytes.IndexByte(block[at+n.offset:last+n.offset+1], n.rare)
		if skip < 0 {
			break
		}
		at += skip
		for i, c := range block[at : at+len(text)] {
			if c != text[i] && (!n.fold || c != upper(text[i])) {
				continue scan
			}
		}
		return at
	}
	return math.MaxInt
}

func upper(c byte) byte {
	if c >= 'a' && c <= 'z' {
		return c - 'a' + 'A'
	}
	return c
}

func (l literal) rarest() (offset int) {
	for i := range len(l.text) {
		if l.share(i) < l.share(offset) {
			offset = i
		}
	}
	return offset
}

// share guesses what part of a tree's bytes match the literal's byte i.
func (l literal) share(i int) float64 {
	c := l.text[i]
	if l.fold && upper(c) != c {
		return frequency(c) + frequency(upper(c))
	}
	return frequency(c)
}

// frequency guesses from a byte's rank in source code, the commonest first.
func frequency(c byte) float64 {
	const ranked = " e\tt0r,nasio\nxcfld1u()p/.2m\"=_g:SA4hb386vTyRIE{}C5OPNMDL7F9wV[]UkB-*G'XW;\\H&<>zK+!YjqZ|%#Q$`J@?^~"
	rank := strings.IndexByte(ranked, c)
	switch {
	case rank >= 0:
		return 0.06 * math.Pow(0.945, float64(rank))
	case c >= utf8.RuneSelf && utf8.RuneStart(c):
		return 0.0003 // in a script that uses it, a first byte is in every character
	}
	return 0.0002
}

// Costs are in rough nanoseconds: for each byte of text, and for trying one line.
const (
	automatonCost = 2.0
	lineCost      = 150
)

func cost(literals []literal) float64 { return min(needleCost(literals), samplerCost(literals)) }

// needleCost guesses what it takes to scan for the literals, stop at each rare
// byte, and try the lines that hold a whole literal.
func needleCost(literals []literal) (total float64) {
	const scan, stop = 0.03, 15
	for _, l := range literals {
		rare := l.share(l.rarest())
		total += scan + stop*rare + lineCost*rare*math.Pow(0.2, float64(min(len(l.text), 8)-1))
	}
	return total
}
