package tui

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/front/draft"
)

// A completer offers commands after a leading /, and files and characters after an @.
type completer struct {
	menu
	// word is what is being completed, and from is its offset in the input.
	word string
	from int
}

func commandChoices(commands []control.Command) []control.Choice {
	var rows []control.Choice
	for _, command := range commands {
		rows = append(rows, control.Choice{Value: "/" + command.Name, Detail: command.Help})
	}
	return rows
}

// follow updates the offers for the word before the caret. A dismissed list
// stays away until that word changes.
func (c *completer) follow(e *editor, commands []control.Command, complete func(prefix string) []control.Choice) {
	from := len(strings.TrimRightFunc(e.text[:e.caret], notSpace))
	if at := strings.LastIndexByte(e.text[from:e.caret], '@'); at > 0 && e.text[from+at-1] > unicode.MaxASCII {
		from += at
	}
	word := e.text[from:e.caret]
	if word == c.word && from == c.from {
		return
	}
	*c = completer{word: word, from: from}
	switch {
	case strings.HasPrefix(word, "@"):
		c.rows = complete(word[1:])
	case strings.HasPrefix(word, "/") && word == e.text:
		// Only names count: Enter on "/tmp" must not run a command whose help holds it.
		command, _ := control.ParseCommand(word)
		for _, row := range commandChoices(commands) {
			if row.Value == "/"+command.Name {
				c.rows = slices.Insert(c.rows, 0, row)
			} else if strings.HasPrefix(row.Value, strings.ToLower(word)) {
				c.rows = append(c.rows, row)
			}
		}
	}
}

// accept puts the selected offer in the editor, and reports whether it is a
// whole command, or adds nothing to what was typed.
func (c *completer) accept(e *editor, status control.Status) (whole bool) {
	value := c.rows[c.selected].Value
	if c.word[0] == '@' {
		value = "@" + draft.Quote(value)
		whole = value == c.word
	} else {
		whole = !needsArgument(value, status)
	}
	if !strings.HasSuffix(value, "/") {
		value += " "
	}
	e.replace(c.from, e.caret, "")
	e.insert(value)
	return whole
}

// needsArgument holds for an own command with any hint, since sending one without its arguments costs a turn.
func needsArgument(line string, status control.Status) bool {
	if slices.ContainsFunc(status.OwnCommands, func(c control.Command) bool { return "/"+c.Name == line && c.Args != "" }) {
		return true
	}
	return slices.ContainsFunc(control.Commands(), func(c control.Command) bool {
		return "/"+c.Name == line && c.Args != "" && c.Args[0] != '['
	})
}
