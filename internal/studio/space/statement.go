package space

import (
	"slices"
	"strings"
)

// A Statement is a list item or a paragraph of a document.
type Statement struct {
	Text string
	// Headings are those above it, outermost first, without the document's title.
	Headings []string
}

// Statements returns what a document says, without its placeholders and comments.
func Statements(markdown string) []Statement {
	var all []Statement
	var headings [7]string
	continues := false
	for line := range strings.Lines(withoutPlaceholders(markdown)) {
		trimmed := strings.TrimSpace(line)
		text, isItem := cutBullet(trimmed)
		level := headingLevel(line)
		switch {
		case level == 1 && (sameTitle(line, "Canon") || sameTitle(line, "设定")):
			// The document's title says nothing of what is under it.
		case level > 0:
			clear(headings[level:])
			headings[level] = strings.Trim(trimmed, "# ")
		case strings.Trim(trimmed, "-*_=`~|: ") == "" || strings.HasPrefix(trimmed, "<!--"):
			// A blank line or a rule only ends the statement before it.
		case continues && !isItem:
			all[len(all)-1].Text += " " + text
			continue
		default:
			above := slices.DeleteFunc(slices.Clone(headings[:]), func(heading string) bool { return heading == "" })
			all = append(all, Statement{Text: text, Headings: above})
			continues = true
			continue
		}
		continues = false
	}
	return all
}

func cutBullet(line string) (text string, isItem bool) {
	rest := strings.TrimLeft(line, "0123456789")
	if len(rest) < len(line) {
		text, isItem = strings.CutPrefix(rest, ". ")
	} else {
		text = strings.TrimLeft(line, "-*+•")
		isItem = len(text) < len(line) && (strings.HasPrefix(text, " ") || line[0] != '*')
	}
	if !isItem {
		return line, false
	}
	return strings.TrimSpace(text), true
}

// IsVisualStyle reports whether a heading is that of canon's Visual Style.
func IsVisualStyle(heading string) bool {
	return sameTitle(heading, "Visual Style") || sameTitle(heading, "视觉风格")
}
