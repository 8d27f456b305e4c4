package continuity

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/search"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/tools/ondemand"
)

// maxRows bounds a listing, so that a large library can't fill the prompt.
const maxRows = 100

func rows[T, Row any](all []T, row func(T) Row) (agent.Result, error) {
	shown := make([]Row, min(len(all), maxRows))
	for i := range shown {
		shown[i] = row(all[i])
	}
	result, err := agent.JSON(shown, fmt.Sprintf("%d found", len(all)))
	if len(all) > maxRows {
		result.Content += fmt.Sprintf("\n%d more are left out; narrow the query.", len(all)-maxRows)
	}
	return result, err
}

type filterArgs struct {
	Query string `json:"query,omitempty"`
}

type slugArgs struct {
	Slug string `json:"slug"`
}

func (s Studio) lookupTools() []agent.Tool {
	return []agent.Tool{
		lookup(agent.KindSearch, "list_characters", "List characters.",
			func(a filterArgs) (agent.Result, error) { return s.list(library.Character, a.Query) }),
		lookup(agent.KindRead, "get_character", "Get traits and portraits.",
			func(a slugArgs) (agent.Result, error) { return s.get(library.Character, a.Slug) }),
		ondemand.Mark(lookup(agent.KindSearch, "list_references", "List references.",
			func(a filterArgs) (agent.Result, error) { return s.list(library.Reference, a.Query) })),
		ondemand.Mark(lookup(agent.KindRead, "get_reference", "Get its images.",
			func(a slugArgs) (agent.Result, error) { return s.get(library.Reference, a.Slug) })),
		lookup(agent.KindSearch, "search", `Search the studio: word "phrase" -word tag:x kind:x`,
			s.search),
		ondemand.Mark(lookup(agent.KindSearch, "list_spaces", "List series.", s.listSpaces)),
		ondemand.Mark(lookup("", "plan_creator_workflow", "Is it a new series?", s.planWorkflow)).
			With(agent.Traits{Writes: agent.WritesNothing}),
		lookup(agent.KindRead, "get_context_packet", "Get a space, if not attached.", s.packet),
	}
}

