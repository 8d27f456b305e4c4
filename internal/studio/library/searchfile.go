package library

import (
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/words"
)

const searchFile = ".search"

func searchField(line string) (key, value string) {
	at := strings.IndexAny(line, ":：")
	if at < 0 {
		return "", ""
	}
	_, width := utf8.DecodeRuneInString(line[at:])
	return strings.ToLower(strings.TrimSpace(line[:at])), strings.TrimSpace(line[at+width:])
}

func parseSearch(text string) (description string, tags []string) {
	listed := ""
	for line := range strings.Lines(text) {
		switch key, value := searchField(line); key {
		case "description":
			description = value
		case "tags":
			listed += "," + value
		}
	}
	return description, words.List(listed)
}

// formatSearch keeps the comments and unknown lines of the old text.
func formatSearch(old, description string, tags []string) []byte {
	text := "description: " + description + "\n"
	if len(tags) > 0 {
		text += "tags: " + strings.Join(tags, ", ") + "\n"
	}
	for line := range strings.Lines(old) {
		if key, _ := searchField(line); key != "description" && key != "tags" {
			text += strings.TrimSuffix(line, "\n") + "\n"
		}
	}
	return []byte(text)
}
