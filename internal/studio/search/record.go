package search

import (
	"slices"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

// OfItem returns what is searched of a library item.
func OfItem(it library.Item) Result {
	return Result{Kind: string(it.Kind), Slug: it.Slug, Name: it.Name, Description: it.Description, Tags: it.Tags, aliases: it.Aliases()}
}

// OfSpace returns what is searched of a space.
func OfSpace(s space.Space) Result {
	return Result{Kind: "space", Slug: s.ID, Name: s.Name, Description: words.Line(s.Description), Tags: s.Tags}
}

// OfArtifact returns what is searched of an artifact's slug.
func OfArtifact(slug, asked string) Result {
	return Result{Kind: "artifact", Slug: slug, Name: slug, Description: asked}
}

// Finds reports whether [Query.Run] would return a record, if it also went by some more names.
func (q Query) Finds(r Result, more ...string) bool {
	if len(q.with.terms)+len(q.with.tags)+len(q.without.terms)+len(q.without.tags) == 0 {
		return q.wants(r.Kind) // which spares folding its text
	}
	_, ok := q.score(r, slices.Concat(r.aliases, more))
	return ok && q.wants(r.Kind)
}
