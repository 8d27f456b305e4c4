package policy

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// A pathPattern covers what it matches and all that is under it.
type pathPattern struct {
	glob string
	// anywhere is set for a bare name, which matches at any depth.
	anywhere bool
	absolute bool
	// literal is text that every match holds, for a quick refusal.
	literal string
}

func (p *Policy) parsePathPattern(text string) (pathPattern, error) {
	glob := filepath.ToSlash(strings.TrimSpace(text))
	if glob == "~" || strings.HasPrefix(glob, "~/") {
		glob = escapeGlob(filepath.ToSlash(p.home)) + glob[1:]
	}
	switch {
	case glob == "":
		return pathPattern{}, errors.New("the pattern is empty")
	case glob[0] == '!':
		return pathPattern{}, errors.New("a pattern can't be negated; list what it should cover")
	case !doublestar.ValidatePattern(glob):
		return pathPattern{}, errors.New(`the pattern has an unclosed [ or {, or ends in \`)
	}
	pattern := pathPattern{
		glob:     path.Clean(glob),
		anywhere: !strings.Contains(strings.TrimSuffix(glob, "/"), "/"),
		absolute: path.IsAbs(glob) || filepath.IsAbs(glob),
	}
	if !strings.ContainsAny(glob, `[{\`) {
		for piece := range strings.FieldsFuncSeq(pattern.glob, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
			if len(piece) > len(pattern.literal) {
				pattern.literal = piece
			}
		}
	}
	return pattern, nil
}

func (t pathPattern) folded() pathPattern {
	t.glob, t.literal = strings.ToLower(t.glob), strings.ToLower(t.literal)
	return t
}

// matches takes a path with slashes.
func (t pathPattern) matches(name string) bool {
	if t.glob == "." {
		return true
	}
	// A rule holds whether a name is stored composed or decomposed.
	name, t.glob, t.literal = norm.NFC.String(name), norm.NFC.String(t.glob), norm.NFC.String(t.literal)
	if !strings.Contains(name, t.literal) {
		return false
	}
	for name != "" {
		slash := strings.LastIndexByte(name, '/')
		subject := name
		if t.anywhere {
			subject = name[slash+1:]
		}
		if doublestar.MatchUnvalidated(t.glob, subject) {
			return true
		}
		name = name[:max(slash, 0)]
	}
	return false
}

func escapeGlob(text string) string { return escape(text, `\*?[]{}`) }

func escape(text, special string) string {
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte(special, text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

// withSlashes reads restrictions that are written with Windows' separator, which
// would otherwise guard nothing. Where a backslash may be an escape, as in
// `data\*`, both readings hold. A rule for commands stays as it is.
func withSlashes(restrictions []string) (all []string) {
	for _, text := range restrictions {
		tool, _, isRule := strings.Cut(strings.ToLower(text), "(")
		forCommands := isRule && slices.Contains([]string{shellTool, "run_command"}, strings.TrimSpace(tool))
		endsInOne := strings.HasSuffix(strings.TrimRight(text, ") "), `\`)
		if forCommands || !endsInOne {
			all = append(all, text)
		}
		if !forCommands && strings.Contains(text, `\`) {
			all = append(all, strings.ReplaceAll(text, `\`, "/"))
		}
	}
	return all
}
