package policy

import (
	"cmp"
	"slices"
	"strings"
)

// The placeholder says what it is, so that a model doesn't take it for the file's text.
const placeholder = "[rind:" + "redacted]"

func worthRedacting(secrets []string) []string {
	kept := slices.DeleteFunc(slices.Clone(secrets), isStandIn)
	slices.SortFunc(kept, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return kept
}

// HasPlaceholder reports whether text holds what [Policy.Redact] puts in a secret's place.
func HasPlaceholder(text string) bool { return strings.Contains(text, placeholder) }

// Redact replaces the configured keys, well-known kinds of token and the
// bodies of private keys. JSON stays valid and lines keep their numbers.
func (p *Policy) Redact(text string) string {
	for _, secret := range p.secrets {
		text = strings.ReplaceAll(text, secret, placeholder)
	}
	return redactTokens(redactKeyBlocks(text))
}

// tokenShape returns the length of a known token's prefix at the start of
// word, and the least that must follow it.
func tokenShape(word string) (prefix, least int) {
	for _, shape := range [...]struct {
		prefix string
		least  int
	}{
		{"sk-", 20}, {"sk_live_", 16}, {"rk_live_", 16}, {"AIza", 35}, {"AKIA", 16}, {"ASIA", 16},
		{"ghp_", 30}, {"gho_", 30}, {"ghu_", 30}, {"ghs_", 30}, {"ghr_", 30}, {"github_pat_", 30},
		{"glpat-", 20}, {"gsk_", 40}, {"xai-", 40}, {"xoxb-", 20}, {"xoxp-", 20}, {"hf_", 30}, {"npm_", 36},
	} {
		if strings.HasPrefix(word, shape.prefix) {
			return len(shape.prefix), shape.least
		}
	}
	return 0, 0
}

const minToken = 20

func redactTokens(text string) string {
	var out strings.Builder
	copied := 0
	// Every token is at least minToken bytes long, so testing one byte in minToken finds them all.
	for probe := minToken - 1; probe < len(text); probe += minToken {
		if !tokenByte(text[probe]) {
			continue
		}
		start, end := probe, probe
		for start > 0 && tokenByte(text[start-1]) {
			start--
		}
		for end < len(text) && tokenByte(text[end]) {
			end++
		}
		if start > 0 && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0 {
			start++ // an escape in JSON
		}
		for start < end && text[start] == '-' { // a removed line of a diff
			start++
		}
		probe = end
		if end-start >= minToken && isToken(text[start:end]) {
			out.WriteString(text[copied:start])
			out.WriteString(placeholder)
			copied = end
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// isToken tells a key from a name such as sk-learn-model-selection-guide by
// its long run of mixed characters.
func isToken(word string) bool {
	prefix, least := tokenShape(word)
	if prefix == 0 || len(word)-prefix < least {
		return false
	}
	if word[0] == 'A' {
		return word[2] == 'z' || len(word) == prefix+least && word == strings.ToUpper(word)
	}
	for run := range strings.FieldsFuncSeq(word[prefix:], func(r rune) bool { return r == '-' || r == '_' }) {
		if len(run) >= 16 || len(run) >= 8 && strings.ContainsAny(run, "0123456789") && run != strings.ToLower(run) {
			return true
		}
	}
	return false
}

func tokenByte(c byte) bool { return alphanumeric(c) || c == '-' || c == '_' }

func alphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// redactKeyBlocks hides the base64 between a private key's markers. It goes by
// runs of base64, not by lines, since the block may be numbered, in a diff, in
// JSON, or cut off at either end.
func redactKeyBlocks(text string) string {
	const marker = "PRIVATE KEY"
	if !strings.Contains(text, marker) {
		return text
	}
	var out strings.Builder
	inside := false
	for {
		before, after, found := strings.Cut(text, marker)
		head := before[max(len(before)-len("-----BEGIN SSH2 ENCRYPTED "), 0):]
		end := strings.LastIndex(head, "-END ")
		ends, body := found && end >= 0, before
		if ends {
			body = before[:len(before)-len(head)+end]
		}
		redacted := body
		if inside || ends {
			redacted = redactBase64(body, fullLine)
		}
		// Source code that names both markers has more than base64 between them.
		if ends && (redacted != body || inside && !strings.ContainsAny(body, "(){};")) {
			redacted = redactBase64(body, shortLine)
		}
		out.WriteString(redacted + before[len(body):])
		if !found {
			return out.String()
		}
		out.WriteString(marker)
		inside, text = strings.Contains(head, "-BEGIN "), after
	}
}

// The least lengths of a run of base64 that is taken for part of a key.
const (
	fullLine  = 40
	shortLine = 10
)

// redactBase64 replaces each run of at least least base64 characters.
func redactBase64(text string, least int) string {
	var out strings.Builder
	for i := 0; i < len(text); {
		end := i
		for end < len(text) && (alphanumeric(text[end]) || strings.IndexByte("+/=", text[end]) >= 0) {
			end++
		}
		switch {
		case end-i >= least:
			if text[i] == '+' && i > 0 && text[i-1] == '\n' { // perhaps a diff's mark
				out.WriteByte('+')
			}
			out.WriteString(placeholder)
		case end > i:
			out.WriteString(text[i:end])
		default:
			end++
			if text[i] == '\\' && end < len(text) { // an escape in JSON stays whole
				end++
				if text[i+1] == 'u' {
					end = min(end+4, len(text))
				}
			}
			out.WriteString(text[i:end])
		}
		i = end
	}
	return out.String()
}
