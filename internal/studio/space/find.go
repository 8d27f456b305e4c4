package space

import (
	"strings"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/base/words"
)

// A Match is a space that a text may be about.
type Match struct {
	Space
	Score int `json:"score"`
	// Named is set when the text holds the space's id or name.
	Named bool `json:"-"`
	// Close is set when it is named, or most of the text's words describe it.
	Close bool `json:"-"`
}

// Find returns the spaces that share words with a sentence, best first. A
// sentence that says nothing in particular, such as "continue", finds them all.
func (s Store) Find(sentence string) ([]Match, error) {
	spaces, err := s.List()
	if len(spaces) == 0 {
		return nil, err
	}
	text := words.Split(sentence)
	terms := text.Terms()
	var matches []Match
	for _, found := range spaces {
		fields := append([]string{found.ID, found.Name, found.Description, found.Platform, found.Audience}, found.Tags...)
		about := words.Split(strings.Join(fields, " "))
		shared := 0
		for _, term := range terms {
			// From three letters on, a word also matches as part of a longer one.
			if part := strings.TrimSpace(string(term)); about.Has(term) || len(part) >= 3 && strings.Contains(string(about), part) {
				shared++
			}
		}
		m := Match{Space: found, Score: 2 * shared, Named: found.namedIn(text)}
		if m.Named {
			m.Score += 10
		}
		if m.Score == 0 && len(terms) > 0 {
			continue
		}
		m.Close = m.Named || 2*shared > len(terms) || len(terms) == 0
		if found.Status == Active {
			m.Score += 3
		}
		matches = append(matches, m)
	}
	sorting.Stable(matches, func(a, b Match) int { return b.Score - a.Score })
	return matches, nil
}

// namedIn takes a name without its filler too: "The Harbour Kitchen Series" is
// named by "harbour kitchen".
func (sp Space) namedIn(text words.Phrase) bool {
	name := words.Split(sp.Name)
	if text.Has(words.Split(sp.ID)) || text.Has(name) {
		return true
	}
	core := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(string(name), " the"), "series "), "系 列 ")
	return strings.Count(core, " ") > 2 && text.Has(words.Phrase(core))
}
