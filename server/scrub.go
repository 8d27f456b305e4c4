package server

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

var credentials = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:sk-[\w*-]{8,}|AIza[\w-]{20,})` +
		`|(?i:(\bbearer )[\w.~+/=-]{12,}|([?&](?:api_?)?(?:key|token)=|\bpassword=)[^\s&"]+)` +
		`|(://[^\s/:@]*:)[^\s/@]+(@)`)
})

var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(KEY|TOKEN|SECRET|PASSWORD)$`)
})

// scrub takes stacks and keys out of an error's text. Libraries quote URLs and
// headers in their errors, and handlers pass those on.
func scrub(text string) string {
	if before, after, ok := strings.Cut(text, "goroutine "); ok && strings.Contains(after, ".go:") {
		text = before
	}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= 12 && secretName().MatchString(name) {
			text = strings.ReplaceAll(text, value, "[redacted]")
		}
	}
	return strings.TrimSpace(credentials().ReplaceAllString(text, "$1$2$3[redacted]$4"))
}
