package lettering

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/segmenter"
)

// The widest row, and the widest word that is never split, in ems.
const (
	maxRow  = 34
	maxWord = 14
)

// A row is one printed line: runes[start:end], without white space at its end.
type row struct {
	start, end int
	width      float64
}

// A gap is a place where a row may end.
type gap struct {
	at     int
	forced bool
	cost   float64 // how badly a break here reads
}

func (t *text) row(start, end int) row {
	for end > start && unicode.IsSpace(t.runes[end-1]) {
		end--
	}
	r := row{start, end, t.offsets[end] - t.offsets[start]}
	// These marks fill only the left of their square, so a row that counted all of it would look off centre.
	if end > start && strings.ContainsRune("，。、」』）》", t.runes[end-1]) && t.offsets[end]-t.offsets[end-1] > 0.9 {
		r.width -= 0.4
	}
	return r
}

// gaps lists the start of the text, and then every break that Unicode's rules allow.
func (t *text) gaps() []gap {
	var breaker segmenter.Segmenter
	breaker.Init(t.runes)
	gaps := []gap{{forced: true}}
	for lines := breaker.LineIterator(); lines.Next(); {
		word := lines.Line()
		end := word.Offset + len(word.Text)
		if t.row(word.Offset, end).width > maxWord {
			gaps = append(gaps, gapsInWord(word)...)
		}
		if t.runes[end-1] == '\n' || end == len(t.runes) {
			gaps = append(gaps, gap{at: end, forced: true})
		} else if !strings.ContainsRune(neverFirst, t.runes[end]) {
			gaps = append(gaps, gap{at: end, cost: breakCost(t.runes[:end], t.runes[end])})
		}
	}
	return gaps
}

// neverFirst holds the marks that Unicode lets start a row, and a letterer does not.
const neverFirst = "—～~”"

func gapsInWord(word segmenter.Line) []gap {
	var breaker segmenter.Segmenter
	breaker.Init(word.Text)
	var gaps []gap
	for letters := breaker.GraphemeIterator(); letters.Next(); {
		letter := letters.Grapheme()
		if letter.Offset > 0 && !unicode.IsSpace(letter.Text[0]) && !unicode.IsPunct(letter.Text[0]) {
			gaps = append(gaps, gap{at: word.Offset + letter.Offset, cost: 2})
		}
	}
	return gaps
}

// breakCost prefers the end of a clause, and then a space. Without a dictionary, a break between two Han characters may split a word.
func breakCost(before []rune, next rune) float64 {
	last := before[len(before)-1]
	spaced := last == ' ' && len(before) > 1
	if spaced {
		last = before[len(before)-2]
	}
	switch {
	case strings.ContainsRune(".,!?;:…—。，！？；：、،؟」”", last):
		return 0
	case spaced && endsWithArticle(before):
		return 0.45
	case spaced:
		return 0.15
	case unicode.Is(unicode.Hangul, last), strings.ContainsRune("一二两三四五六七八九十百千万几第这那每不", last):
		return 3
	case strings.ContainsRune("的了地得着过們们吗呢吧啊啦个子", next):
		return 3
	case unicode.Is(unicode.Hiragana, next) && strings.ContainsRune("はがをにへも", last):
		return 0.7
	case unicode.Is(unicode.Hiragana, next), unicode.Is(unicode.Katakana, last) && unicode.Is(unicode.Katakana, next):
		return 3
	case strings.ContainsRune("的了是在和就都也把被后来次", last), unicode.Is(unicode.Hiragana, last):
		return 0.5
	case strings.ContainsRune("我你他她这那就都也要在把被第很还没不", next):
		return 0.5
	}
	return 1.3
}

func endsWithArticle(before []rune) bool {
	end := strings.ToLower(string(before[max(0, len(before)-5):]))
	return slices.ContainsFunc([]string{" a ", " an ", " the ", " i "}, func(word string) bool { return strings.HasSuffix(end, word) })
}

// wrap breaks the text into count rows that are as even as they can be, or longest in the middle if round.
// It returns nil if there is no way to, and otherwise how badly the breaks read on average.
func (t *text) wrap(gaps []gap, count int, round bool) ([]row, float64) {
	shares := make([]float64, count)
	total := 0.0
	for i := range shares {
		shares[i] = 1
		if round {
			height := (2*float64(i) + 1 - float64(count)) / (float64(count) + 0.6)
			shares[i] = math.Sqrt(1 - 0.85*height*height)
		}
		total += shares[i]
	}
	mean := max(0.01, t.offsets[len(t.runes)]/total)
	// least[j] is the cost of the best way to end the rows so far at gap j.
	least := slices.Repeat([]float64{math.Inf(1)}, len(gaps))
	least[0] = 0
	from := make([][]int, count)
	for i := range count {
		from[i] = make([]int, len(gaps))
		next := slices.Repeat([]float64{math.Inf(1)}, len(gaps))
		for start, sofar := range least {
			for end := start + 1; end < len(gaps) && !math.IsInf(sofar, 1); end++ {
				width := t.row(gaps[start].at, gaps[end].at).width
				if width > maxRow {
					break
				}
				miss := width/mean - shares[i]
				if gaps[start].forced && gaps[end].forced {
					miss = 0 // the writer chose this row
				}
				cost := sofar + 3.5*miss*miss + gaps[end].cost
				if cost < next[end] {
					next[end] = cost
					from[i][end] = start
				}
				if gaps[end].forced {
					break
				}
			}
		}
		least = next
	}
	end := len(gaps) - 1
	cost := least[end]
	if math.IsInf(cost, 1) {
		return nil, 0
	}
	rows := make([]row, count)
	for i := count - 1; i >= 0; i-- {
		start := from[i][end]
		rows[i] = t.row(gaps[start].at, gaps[end].at)
		end = start
	}
	return rows, cost / float64(max(1, count-1))
}
