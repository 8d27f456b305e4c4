package webapp

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/shots"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// addEpisodeRoutes serves the storyboard's screen. None of it needs a text model.
func (s *Site) addEpisodeRoutes(api *http.ServeMux) {
	const episode = " /api/spaces/{id}/episodes/{episode}"
	api.Handle("GET"+episode, view(s.episodeView))
	api.Handle("PUT"+episode, change(s.setStanding))
	api.Handle("PUT"+episode+"/storyboard", change(s.revise))
	api.Handle("GET"+episode+"/page", view(s.page))
	api.Handle("POST"+episode+"/takes", change(s.addTake))
	api.Handle("POST"+episode+"/media", change(s.addMedia))
	api.Handle("GET"+episode+"/price", view(s.price))
	api.Handle("POST"+episode+"/draw", change(s.draw))
	api.Handle("POST"+episode+"/speech", change(s.speech))
	api.Handle("POST"+episode+"/video", change(s.video))
	api.Handle("DELETE"+episode+"/job", view(s.stopJob))
	api.HandleFunc("GET"+episode+"/zip", s.zip)
}

// An openEpisode is the episode that a request names. Its board is empty if it has none yet.
type openEpisode struct {
	shots.Episode
	series space.Space
	record space.Episode
	board  storyboard.Board
	posts  post.Exporter
}

func (e openEpisode) name() string { return e.series.ID + "/" + e.record.ID }

func (s *Site) episode(r *http.Request) (e openEpisode, err error) {
	e.series, e.record, err = space.Store{Home: s.home()}.Locate(r.PathValue("episode"), r.PathValue("id"))
	if err != nil {
		return e, err
	}
	e.posts = s.config.Agent.Posts(nil)
	e.Episode, err = shots.New(s.config.Agent.Drawing()).Episode(e.series.ID, e.record.ID)
	if err != nil {
		return e, err
	}
	e.board, err = e.Board()
	if errors.Is(err, fs.ErrNotExist) {
		e.board, err = storyboard.Board{Title: e.record.Title, Shots: []storyboard.Shot{}}, nil
	}
	return e, err
}

type episodeView struct {
	Space   space.Space      `json:"space"`
	Episode space.Episode    `json:"episode"`
	Board   storyboard.Board `json:"storyboard"`
	// Shots has one for each of the board's, by its id.
	Shots map[string]shotView `json:"shots"`
	// Cast names those who can be in a shot.
	Cast  []string `json:"cast"`
	Sizes []string `json:"sizes"`
	// Look changes when any page may have.
	Look  string     `json:"look"`
	Video *videoView `json:"video,omitempty"`
	Job   *jobView   `json:"job,omitempty"`
	// Drawing is set while anyone draws it: a job, the agent or a command.
	Drawing bool `json:"drawing,omitempty"`
	// Revision is that of the episode's summary and status.
	Revision string `json:"revision"`
}

type shotView struct {
	Takes []takeView `json:"takes"`
	// Outdated says that its picture was drawn for another scene.
	Outdated bool `json:"outdated,omitempty"`
}

type takeView struct {
	Path string `json:"path"`
	// Model is empty for a picture of the user's.
	Model string        `json:"model,omitempty"`
	Asked string        `json:"asked,omitempty"`
	Shot  artifact.Shot `json:"shot"`
}

type videoView struct {
	Slug    string `json:"slug"`
	Version string `json:"version"`
	// Current says that nothing has changed which shows or sounds in it.
	Current bool `json:"current"`
}

func (s *Site) episodeView(r *http.Request) (episodeView, error) {
	e, err := s.episode(r)
	if err != nil {
		return episodeView{}, err
	}
	v := episodeView{Space: e.series, Episode: e.record, Board: e.board, Shots: map[string]shotView{}, Cast: []string{}, Sizes: pages.Presets()}
	v.Job = s.jobs.view(e.name())
	v.Drawing = e.BeingDrawn()
	v.Revision = shelf.Revision(e.record.Standing())
	look := []string{shelf.Revision(e.series), shelf.Revision(e.board.Shots)}
	for _, shot := range e.board.Shots {
		takes := []takeView{}
		for _, take := range e.Takes(shot.ID) {
			takes = append(takes, viewOfTake(take))
		}
		v.Shots[shot.ID] = shotView{takes, e.Outdated(shot)}
		if info, err := os.Stat(s.home().Abs(shot.Image)); err == nil && shot.Image != "" {
			look = append(look, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
		}
	}
	characters, _ := library.Store{Home: s.home()}.List(library.Character) // the cast's own page reports what is broken
	for _, character := range characters {
		v.Cast = append(v.Cast, character.Slug)
	}
	v.Look = shelf.Revision(append(look, v.Cast...))
	if video, current := e.posts.VideoOf(e.series.ID, e.record.ID, e.board); video.Slug != "" {
		v.Video = &videoView{video.Slug, video.Version, current}
	}
	return v, nil
}

func viewOfTake(take artifact.Artifact) takeView {
	return takeView{take.Path, take.Provenance.ModelName(), take.Provenance.Asked, *take.Provenance.Shot}
}

func (s *Site) revise(r *http.Request, edit storyboard.Edit) (episodeView, error) {
	e, err := s.episode(r)
	if err != nil {
		return episodeView{}, err
	}
	if len(edit.Base.Shots) == 0 {
		edit.Base = storyboard.Board{} // the title that was shown is the episode's, and in no storyboard yet
	}
	if _, err := e.Revise(edit); err != nil {
		return episodeView{}, err
	}
	return s.episodeView(r)
}

type newTake struct {
	Shot  storyboard.Shot `json:"shot"`
	Image []byte          `json:"image"`
}

func (s *Site) addTake(r *http.Request, in newTake) (takeView, error) {
	e, err := s.episode(r)
	if err != nil {
		return takeView{}, err
	}
	take, err := e.AddTake(in.Shot, in.Image)
	if err != nil {
		return takeView{}, err
	}
	return viewOfTake(take), nil
}

type newMedia struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
	// Clip says that it must have a picture. Otherwise it must have sound.
	Clip bool `json:"clip,omitempty"`
}

type mediaView struct {
	Path string `json:"path"`
}

func (s *Site) addMedia(r *http.Request, in newMedia) (v mediaView, err error) {
	e, err := s.episode(r)
	if err != nil {
		return v, err
	}
	v.Path, err = e.AddMedia(r.Context(), in.Name, in.Data, in.Clip)
	return v, err
}

type standingEdit struct {
	space.Standing
	Revision string `json:"revision"`
}

func (s *Site) setStanding(r *http.Request, in standingEdit) (nothing, error) {
	return nothing{}, s.spaceStore().SetStanding(r.PathValue("id"), r.PathValue("episode"), in.Standing, in.Revision)
}
