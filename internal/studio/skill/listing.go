package skill

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/sorting"
)

const (
	maxListing     = 4000
	maxDescription = 300
	maxSuggestions = 12
)

// Listing is the skills' part of the system prompt: names and descriptions, in
// at most 4,000 bytes however many there are. It starts no program.
func (s *Set) Listing() string {
	const (
		head = "Skills (load one that fits with compile_skill, and follow it):\n"
		tail = "There are more: give compile_skill a keyword to find them.\n"
	)
	skills, _ := s.Native()
	skills = slices.DeleteFunc(skills, func(i Info) bool { return i.userOnly })
	// The built-in skills are last, and must survive a crowd.
	sorting.Stable(skills, func(a, b Info) int { return rank(a.Source == FromBuiltin) - rank(b.Source == FromBuiltin) })
	room := maxListing - len(head) - len(tail)
	text, whole := lines(skills, maxDescription, room)
	if !whole {
		text, whole = lines(skills, 80, room)
	}
	if !whole || hasSkillplus() {
		text += tail
	}
	return head + text
}

func rank(first bool) int {
	if first {
		return 0
	}
	return 1
}

func lines(skills []Info, width, room int) (text string, whole bool) {
	var out strings.Builder
	for _, skill := range skills {
		line := "- " + plaintext.Line(skill.Name, 140) + ": " + plaintext.Line(skill.Description, width) + "\n"
		if out.Len()+len(line) > room {
			return out.String(), false
		}
		out.WriteString(line)
	}
	return out.String(), true
}

// suggest lists the skills that share most words with a name that none has.
func (s *Set) suggest(ctx context.Context, name string) string {
	skills, _ := s.List(ctx)
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	score := func(skill Info) (n int) {
		for _, word := range words {
			if strings.Contains(strings.ToLower(skill.Name+" "+skill.Description), word) {
				n++
			}
		}
		return n
	}
	sorting.Stable(skills, func(a, b Info) int { return score(b) - score(a) })
	text, _ := lines(skills[:min(len(skills), maxSuggestions)], 120, maxListing)
	return "the nearest are:\n" + strings.TrimSuffix(text, "\n")
}
