package files

import (
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// indentHint names the first line of old that is in window with another indentation, or returns "".
// The window starts at line number first.
func indentHint(window, old string, first int) string {
	has := strings.Split(window, "\n")
	for i, line := range strings.Split(old, "\n") {
		if i == len(has) {
			break
		}
		fileIndent, fileText := cutIndent(has[i])
		oldIndent, oldText := cutIndent(line)
		// old may start inside its first line's indentation.
		agrees := fileIndent == oldIndent || i == 0 && strings.HasSuffix(fileIndent, oldIndent)
		if !agrees && oldText != "" && strings.HasPrefix(fileText, oldText) {
			return fmt.Sprintf(" On line %d, the indentation differs: the file has %s where old_text has %s.",
				first+i, describeIndent(fileIndent), describeIndent(oldIndent))
		}
	}
	return ""
}

func cutIndent(line string) (indent, text string) {
	text = strings.TrimLeft(line, " \t")
	return line[:len(line)-len(text)], text
}

func describeIndent(indent string) string {
	switch tabs := strings.Count(indent, "\t"); {
	case indent == "":
		return "none"
	case tabs == 0:
		return plaintext.Count(len(indent), "space")
	case tabs == len(indent):
		return plaintext.Count(tabs, "tab")
	}
	return fmt.Sprintf("tabs and spaces (%q)", indent)
}

// mixedIndentNote warns when new text brings spaces into a file indented only with tabs, or the reverse.
func mixedIndentNote(file, text string) string {
	indents := func(text, with string) bool {
		return strings.HasPrefix(text, with) || strings.Contains(text, "\n"+with)
	}
	const tab, spaces = "\t", "  "
	switch {
	case indents(text, spaces) && indents(file, tab) && !indents(file, spaces):
		return " new_text is indented with spaces, and the file with tabs; edit it again if that wasn't meant."
	case indents(text, tab) && indents(file, spaces) && !indents(file, tab):
		return " new_text is indented with tabs, and the file with spaces; edit it again if that wasn't meant."
	}
	return ""
}
