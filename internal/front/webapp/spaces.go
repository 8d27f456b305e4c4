package webapp

import (
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

func (s *Site) addSpaceRoutes(api *http.ServeMux) {
	api.Handle("GET /api/spaces", view(s.spaces))
	api.Handle("GET /api/spaces/{id}", view(s.space))
	for pattern, handler := range map[string]http.Handler{
		"POST /api/spaces":                                 change(s.addSpace),
		"POST /api/spaces/{id}/activate":                   change(s.activateSpace),
		"PUT /api/spaces/{id}/format":                      change(s.setFormat),
		"PUT /api/spaces/{id}/canon":                       s.editDocument(space.Canon),
		"PUT /api/spaces/{id}/plan":                        s.editDocument(space.Plan),
		"POST /api/spaces/{id}/episodes":                   change(s.addEpisode),
		"POST /api/spaces/{id}/decisions":                  change(s.addDecision),
		"PUT /api/spaces/{id}/decisions/{record}":          change(s.rewordDecision),
		"DELETE /api/spaces/{id}/decisions/{record}":       s.onRecord(space.Store.Withdraw),
		"POST /api/spaces/{id}/decisions/{record}/restore": s.onRecord(space.Store.Reinstate),
		"POST /api/spaces/{id}/memory/{record}/accept":     s.onRecord(space.Store.Accept),
		"DELETE /api/spaces/{id}/memory/{record}":          s.onRecord(space.Store.Decline),
		"POST /api/spaces/{id}/memory/{record}/restore":    s.onRecord(space.Store.Reopen),
		"PUT /api/spaces/{id}/assets/{record}":             change(s.markAsset),
	} {
		api.Handle(pattern, s.inProject(handler))
	}
}

func (s *Site) spaceStore() space.Store { return space.Store{Home: s.home()} }

func (s *Site) spaces(*http.Request) (*listing[space.Space], error) {
	l, home := list[space.Space](s)
	spaces, err := space.Store{Home: home}.List()
	l.Items = append(l.Items, spaces...)
	return l, err
}

type spaceView struct {
	space.Packet
	Problems []string `json:"problems,omitempty"`
	// FormatProblem says why its words can't be lettered on this machine.
	FormatProblem string `json:"format_problem,omitempty"`
	// Covers has each episode's first picture, and Origins is as [space.Origins] gives it.
	Covers    map[string]string `json:"covers"`
	Origins   map[string]string `json:"origins"`
	Revisions spaceRevisions    `json:"revisions"`
	Sizes     []string          `json:"sizes"`
}

type spaceRevisions struct {
	Canon  string `json:"canon"`
	Plan   string `json:"plan"`
	Format string `json:"format"`
}

// space shows what can be read of one, and names the rest.
func (s *Site) space(r *http.Request) (spaceView, error) {
	id := r.PathValue("id")
	warnings, home := list[nothing](s)
	store := space.Store{Home: home}
	whole, err := store.Whole(id)
	if whole.Space.ID == "" {
		return spaceView{}, err
	}
	if err != nil {
		home.Skip(err)
	}
	decisions, _ := store.Decisions(id) // Whole has read them
	v := spaceView{
		Packet: whole, Covers: map[string]string{}, Origins: space.Origins(decisions), Sizes: pages.Presets(),
		Revisions: spaceRevisions{shelf.Revision(whole.Canon), shelf.Revision(whole.Plan), shelf.Revision(whole.Space.Format)},
	}
	for _, e := range whole.Episodes {
		v.Covers[e.ID] = firstPicture(home, id, e)
	}
	v.Problems = warnings.Problems
	if err := post.CheckFormat(home, whole.Space); err != nil {
		v.FormatProblem = err.Error()
	}
	return v, nil
}

func firstPicture(home shelf.Home, spaceID string, e space.Episode) string {
	board, err := storyboard.Store{Home: home}.Read(spaceID, e.ID)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		home.Skip(err)
	}
	for _, shot := range board.Shots {
		if shot.Image != "" {
			return shot.Image
		}
	}
	if at := slices.IndexFunc(e.Outputs, picture.Portable); at >= 0 {
		return e.Outputs[at]
	}
	return ""
}

