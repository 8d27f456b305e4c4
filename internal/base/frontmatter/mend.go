package frontmatter

import (
	"slices"
	"strings"
)

// mend rewrites front matter that other agents read though it isn't YAML. The
// description becomes one quoted line, and fields that aren't used are blanked.
// The other used fields stay as written, so a fault in one is still an error.
func mend(front string, used []string) string {
	lines := strings.Split(front, "\n")
	var field, description string
	descriptionAt := -1
	for i, line := range lines {
		key, value := cutField(line)
		indented := strings.IndexAny(line, " \t") == 0
		inExample := strings.Count(description, "<example>") > strings.Count(description, "</example>")
		switch {
		case key == "description" && !indented && descriptionAt < 0:
			field, descriptionAt = key, i
			description = strings.TrimLeft(value, "|>+- ")
			continue
		case slices.Contains(used, key) && (!indented || !slices.Contains(used, field)):
			field = key // even indented by mistake: it may be a restriction, which must not be blanked
		case key != "" && !indented && (field != "description" || !inExample):
			field = key
		}
		if field == "description" && key != "description" {
			description += " " + strings.TrimSpace(line)
			lines[i] = ""
		} else if field != "" && !slices.Contains(used, field) {
			lines[i] = ""
		}
	}
	if descriptionAt >= 0 {
		lines[descriptionAt] = "description: " + quote(unquote(description))
	}
	return strings.Join(lines, "\n")
}

// cutField returns the key, in lower case, of a line like `key: value`, or "".
func cutField(line string) (key, value string) {
	key, value, found := strings.Cut(line, ":")
	key = strings.ToLower(unquote(key))
	if !found || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" || strings.Contains(key, " ") {
		return "", ""
	}
	return key, strings.TrimSpace(value)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
