package cells

import (
	"strings"

	"github.com/rind/rind/internal/front/render/highlight"
)

// Wrap breaks prose into lines of at most width cells, between words where it
// can. A style that spans a break is closed and opened again.
func (l *Look) Wrap(text string, width int) []string { return l.wrap(text, width, true) }

// Break is [Look.Wrap] for code: it fills each line and keeps every space.
func (l *Look) Break(text string, width int) []string { return l.wrap(text, width, false) }

func (l *Look) wrap(text string, width int, words bool) []string {
	width = max(width, 2)
	var lines []string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", Tab), "\n") {
		start, style := 0, ""
		for _, end := range l.cuts(line, width, words) {
			piece := style + line[start:end]
			start, style = end, openStyle(piece)
			if words {
				piece = strings.TrimRight(piece, " ")
			}
			if style != "" {
				piece += highlight.Reset
			}
			if head, hanging := l.Split(piece, width); strings.Contains(hanging, " ") {
				piece = head
			}
			lines = append(lines, piece)
		}
	}
	return lines
}

// Cuts returns the byte offsets at which the rows of a wrapped line end. Spaces
// at the end of a row may hang past the width.
func (l *Look) Cuts(line string, width int) []int { return l.cuts(line, max(width, 2), true) }

func (l *Look) cuts(line string, width int, words bool) []int {
	var cuts []int
	// lastBreak is the latest offset at which the row may end, and usedAtBreak the cells before it.
	var used, lastBreak, usedAtBreak, previousWidth int
	var previous string
	indent := true
	for i := 0; i < len(line); {
		if line[i] == '\x1b' {
			i += styleLength(line[i:])
			continue
		}
		char, w := l.Next(line[i:])
		space := char == " "
		besideWide := w > 1 || previousWidth > 1
		startsWord := !space && (previous == " " || besideWide && mayBreak(previous, char))
		if words && !indent && startsWord {
			lastBreak, usedAtBreak = i, used
		}
		for used > 0 && used+w > width && (!words || !space) {
			if usedAtBreak == 0 {
				lastBreak, usedAtBreak = i, used
			}
			cuts = append(cuts, lastBreak)
			used, usedAtBreak = used-usedAtBreak, 0
		}
		used += w
		i += len(char)
		previous, previousWidth = char, w
		indent = indent && space
	}
	return append(cuts, len(line))
}

// mayBreak keeps punctuation with its word in scripts that break anywhere.
func mayBreak(before, after string) bool {
	return !strings.Contains("（「『【《〈“‘([", before) && !strings.Contains("，。、；：！？）」』】》〉”’…,.;:!?)]", after)
}

// styleLength returns the length of the escape sequence that text starts with.
func styleLength(text string) int { return max(strings.IndexByte(text, 'm'), 0) + 1 }

// openStyle returns the sequences still in force at the end of text.
func openStyle(text string) string {
	if at := strings.LastIndex(text, highlight.Reset); at >= 0 {
		text = text[at+len(highlight.Reset):]
	}
	var style string
	for {
		_, rest, found := strings.Cut(text, "\x1b")
		if !found {
			return style
		}
		var codes string
		codes, text, _ = strings.Cut(rest, "m")
		style += "\x1b" + codes + "m"
	}
}
