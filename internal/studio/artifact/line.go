package artifact

import (
	"fmt"
	"strings"
)

const (
	linePrefix = "line-"
	lineDigits = 24
)

// LineSlug is where a spoken line is kept, so that it is found without a search.
func LineSlug(text, voice, model string) string {
	return linePrefix + Hash(fmt.Appendf(nil, "%q %q %q", text, voice, model))[:lineDigits]
}

// IsLine reports whether a slug is a [LineSlug].
func IsLine(slug string) bool {
	digits, ok := strings.CutPrefix(slug, linePrefix)
	return ok && len(digits) == lineDigits && strings.Trim(digits, "0123456789abcdef") == ""
}
