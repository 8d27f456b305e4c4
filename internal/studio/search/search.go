// Package search finds a project's library items, spaces, episodes, assets and
// artifacts. It reads their files each time, so there is no index to go stale.
package search

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A Result is a record that a query found.
type Result struct {
	Kind        string   `json:"kind"`
	Slug        string   `json:"slug"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	Score       int      `json:"score"`
	// Space is the space of an episode or an asset.
	Space string `json:"space,omitempty"`
	// body is searched, and too long to show.
	body    string
	aliases []string
}

// Run returns what meets the query, by score, kind and slug. It never returns a nil list without an error.
func (q Query) Run(home shelf.Home) ([]Result, error) {
	results := []Result{}
	offer := func(r Result) {
		var ok bool
		r.Score, ok = q.score(r, r.aliases)
		if ok && q.wants(r.Kind) {
			if r.Tags == nil {
				r.Tags = []string{}
			}
			results = append(results, r)
		}
	}
	if err := errors.Join(q.offerItems(library.Store{Home: home}, offer), q.offerSpaces(space.Store{Home: home}, offer)); err != nil {
		return nil, err
	}
	if q.wants("artifact") {
		offerArtifacts(artifact.Store{Home: home}, offer)
	}
	sorting.Stable(results, func(a, b Result) int {
		return cmp.Or(b.Score-a.Score, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Slug, b.Slug))
	})
	return results, nil
}

// offerArtifacts offers a slug once, though it may hold a picture and its caption.
func offerArtifacts(store artifact.Store, offer func(Result)) {
	for _, slug := range store.Slugs() {
		current, err := store.Current(slug)
		if err != nil {
			continue // the folder holds no artifact
		}
		offer(OfArtifact(slug, artifact.AskedOf(current)))
	}
}

// story returns the words of an episode's storyboard, if it has one.
func story(home shelf.Home, spaceID, episodeID string) string {
	board, err := storyboard.Store{Home: home}.Read(spaceID, episodeID)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			home.Skip(err)
		}
		return ""
	}
	texts := append([]string{board.Title, board.Caption}, board.Hashtags...)
	for _, shot := range board.Shots {
		texts = append(texts, shot.Scene)
		texts = append(texts, shot.Script()...)
	}
	return words.Line(strings.Join(texts, " "))
}

func (q Query) offerItems(store library.Store, offer func(Result)) error {
	for _, kind := range []library.Kind{library.Character, library.Reference, library.Material} {
		if !q.wants(string(kind)) {
			continue
		}
		items, err := store.List(kind)
		if err != nil {
			return err
		}
		for _, it := range items {
			offer(OfItem(it))
		}
	}
	return nil
}

func (q Query) offerSpaces(store space.Store, offer func(Result)) error {
	if !q.wants("space") && !q.wants("episode") && !q.wants("asset") {
		return nil
	}
	spaces, err := store.List()
	if err != nil {
		return err
	}
	for _, s := range spaces {
		offer(OfSpace(s))
		episodes, episodesErr := store.Episodes(s.ID)
		assets, assetsErr := store.Assets(s.ID)
		if err := errors.Join(episodesErr, assetsErr); err != nil {
			return err
		}
		for _, e := range episodes {
			about := e.Brief
			if e.Title != "" {
				about = strings.TrimSuffix(e.Topic+": "+e.Brief, ": ")
			}
			found := Result{Kind: "episode", Slug: e.ID, Name: cmp.Or(e.Title, e.Topic, e.ID), Space: s.ID}
			found.Description = words.Line(about + " " + e.Summary)
			if q.wants("episode") {
				found.body = story(store.Home, s.ID, e.ID)
			}
			offer(found)
		}
		for _, a := range assets {
			offer(Result{Kind: "asset", Slug: a.ID, Name: a.ID, Description: words.Line(a.Description), Tags: a.Tags, Space: s.ID})
		}
	}
	return nil
}
