package review

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/highlight"
)

const (
	// maxWords bounds the comparison of two lines, which takes quadratic time.
	maxWords = 400
	// lookAhead is how many added lines are tried as the new form of a removed one.
	lookAhead = 6
	// minLikeness is the share of two lines that must be the same for one to be an edit of the other.
	minLikeness = 0.5
)

// A span is a range of bytes in a line.
type span struct{ from, to int }

// changedWords returns, for each of a file's lines, the words that differ from
// the line that it replaces or is replaced by. A line with no such partner has none.
func changedWords(lines []unidiff.Line) [][]span {
	marks := make([][]span, len(lines))
	var removed, added []int
	for i, line := range lines {
		switch line.Kind {
		case unidiff.Removed:
			removed = append(removed, i)
		case unidiff.Added:
			added = append(added, i)
		case unidiff.NoNewline:
		default:
			pairLines(lines, removed, added, marks)
			removed, added = nil, nil
		}
	}
	pairLines(lines, removed, added, marks)
	return marks
}

// pairLines matches removed lines with added ones, in order, and fills in their marks.
func pairLines(lines []unidiff.Line, removed, added []int, marks [][]span) {
	for done, old := range removed {
		// A line may skip only as many added lines as the later ones can spare.
		spare := max(len(added)-(len(removed)-done), 0)
		best, bestLikeness := -1, 0.0
		var oldMarks, newMarks []span
		for i, candidate := range added[:min(len(added), spare+1, lookAhead)] {
			before, after, likeness := compare(lines[old].Text, lines[candidate].Text)
			if likeness >= minLikeness && likeness > bestLikeness {
				best, bestLikeness = i, likeness
				oldMarks, newMarks = before, after
			}
		}
		if best >= 0 {
			marks[old], marks[added[best]] = oldMarks, newMarks
			added = added[best+1:]
		} else if len(added) >= len(removed)-done {
			added = added[1:] // the line was rewritten
		}
	}
}

// compare finds the words that two lines don't share, by their longest common subsequence.
func compare(oldLine, newLine string) (oldMarks, newMarks []span, likeness float64) {
	old, now := splitWords(oldLine), splitWords(newLine)
	if len(old) > maxWords || len(now) > maxWords {
		return nil, nil, 0
	}
	// common[i*stride+j] counts the words that old[i:] and now[j:] share.
	stride := len(now) + 1
	common := make([]uint16, (len(old)+1)*stride)
	for i := len(old) - 1; i >= 0; i-- {
		for j := len(now) - 1; j >= 0; j-- {
			if old[i] == now[j] {
				common[i*stride+j] = common[(i+1)*stride+j+1] + 1
			} else {
				common[i*stride+j] = max(common[(i+1)*stride+j], common[i*stride+j+1])
			}
		}
	}
	var i, j, oldAt, newAt, shared int
	for i < len(old) || j < len(now) {
		switch {
		case i < len(old) && j < len(now) && old[i] == now[j]:
			shared += len(strings.TrimSpace(old[i]))
			oldAt, newAt = oldAt+len(old[i]), newAt+len(now[j])
			i, j = i+1, j+1
		case j == len(now) || i < len(old) && common[(i+1)*stride+j] >= common[i*stride+j+1]:
			oldMarks = extend(oldMarks, oldLine, span{oldAt, oldAt + len(old[i])})
			oldAt += len(old[i])
			i++
		default:
			newMarks = extend(newMarks, newLine, span{newAt, newAt + len(now[j])})
			newAt += len(now[j])
			j++
		}
	}
	// Against the shorter line, so that adding a long comment is still an edit.
	shorter := min(inkBytes(oldLine), inkBytes(newLine))
	return oldMarks, newMarks, float64(shared) / float64(max(shorter, 1))
}

func inkBytes(line string) int {
	return len(line) - strings.Count(line, " ") - strings.Count(line, "\t")
}

// extend adds a span, joined to the last one if no more than a space parts them.
func extend(marks []span, line string, next span) []span {
	if last := len(marks) - 1; last >= 0 {
		if gap := line[marks[last].to:next.from]; gap == "" || gap == " " {
			marks[last].to = next.to
			return marks
		}
	}
	return append(marks, next)
}

// splitWords cuts a line into words and single other characters. In a script
// without spaces, each character is a word.
func splitWords(line string) []string {
	var words []string
	start, inWord := 0, false
	for at, r := range line {
		letter := r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
		letter = letter && (r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
		continues := letter && inWord || unicode.IsMark(r)
		if at > 0 && !continues {
			words = append(words, line[start:at])
			start = at
		}
		inWord = letter || continues && inWord
	}
	return append(words, line[start:])
}

// mark paints spans of a line that may be painted already. They count the bytes of its text alone.
func mark(painted string, marks []span, style highlight.Style) string {
	var out strings.Builder
	done := 0
	for _, m := range marks {
		before, rest := cutPainted(painted, m.from-done)
		words, rest := cutPainted(rest, m.to-m.from)
		out.WriteString(before + style.Paint(words))
		painted, done = rest, m.to
	}
	return out.String() + painted
}

// cutPainted parts a line after some bytes of its text. Each part keeps its styles.
func cutPainted(painted string, bytes int) (head, tail string) {
	at, open := 0, ""
	for bytes > 0 && at < len(painted) {
		if painted[at] != '\x1b' {
			at, bytes = at+1, bytes-1
			continue
		}
		sequence := painted[at : at+strings.IndexByte(painted[at:], 'm')+1]
		at += len(sequence)
		open += sequence
		if sequence == highlight.Reset {
			open = ""
		}
	}
	if open == "" {
		return painted[:at], painted[at:]
	}
	return painted[:at] + highlight.Reset, open + painted[at:]
}
