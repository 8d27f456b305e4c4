// Package envvar fills environment variables into settings, so that a file needs no secret.
package envvar

import (
	"cmp"
	"os"
	"regexp"
	"strings"
)

// Expand fills in ${NAME}, ${env:NAME} and ${NAME:-default}. It also returns the values used,
// by name, and the name of a variable that is not set and has no default. A value loses
// the space around it, such as the line break of a key that was read from a file.
func Expand(text string) (filled string, used map[string]string, missing string) {
	if !strings.Contains(text, "${") {
		return text, nil, ""
	}
	used = map[string]string{}
	variable := regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-([^}]*))?\}`)
	filled = variable.ReplaceAllStringFunc(text, func(use string) string {
		parts := variable.FindStringSubmatch(use)
		name, hasDefault, fallback := parts[1], parts[2] != "", parts[3]
		value, set := os.LookupEnv(name)
		if !set && !hasDefault {
			missing = name
		}
		used[name] = strings.TrimSpace(value)
		return cmp.Or(used[name], fallback)
	})
	return filled, used, missing
}
