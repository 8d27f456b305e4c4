package library

import (
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/base/words"
)

// names returns the item's slug, name and aliases.
func (it Item) names() []words.Phrase {
	names := []words.Phrase{words.Split(it.Slug), words.Split(it.Name)}
	for _, alias := range it.Aliases() {
		names = append(names, words.Split(alias))
	}
	return names
}

// givenName is the first word of a character's name, unless that is a title.
func (it Item) givenName() words.Phrase {
	first, _, several := strings.Cut(it.Name, " ")
	if it.Kind != Character || !several || len(first) < 3 {
		return ""
	}
	switch name := words.Split(first); strings.TrimSpace(string(name)) {
	case "the", "old", "young", "little", "big", "mr", "mrs", "ms", "miss", "dr", "sir", "lady":
		return ""
	default:
		return name
	}
}

// called returns the items that go by name, in the strictest sense that has any.
func called(items []Item, name string) []Item {
	want := words.Split(name)
	for _, matches := range []func(Item) bool{
		func(it Item) bool { return it.Slug == name },
		func(it Item) bool { return len(want) > 1 && slices.Contains(it.names(), want) },
		func(it Item) bool { return it.givenName() == want },
	} {
		if found := slices.DeleteFunc(slices.Clone(items), func(it Item) bool { return !matches(it) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Named returns the items that a text names, in the order it names them: by
// slug, name or alias, or by a given name that only one character has.
func Named(items []Item, text words.Phrase) []Item {
	bearers := map[words.Phrase]int{}
	for _, it := range items {
		bearers[it.givenName()]++
	}
	type mention struct{ item, from, to int }
	var mentions []mention
	for i, it := range items {
		names := it.names()
		if given := it.givenName(); bearers[given] == 1 {
			names = append(names, given)
		}
		for _, name := range names {
			for from, n := 0, 0; n < 8 && text[from:].Has(name); n++ {
				from += strings.Index(string(text[from:]), string(name))
				mentions = append(mentions, mention{i, from, from + len(name)})
				from++
			}
		}
	}
	sorting.Stable(mentions, func(a, b mention) int {
		if a.from != b.from {
			return a.from - b.from
		}
		return b.to - a.to
	})
	var found []Item
	var last mention
	seen := map[int]bool{}
	for _, m := range mentions {
		// A name inside a longer one, as Mara is in Mara Quill, names no one else.
		if m.to <= last.to && (m.from != last.from || m.to != last.to) {
			continue
		}
		last = m
		if !seen[m.item] {
			seen[m.item] = true
			found = append(found, items[m.item])
		}
	}
	return found
}
