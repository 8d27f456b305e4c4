package webapp

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strconv"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/search"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
)

const tilesPerPage = 24

// A tile is what a grid shows of a record.
type tile struct {
	ID     string        `json:"id"`
	Title  string        `json:"title"`
	Detail string        `json:"detail,omitempty"`
	Image  string        `json:"image,omitempty"`
	Kind   artifact.Kind `json:"kind,omitempty"`
	Tags   []string      `json:"tags,omitempty"`
}

// A grid is one page of the records that a query finds.
type grid struct {
	*listing[tile]
	Total int `json:"total"`
	Found int `json:"found"`
	// Page counts from 1. Past the end, it is the last.
	Page  int `json:"page"`
	Pages int `json:"pages"`
}

func (s *Site) tiles(w http.ResponseWriter, r *http.Request) {
	query, err := search.Parse(r.FormValue("q"))
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	page, err := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	if err != nil || page < 1 {
		refuse(w, http.StatusBadRequest, "page must be a number, from 1")
		return
	}
	view(func(r *http.Request) (grid, error) { return s.grid(r.PathValue("view"), query, page) })(w, r)
}

func (s *Site) grid(name string, query search.Query, page int) (g grid, err error) {
	var home shelf.Home
	g.listing, home = list[tile](s)
	switch name {
	case "cast":
		err = g.findItems(home, library.Character, query, page)
	case "references":
		err = g.findItems(home, library.Reference, query, page)
	case "spaces":
		err = g.findSpaces(home, query, page)
	case "gallery":
		g.findArtifacts(s.home(), &s.artifacts, query, page)
	default:
		err = fmt.Errorf("the grid %.40q: %w", name, fs.ErrNotExist)
	}
	return g, err
}

// turnTo counts the records that are found, and returns those of one page.
func turnTo[T any](g *grid, page int, all []T, finds func(T) bool) []T {
	g.Total = len(all)
	found := slices.DeleteFunc(all, func(record T) bool { return !finds(record) })
	g.Found = len(found)
	g.Pages = max(1, (g.Found+tilesPerPage-1)/tilesPerPage)
	g.Page = min(page, g.Pages)
	return found[(g.Page-1)*tilesPerPage : min(g.Found, g.Page*tilesPerPage)]
}

func (g *grid) findItems(home shelf.Home, kind library.Kind, query search.Query, page int) error {
	all, err := library.Store{Home: home}.List(kind)
	for _, it := range turnTo(g, page, all, func(it library.Item) bool { return query.Finds(search.OfItem(it)) }) {
		t := tile{ID: it.Slug, Title: it.Name, Detail: it.Description, Tags: it.Tags}
		if images := it.Images(); len(images) > 0 {
			t.Image, _ = home.Rel(images[0])
		}
		g.Items = append(g.Items, t)
	}
	return err
}

func (g *grid) findSpaces(home shelf.Home, query search.Query, page int) error {
	all, err := space.Store{Home: home}.List()
	for _, sp := range turnTo(g, page, all, func(sp space.Space) bool { return query.Finds(search.OfSpace(sp), sp.Status) }) {
		g.Items = append(g.Items, tile{ID: sp.ID, Title: sp.Name, Detail: sp.Description, Tags: append([]string{sp.Status}, sp.Tags...)})
	}
	return err
}

// findArtifacts also finds one by what its tile shows: its space, and its cast by any of their names.
func (g *grid) findArtifacts(home shelf.Home, index *artifact.Index, query search.Query, page int) {
	cast, _ := library.Store{Home: home}.List(library.Character) // the cast's own page reports on it
	names := map[string][]string{}
	for _, it := range cast {
		names[it.Slug] = append(it.Aliases(), it.Name)
	}
	finds := func(a artifact.Summary) bool {
		more := labelsOf(a)
		for _, slug := range a.Characters {
			more = append(more, names[slug]...)
		}
		return query.Finds(search.OfArtifact(a.Slug, a.Asked), more...)
	}
	for _, a := range turnTo(g, page, index.Summaries(artifact.Store{Home: home}), finds) {
		t := tile{ID: a.Slug, Title: a.Slug, Detail: fmt.Sprintf("%.200s", a.Asked), Kind: a.Kind, Tags: labelsOf(a)}
		switch a.Kind {
		case artifact.Image:
			t.Image = a.Path
		case artifact.Video:
			t.Image = post.CoverOf(a.Path)
		default: // a text or a sound has an icon
		}
		g.Items = append(g.Items, t)
	}
}

func labelsOf(a artifact.Summary) []string {
	if a.Space == "" {
		return slices.Clone(a.Characters)
	}
	return append([]string{a.Space}, a.Characters...)
}