// An ItemRow is an item as a listing shows it.
type ItemRow struct {
	Slug        string   `json:"slug"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	Images      int      `json:"images"`
}

// RowOf returns an item's row.
func RowOf(it library.Item) ItemRow {
	return ItemRow{it.Slug, it.Name, it.Description, append([]string{}, it.Tags...), len(it.Images())}
}

func (s Studio) list(kind library.Kind, query string) (agent.Result, error) {
	items, err := s.library.List(kind)
	if err != nil {
		return agent.Result{}, err
	}
	var found []library.Item
	query = words.Fold(words.Line(query))
	for _, it := range items {
		text := strings.Join(append(append(it.Aliases(), it.Tags...), it.Slug, it.Name, it.Description), " ")
		if strings.Contains(words.Fold(text), query) {
			found = append(found, it)
		}
	}
	return rows(found, RowOf)
}

// An ItemDetail is all that is known of an item.
type ItemDetail struct {
	Slug        string            `json:"slug"`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Tags        []string          `json:"tags"`
	Extra       map[string]string `json:"extra"`
	// ImagePaths are absolute, the default first.
	ImagePaths []string `json:"image_paths"`
	// Sheets are the file names of the pictures that show a character in several views.
	Sheets []string     `json:"sheets,omitempty"`
	Looks  []LookDetail `json:"looks,omitempty"`
}

// A LookDetail is one of a character's looks.
type LookDetail struct {
	Name string `json:"name"`
	// DrawAs is what to pass in place of the character's slug, to draw the look.
	DrawAs     string   `json:"draw_as"`
	Outfit     string   `json:"outfit"`
	ImagePaths []string `json:"image_paths"`
}

// DetailOf returns an item's detail, in which nothing is null.
func DetailOf(it library.Item) ItemDetail {
	if it.Extra == nil {
		it.Extra = map[string]string{}
	}
	detail := ItemDetail{
		Slug: it.Slug, Name: it.Name, Description: it.Description, Tags: append([]string{}, it.Tags...), Extra: it.Extra,
		ImagePaths: append([]string{}, it.Images()...),
	}
	pictures := slices.Clone(detail.ImagePaths)
	for _, look := range it.Looks() {
		detail.Looks = append(detail.Looks, LookDetail{
			Name: look.Name, DrawAs: it.Slug + ":" + look.Name, Outfit: look.Outfit, ImagePaths: append([]string{}, look.Images...),
		})
		pictures = append(pictures, look.Images...)
	}
	for _, path := range pictures {
		if it.IsSheet(path) {
			detail.Sheets = append(detail.Sheets, filepath.Base(path))
		}
	}
	return detail
}

// shortDetail is [DetailOf] with paths from the project's root.
func (s Studio) shortDetail(it library.Item) ItemDetail {
	detail := DetailOf(it)
	shorten := func(paths []string) {
		for i, path := range paths {
			paths[i], _ = s.library.Rel(path)
		}
	}
	shorten(detail.ImagePaths)
	for _, look := range detail.Looks {
		shorten(look.ImagePaths)
	}
	return detail
}

func (s Studio) get(kind library.Kind, name string) (agent.Result, error) {
	it, err := s.library.Get(kind, name)
	return reply(DetailOf(it), err, it.Name)
}

func (s Studio) search(args struct {
	Query string `json:"query"`
}) (agent.Result, error) {
	query, err := search.Parse(args.Query)
	if err != nil {
		return agent.Result{}, err
	}
	results, err := query.Run(s.library.Home)
	if err != nil {
		return agent.Result{}, err
	}
	return rows(results, func(r search.Result) search.Result {
		r.Description = fmt.Sprintf("%.300s", r.Description) // an artifact's is its whole prompt
		return r
	})
}

// A SpaceRow is a space as a listing shows it.
type SpaceRow struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Status      string   `json:"status"`
	Platform    string   `json:"platform"`
	Audience    string   `json:"audience"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	// Score is there when there was a query.
	Score *int `json:"score,omitempty"`
}

// Spaces lists the spaces of a store, or those that a query finds.
func Spaces(store space.Store, query string) ([]SpaceRow, error) {
	list := []SpaceRow{}
	add := func(s space.Space, score *int) {
		list = append(list, SpaceRow{s.ID, s.Name, s.Status, s.Platform, s.Audience, s.Description, append([]string{}, s.Tags...), score})
	}
	if strings.TrimSpace(query) == "" {
		all, err := store.List()
		for _, found := range all {
			add(found, nil)
		}
		return list, err
	}
	matches, err := store.Find(query)
	for _, m := range matches {
		add(m.Space, &m.Score)
	}
	return list, err
}

func (s Studio) listSpaces(args filterArgs) (agent.Result, error) {
	list, err := Spaces(s.spaces, args.Query)
	if err != nil {
		return agent.Result{}, err
	}
	return rows(list, func(row SpaceRow) SpaceRow { return row })
}

func (s Studio) packet(args struct {
	SpaceID      string `json:"space_id"`
	Query        string `json:"query,omitempty"`
	MaxDecisions int    `json:"max_decisions,omitempty"`
	MaxFeedback  int    `json:"max_feedback,omitempty"`
	MaxEpisodes  int    `json:"max_episodes,omitempty"`
	MaxAssets    int    `json:"max_assets,omitempty"`
}) (agent.Result, error) {
	packet, err := s.spaces.Packet(s.projectID, args.SpaceID, space.Selection{
		Query: args.Query, Budget: s.PacketBytes,
		DecisionLimit: args.MaxDecisions, FeedbackLimit: args.MaxFeedback, EpisodeLimit: args.MaxEpisodes, AssetLimit: args.MaxAssets,
	})
	shown, problem := s.Picture(packet.LastEpisode)
	if problem != nil {
		packet.LastEpisode.Picture = "" // the words are still worth having
	}
	result, err := reply(packet, err, packet.Space.Name)
	result.Images = shown
	return result, err
}
