// Package slug makes and checks the names of records: slugs, ids and tags.
package slug

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rind/rind/internal/base/words"
)

// Limits, in bytes and in tags to a record.
const (
	MaxLength = 64
	MaxTags   = 10
)

// Valid reports whether s is a slug: 2 to 64 lower-case letters, digits and
// single inner hyphens, starting with a letter. A slug is safe as a file name.
func Valid(s string) bool {
	return len(s) >= 2 && len(s) <= MaxLength && s[0] >= 'a' && s[0] <= 'z' &&
		!strings.HasSuffix(s, "-") && !strings.Contains(s, "--") &&
		!strings.ContainsFunc(s, func(r rune) bool { return r != '-' && !plain(r) })
}

func plain(r rune) bool { return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' }

// Check is [Valid] as an error, in which what names the value, such as "space id".
func Check(what, s string) error {
	if Valid(s) {
		return nil
	}
	return fmt.Errorf("%s %.80q must be 2 to %d lower-case letters, digits and single hyphens, starting with a letter; try %q",
		what, s, MaxLength, From(s))
}

// From makes a slug of any text. Where letters had to be left out, as Chinese
// ones are, a hash of the text keeps different texts apart.
func From(text string) string {
	folded := fold(text)
	suffix := ""
	if strings.ContainsFunc(folded, func(r rune) bool { return unicode.IsLetter(r) && !plain(r) }) {
		sum := sha256.Sum256([]byte(folded))
		suffix = fmt.Sprintf("-%x", sum[:3])
	}
	return join(Of("item", text), suffix)
}

// Of makes a slug of what it can use of a text. If that can't start one, word goes before it.
func Of(word, text string) string {
	s := strings.Join(strings.FieldsFunc(fold(text), func(r rune) bool { return !plain(r) }), "-")
	if len(s) < 2 || s[0] <= '9' {
		s = word + "-" + s
	}
	return join(s, "")
}

func fold(text string) string { return strings.ReplaceAll(words.Fold(text), "'", "") }

func join(base, suffix string) string {
	return strings.TrimRight(base[:min(len(base), MaxLength-len(suffix))], "-") + suffix
}

// Free returns the first of base, base-2, base-3... that isn't taken. The
// caller holds a lock until it has used the name, or else taken claims it.
func Free(base string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = join(base, "-"+strconv.Itoa(n))
	}
	return name
}

// StampLayout is the layout of a [Stamp].
const StampLayout = "20060102-150405"

// Stamp writes a time as ids and folder names hold it. Pass the result through [Free].
func Stamp(t time.Time) string { return t.UTC().Format(StampLayout) }

// Tags returns typed tags in kebab case, without repeats. One entry may hold
// several, with commas. More than [MaxTags] is an error, returned with all of them.
func Tags(typed []string) ([]string, error) {
	var tags []string
	for _, tag := range words.List(strings.Join(typed, ",")) {
		tag = words.Kebab(tag)
		if len(tag) > MaxLength {
			return nil, fmt.Errorf("the tag %.20q… is over %d bytes; put long text in the description", tag, MaxLength)
		} else if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if len(tags) > MaxTags {
		return tags, fmt.Errorf("%d tags is more than the limit of %d; keep the most telling ones", len(tags), MaxTags)
	}
	return tags, nil
}
