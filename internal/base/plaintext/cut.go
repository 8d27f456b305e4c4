package plaintext

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Head returns at most limit bytes of text, without cutting a character.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:runeStart(text, limit)]
}

// Around returns about limit bytes of text that take in the offset at, with an
// ellipsis for each end that is cut.
func Around(text string, at, limit int) string {
	start := runeStart(text, max(min(at-limit/4, len(text)-limit), 0))
	part := Head(text[start:], limit)
	if start+len(part) < len(text) {
		part += "…"
	}
	if start > 0 {
		part = "…" + part
	}
	return strings.ToValidUTF8(part, "\uFFFD")
}

func runeStart(text string, at int) int {
	for back := 1; back < utf8.UTFMax && at > 0 && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// FirstLines returns the first count lines of text, or all that it has.
func FirstLines(text string, count int) string {
	end := 0
	for ; count > 0; count-- {
		next := strings.IndexByte(text[end:], '\n')
		if next < 0 {
			return text
		}
		end += next + 1
	}
	return text[:end]
}

// CountLines counts a last line that has no newline too.
func CountLines(text string) int {
	count := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		count++
	}
	return count
}
