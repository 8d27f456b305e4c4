// Package plaintext makes text from files, commands and models safe to show,
// and cuts and counts it for messages.
package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Clean returns valid UTF-8 with no escape sequences, and no control
// characters but newline and tab, so that it can't drive a terminal.
func Clean(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if hidden(r) {
			return -1
		}
		return r
	}, ansi.Strip(text))
}

// Reveal is [Clean] for a command or a diff that a person must judge: nothing
// is removed, and each hidden character becomes a visible one.
func Reveal(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !hidden(r):
			return r
		case r < ' ':
			return '\u2400' + r
		default:
			return utf8.RuneError
		}
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Line returns clean text on one line of at most width cells.
func Line(text string, width int) string {
	text = Clean(text[:min(len(text), 32*width+1024)])
	return ansi.Truncate(strings.Join(strings.Fields(text), " "), width, "…")
}

// hidden covers controls, and the marks that reorder text on the screen.
func hidden(r rune) bool {
	return r != '\n' && r != '\t' && unicode.IsControl(r) || r >= '\u202A' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069'
}

// ShellWord returns text as one word of a shell, quoted if need be.
func ShellWord(text string) string {
	if text != "" && !strings.ContainsAny(text, " \t\r\n'\"\\$`;&|<>()*?[]{}~#!") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
