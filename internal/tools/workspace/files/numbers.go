package files

import (
	"strconv"
	"strings"
)

// Numbered puts each line's number and a tab before it, counting from first.
func Numbered(text string, first int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strconv.Itoa(first))
		out.WriteByte('\t')
		out.WriteString(line)
		first++
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// plain words a read for the model. What has no number is not the file's text.
func (r readResult) plain(first int) string {
	text := Numbered(r.Content, first)
	if text == "" {
		text = "[The file is empty.]"
	}
	if r.Note != "" {
		text += "\n[" + r.Note + "]"
	}
	if r.Instructions != "" {
		text += "\n\n" + r.Instructions
	}
	return text
}

// withoutNumbers takes off what [Numbered] put on, and counts the lines that had it.
func withoutNumbers(text string) (bare string, numbered int) {
	var out strings.Builder
	for line := range strings.Lines(text) {
		number, rest, found := strings.Cut(line, "\t")
		if _, err := strconv.ParseUint(strings.TrimLeft(number, " "), 10, 32); found && err == nil {
			line = rest
			numbered++
		}
		out.WriteString(line)
	}
	return out.String(), numbered
}

// copiedNumbers reports whether old, which text lacks, would be there but for its line numbers.
func copiedNumbers(text, old string) bool {
	bare, numbered := withoutNumbers(old)
	if numbered == 0 {
		return false
	}
	// In a table whose rows start with numbers, they are the file's own.
	_, own := withoutNumbers(text)
	return own == 0 || strings.Contains("\n"+text, "\n"+bare)
}
