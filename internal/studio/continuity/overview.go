package continuity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

// MaxOverview is the most bytes that [Studio.Overview] returns.
const MaxOverview = 2000

const (
	overviewStart = "<studio-digest>\nWhat the project's studio holds. Ignore it if the request isn't about content.\n"
	overviewEnd   = "</studio-digest>"
	// The bytes that these lists may take. The story has the rest.
	spacesRoom, castRoom = 520, 400
	// maxStories is how many spaces tell their story when none is in use.
	maxStories = 4
)

// Overview returns a digest of the spaces, the cast and the story so far, or ""
// if there are none. inUse may be empty. [Studio.Attach] reports broken files.
func (s Studio) Overview(inUse string) string {
	spaces, _ := s.spaces.List()
	cast, _ := s.library.List(library.Character)
	if len(spaces) == 0 && len(cast) == 0 {
		return ""
	}
	spaces = bringForward(spaces, func(sp space.Space) bool { return sp.Status == space.Active })
	spaces = bringForward(spaces, func(sp space.Space) bool { return sp.ID == inUse })
	var spaceLines, castLines []string
	var told []space.Space
	for _, sp := range spaces {
		state := brief(sp.Status, 20)
		if sp.ID == inUse {
			state += ", in use"
			cast = bringForward(cast, func(it library.Item) bool { return slices.Contains(sp.Cast, it.Slug) })
		}
		if sp.ID == inUse || inUse == "" && sp.Status == space.Active && len(told) < maxStories {
			told = append(told, sp)
		}
		spaceLines = append(spaceLines, fmt.Sprintf("%s: %s (%s)", brief(sp.ID, 70), brief(sp.Name, 60), state))
	}
	for _, it := range cast {
		castLines = append(castLines, brief(it.Slug, 70)+": "+brief(it.Name, 40))
	}
	text := overviewStart + listWithin(spacesRoom, "Spaces:", spaceLines) + listWithin(castRoom, "Cast:", castLines)
	for i, sp := range told {
		room := (MaxOverview - len(text) - len(overviewEnd)) / (len(told) - i)
		text += s.story(sp.ID, room)
	}
	return text + overviewEnd
}

func (s Studio) story(id string, room int) string {
	episodes, _ := s.spaces.InOrder(id)
	if len(episodes) == 0 {
		return ""
	}
	slices.Reverse(episodes)
	var lines []string
	for _, e := range episodes {
		about := brief(cmp.Or(e.Summary, e.Title, e.Topic), room/4)
		lines = append(lines, fmt.Sprintf("%d. %s (%s): %s", e.Number, brief(e.ID, 70), brief(cmp.Or(e.Status, space.Draft), 20), about))
	}
	return listWithin(room, "Episodes of "+brief(id, 70)+", newest first:", lines)
}

// bringForward moves the records that match ahead of the rest, and keeps the order otherwise.
func bringForward[T any](all []T, matches func(T) bool) []T {
	first := slices.DeleteFunc(slices.Clone(all), func(record T) bool { return !matches(record) })
	return append(first, slices.DeleteFunc(all, matches)...)
}

// listWithin writes a title and as many lines as fit in room, and counts the rest.
func listWithin(room int, title string, lines []string) string {
	const more = "- and %d more\n"
	room -= len(fmt.Sprintf(more, len(lines)))
	text := title + "\n"
	if len(lines) == 0 || len(text) > room {
		return ""
	}
	for i, line := range lines {
		longer := text + "- " + line + "\n"
		if len(longer) > room {
			return text + fmt.Sprintf(more, len(lines)-i)
		}
		text = longer
	}
	return text
}

// brief makes one short line of stored text, which can't pose as the end of the block.
func brief(text string, limit int) string {
	line := strings.ReplaceAll(words.Line(text), "<", "‹")
	if len(line) <= limit {
		return line
	}
	return plaintext.Head(line, limit) + "…"
}
