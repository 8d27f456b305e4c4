package prompts

import (
	"regexp"
	"strconv"
	"strings"
)

const inlineNote = "Each !`command` above has not been run. Run it yourself first, and take its output as standing there."

// Expand returns the message that the command stands for. Arguments that no placeholder takes go below it.
func (p Prompt) Expand(args string) string {
	words := split(args)
	used := map[int]bool{}
	all := false
	// The last form takes in a whole amount, so that $1.50 stays as it is.
	placeholder := regexp.MustCompile(`\$ARGUMENTS(\[\d+\])?|\$\d+([.,]\d+)?`)
	text := placeholder.ReplaceAllStringFunc(p.body, func(found string) string {
		if found == "$ARGUMENTS" {
			all = true
			return args
		}
		at, err := strconv.Atoi(strings.Trim(found, "$ARGUMENTS[]"))
		if !strings.HasSuffix(found, "]") {
			at--
		}
		if err != nil || at < 0 || at >= len(words) {
			return found
		}
		used[at] = true
		return words[at]
	})
	if !all && len(used) < len(words) {
		text += "\n\nArguments: " + args
	}
	if strings.Contains(p.body, "!`") {
		text += "\n\n" + inlineNote
	}
	return text
}

// split cuts at blanks. A quote counts only where a word starts, so that "don't" opens none.
func split(args string) []string {
	var words []string
	for _, match := range regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`).FindAllStringSubmatch(args, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}
