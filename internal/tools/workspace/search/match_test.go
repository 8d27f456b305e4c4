package search

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// agree checks each prefilter and the automaton against package regexp.
func agree(t *testing.T, expression string, text []byte) {
	t.Helper()
	p, err := compile(expression)
	if err != nil {
		return
	}
	var want []int
	at := 0
	for line := range bytes.Lines(text) {
		if p.locator.Match(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))) {
			want = append(want, at)
		}
		at += len(line)
	}
	filters := []prefilter{newNeedles(p.literals)}
	if p.literals != nil {
		filters = append(filters, newSampler(p.literals))
	}
	if p.shortest > 0 {
		filters = append(filters, newStretch(p))
	}
	for _, filter := range filters {
		var got []int
		s := scanner{machine: newAutomaton(p.program), filter: filter}
		s.match(context.Background(), text, func(start int, _ []byte) { got = append(got, start) })
		if !slices.Equal(got, want) {
			t.Fatalf("%q in %.500q with %T: lines at %v, want %v", expression, text, filter, got, want)
		}
	}
}

func joined(random *rand.Rand, count int, pieces ...string) string {
	var text strings.Builder
	for range count {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestMatchesWhatRegexpMatches(t *testing.T) {
	for seed := range uint64(6000) {
		random := rand.New(rand.NewPCG(seed, 6))
		expression := joined(random, random.IntN(2), "(?i)", "(?i)", "(?s)", "(?m)") + joined(random, 1+random.IntN(5),
			"a", "B", "ab", "ab_ab a", "ks", "é", "日", "ſ", "_", " ", ".", ".*", "+", "?", "{2}", "|", "^", "$", `\b`, `\B`, `\w`, `\S`, `\pL`, "[ab]", "[^a]", "(a|Bk)", "(?i:sk)", "(b|)", `\x{FFFD}`)
		agree(t, expression, []byte(joined(random, 80, "a", "A", "b", "B", "ab", "ab_ab a", "aB_Ab ", "k", "K", "\u212A", "s", "S", "ſ", "é", "É", "日", "_", " ", "\n", "\n", "\r\n", "\xff")))
	}
}

func TestAPatternWithTooManyStatesStillMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	agree(t, `a[ab]{16}$`, []byte(joined(random, 60_000, "a", "b", "ab", "ba", "aab", "bba", "a", "b", "aa", "bb", "abab", "bbb\n")))
}

func FuzzMatch(f *testing.F) {
	f.Add(`(?i)func.*context\b`, []byte("func f(ctx Context)\r\nx\n"))
	f.Add(`^(ask|[é日]+)$`, []byte("aſ\u212A\n日é"))
	f.Fuzz(agree)
}
