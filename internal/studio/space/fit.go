package space

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/sorting"
)

const (
	cutMark = " […]"
	// keyCost covers a part's key, brackets and entry in Truncated.
	keyCost = 64
	// memoryLimit is to memory items what a [Selection]'s limits are to the rest.
	memoryLimit = 20
)

// A part is a field of a packet that can be filled a little at a time.
type part struct {
	name string
	// share is the fraction of the budget that it gets before any part gets more, as 1/share.
	share int
	// grow adds what fits in room. It returns the bytes used, and whether the part is now whole.
	grow func(room int) (used int, whole bool)
}

// fit cuts a ranked packet to its budget. Every part first gets a share, so
// that long canon can't crowd out all feedback; the rest goes by authority.
func (p Packet) fit() Packet {
	want := p.Selection
	short := want.Budget / 64
	out := Packet{ProjectID: clip(p.ProjectID, 70), Authority: p.Authority, Space: p.Space, Selection: want}
	out.Selection.Query = clip(want.Query, short)
	clipAll(short, &out.Space.Name, &out.Space.Platform, &out.Space.Audience, &out.Space.Status, &out.Space.Description)
	if size(out.Space.Tags) > 2*short {
		out.Space.Tags = nil
	}
	clipAll(short, &out.Space.Size, &out.Space.Layout, &out.Space.Font, &out.Space.Language, &out.Space.Narrator)
	if size(out.Space.Cast) > 2*short {
		out.Space.Cast = nil
	}
	founding := p.founding()
	long := want.Budget / 16
	decision := func(d *Decision) bool {
		cutText := clipAll(2*long, &d.Decision)
		cutRest := clipAll(short, &d.ID, &d.Scope, &d.Target, &d.Reason, &d.About, &d.Supersedes)
		return cutText || cutRest
	}
	// The founding decision goes in before anything else is weighed.
	first := list("recent_decisions", 1, &out.Decisions, p.Decisions[:founding], 1, decision)
	_, foundingWhole := first.grow(want.Budget)
	parts := []part{
		text("canon", 3, &out.Canon, p.Canon),
		list("recent_decisions", 4, &out.Decisions, p.Decisions[founding:], want.DecisionLimit-founding, decision),
		recapPart(&out.LastEpisode, p.LastEpisode, long/3),
		list("assets", 24, &out.Assets, p.Assets, want.AssetLimit, func(a *Asset) bool {
			return clipAll(long/4, &a.Description, &a.ReusePolicy)
		}),
		list("recent_feedback", 24, &out.Feedback, p.Feedback, want.FeedbackLimit, func(f *Feedback) bool {
			return clipAll(long/4, &f.Signal, &f.Evidence, &f.Recommendation)
		}),
		list("recent_episodes", 24, &out.Episodes, p.Episodes, want.EpisodeLimit, func(e *Episode) bool {
			cut := clipAll(long/4, &e.Title, &e.Summary, &e.Topic, &e.Brief)
			if size(e.Shots)+size(e.Outputs) > long {
				e.Shots = nil
				e.Outputs = nil
				cut = true
			}
			return cut
		}),
		list("memory_items", 24, &out.MemoryItems, p.MemoryItems, memoryLimit, func(m *MemoryItem) bool {
			return clipAll(long/3, &m.Content)
		}),
		text("plan", 48, &out.Plan, p.Plan),
		text("memory", 48, &out.Notes, p.Notes),
		text("compaction", 48, &out.Summary, p.Summary),
		text("assumptions", 48, &out.Assumptions, p.Assumptions),
	}
	room := want.Budget - size(out) - len(parts)*keyCost
	for _, part := range parts {
		used, _ := part.grow(min(room, want.Budget/part.share))
		room -= used
	}
	for _, part := range parts {
		used, whole := part.grow(room)
		room -= used
		if !whole || part.name == first.name && !foundingWhole {
			out.Selection.Truncated = append(out.Selection.Truncated, part.name)
		}
	}
	sorting.Stable(out.Decisions, func(a, b Decision) int { return a.CreatedAt.Compare(b.CreatedAt) })
	sorting.Stable(out.Episodes, func(a, b Episode) int { return cmp.Compare(b.Number, a.Number) })
	sorting.Stable(out.Feedback, func(a, b Feedback) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return out
}

func text(name string, share int, into *string, whole string) part {
	return part{name, share, func(room int) (int, bool) {
		had := size(*into)
		if longer := clip(whole, had+room-len(`""`)); size(longer) > had {
			*into = longer
		}
		return size(*into) - had, *into == whole
	}}
}

// list takes records in order. shorten cuts a record's long texts, and reports whether it did.
func list[T any](name string, share int, into *[]T, ranked []T, limit int, shorten func(*T) bool) part {
	cut := len(ranked) > limit
	ranked = ranked[:min(len(ranked), limit)]
	return part{name, share, func(room int) (used int, whole bool) {
		for ; len(ranked) > 0; ranked = ranked[1:] {
			record := ranked[0]
			cut = shorten(&record) || cut
			cost := size(record) + len(",\n    ")
			if used+cost > room {
				break
			}
			*into = append(*into, record)
			used = used + cost
		}
		return used, len(ranked) == 0 && !cut
	}}
}

// size is the most bytes that a value takes as an element of a list in indented JSON.
func size[T any](value T) int {
	encoded, _ := json.MarshalIndent(value, "    ", "  ") // what was read from JSON encodes
	return len(encoded)
}

// clip cuts text so that it takes at most limit bytes inside a JSON string.
func clip(text string, limit int) string {
	cost, end := 0, 0
	for at, r := range text {
		if cost <= limit-len(cutMark) {
			end = at
		}
		switch {
		case r == '\n' || r == '\t' || r == '"' || r == '\\':
			cost += 2
		case r < ' ' || strings.ContainsRune("<>&\u2028\u2029\uFFFD", r):
			cost += len(`\u0000`)
		default:
			cost += utf8.RuneLen(r)
		}
		if cost > limit && end == 0 {
			return ""
		} else if cost > limit {
			return text[:end] + cutMark
		}
	}
	return text
}

func clipAll(limit int, texts ...*string) (cut bool) {
	for _, text := range texts {
		short := clip(*text, limit)
		*text, cut = short, cut || short != *text
	}
	return cut
}