type newSpace struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Platform    string `json:"platform"`
	Audience    string `json:"audience"`
}

func (s *Site) addSpace(_ *http.Request, in newSpace) (space.Space, error) {
	id, err := slugFor(in.ID, in.Name)
	if err != nil {
		return space.Space{}, err
	}
	draft := space.Space{ID: id, Name: in.Name, Description: in.Description, Platform: in.Platform, Audience: in.Audience}
	return s.spaceStore().Create(draft, "")
}

type decisionFields struct {
	Decision string `json:"decision"`
	Target   string `json:"target"`
	Scope    string `json:"scope"`
	Reason   string `json:"reason"`
}

func (f decisionFields) decision() space.Decision {
	return space.Decision{Decision: f.Decision, Target: words.Line(f.Target), Scope: words.Line(f.Scope), Reason: strings.TrimSpace(f.Reason)}
}

func (s *Site) activateSpace(r *http.Request, in decisionFields) (nothing, error) {
	return nothing{}, s.spaceStore().Found(r.PathValue("id"), in.decision())
}

func (s *Site) addDecision(r *http.Request, in decisionFields) (space.Decision, error) {
	return s.spaceStore().Decide(r.PathValue("id"), in.decision())
}

func (s *Site) rewordDecision(r *http.Request, in decisionFields) (space.Decision, error) {
	d := in.decision()
	d.Supersedes = r.PathValue("record")
	return s.spaceStore().Reword(r.PathValue("id"), d)
}

// onRecord serves a change that needs only the ids of a space and of one of its records.
func (s *Site) onRecord(apply func(store space.Store, id, record string) error) http.Handler {
	return change(func(r *http.Request, _ nothing) (nothing, error) {
		return nothing{}, apply(s.spaceStore(), r.PathValue("id"), r.PathValue("record"))
	})
}

type assetMark struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (s *Site) markAsset(r *http.Request, in assetMark) (nothing, error) {
	return nothing{}, s.spaceStore().MarkAsset(r.PathValue("id"), r.PathValue("record"), in.From, in.To)
}

type documentEdit struct {
	Revision string `json:"revision"`
	Text     string `json:"text"`
}

func (s *Site) editDocument(doc space.Document) http.Handler {
	return change(func(r *http.Request, in documentEdit) (nothing, error) {
		return nothing{}, s.spaceStore().Edit(r.PathValue("id"), doc, func(old string) (string, error) {
			if err := shelf.Unchanged("the "+string(doc), old, in.Revision); err != nil {
				return "", err
			}
			return space.Revision{Text: in.Text}.Apply(old)
		})
	})
}

// A formatEdit keeps a field that is left out, and clears an empty one. Commas part the cast.
type formatEdit struct {
	Revision string  `json:"revision"`
	Size     *string `json:"size"`
	Layout   *string `json:"layout"`
	Font     *string `json:"font"`
	Language *string `json:"language"`
	Narrator *string `json:"narrator"`
	Cast     *string `json:"cast"`
}

func (s *Site) setFormat(r *http.Request, in formatEdit) (space.Format, error) {
	c := continuity.FormatChange{Seen: &in.Revision, Size: in.Size, Layout: in.Layout, Font: in.Font, Language: in.Language, Narrator: in.Narrator}
	if in.Cast != nil {
		c.Cast = &[]string{*in.Cast}
	}
	defer s.noteVoice(r, c.Narrator)
	p := s.config.Project
	return continuity.New(p.Root, p.ContentDir(), p.Info.ID).SetFormat(r.PathValue("id"), c)
}

type newEpisode struct {
	Title string `json:"title"`
	Brief string `json:"brief"`
}

func (s *Site) addEpisode(r *http.Request, in newEpisode) (space.Episode, error) {
	title := words.Line(in.Title)
	if title == "" {
		return space.Episode{}, errors.New("the title is empty; give one")
	}
	return s.spaceStore().AddEpisode(r.PathValue("id"), space.Episode{Title: title, Topic: title, Brief: strings.TrimSpace(in.Brief)})
}
