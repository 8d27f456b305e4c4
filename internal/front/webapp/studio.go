package webapp

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/shelf"
)

func (s *Site) addStudioRoutes(api *http.ServeMux) {
	s.addLibraryRoutes(api)
	s.addSpaceRoutes(api)
	api.HandleFunc("GET /api/tiles/{view}", s.tiles)
	api.Handle("GET /api/voices", view(s.voices))
	api.Handle("POST /api/voices/sample", s.inProject(change(s.sampleVoice)))
	api.Handle("GET /api/gallery", view(s.gallery))
	api.Handle("GET /api/gallery/{slug}", view(s.versions))
	api.HandleFunc("GET /api/gallery/{slug}/{version}", s.recording)
	api.HandleFunc("GET /api/image", s.image)
}

// nothing is the body of a request, or of an answer, that has nothing to say.
type nothing struct{}

// inProject guards a change to the studio. As with the commands, it needs a project, and its locks stay out of git.
func (s *Site) inProject(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.config.Project.Dir == "" {
			refuse(w, http.StatusUnprocessableEntity, "this folder is not a project yet; run `rind init` in it, and start `rind serve` again")
			return
		}
		if err := s.config.Project.KeepPrivate(); err != nil {
			refuse(w, http.StatusInternalServerError, err.Error())
			return
		}
		next.ServeHTTP(w, r)
	})
}

// A listing names the broken records that it leaves out.
type listing[T any] struct {
	Items    []T      `json:"items"`
	Problems []string `json:"problems,omitempty"`
}

// list starts a listing, and returns the shelves that report to it.
func list[T any](s *Site) (*listing[T], shelf.Home) {
	l, home := &listing[T]{Items: []T{}}, s.home()
	home.Warn = func(err error) {
		problem := strings.ReplaceAll(err.Error(), home.Root+string(filepath.Separator), "")
		if !slices.Contains(l.Problems, problem) {
			l.Problems = append(l.Problems, problem)
		}
	}
	return l, home
}

func (s *Site) home() shelf.Home {
	return shelf.Home{Root: s.config.Project.Root, Dir: s.config.Project.ContentDir()}
}

func (s *Site) gallery(*http.Request) (listing[artifact.Artifact], error) {
	return listing[artifact.Artifact]{Items: artifact.Store{Home: s.home()}.Covers()}, nil
}

type versionView struct {
	artifact.Artifact
	SavedAt time.Time        `json:"saved_at"`
	Text    string           `json:"text,omitempty"`
	Checks  []artifact.Check `json:"checks,omitempty"`
	Inputs  []inputView      `json:"inputs,omitempty"`
}

// An inputView has the path of the copy that was sent, since the source may have changed.
type inputView struct {
	Path string `json:"path"`
	Kept string `json:"kept"`
}

// versions compares each with its record, so the page never vouches for a changed file.
func (s *Site) versions(r *http.Request) (*listing[versionView], error) {
	l, home := list[versionView](s)
	store := artifact.Store{Home: home}
	for _, a := range store.Versions(r.PathValue("slug")) {
		v := versionView{Artifact: a, SavedAt: a.SavedAt()}
		var err error
		if a.Provenance != nil {
			v.Checks, err = store.Verify(a)
			for _, in := range a.Provenance.Inputs {
				v.Inputs = append(v.Inputs, inputView{in.Path, filepath.Join(string(store.Pool()), in.Kept)})
			}
		}
		if err == nil && a.Kind == artifact.Text {
			v.Text, err = s.text(store.File(a))
		}
		if err != nil {
			v.Problem = cmp.Or(v.Problem, err.Error())
		}
		l.Items = append(l.Items, v)
	}
	if len(l.Items) == 0 {
		return nil, fmt.Errorf("artifact %.100q: %w", r.PathValue("slug"), fs.ErrNotExist)
	}
	// The page opens on the first, which must be what its tile showed.
	if at := slices.IndexFunc(l.Items, func(v versionView) bool { return v.Kind != artifact.Text }); at > 0 {
		l.Items = slices.Concat(l.Items[at:at+1], l.Items[:at], l.Items[at+1:])
	}
	return l, nil
}

// recording serves a sound or a video, as that type only: a record may come from someone else's repository.
func (s *Site) recording(w http.ResponseWriter, r *http.Request) {
	store := artifact.Store{Home: s.home()}
	a, err := store.Get(r.PathValue("slug") + "@" + r.PathValue("version"))
	types := map[string]string{".mp4": "video/mp4", ".wav": "audio/wav", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".flac": "audio/flac"}
	mime := types[filepath.Ext(a.Path)]
	var file *os.File
	if err == nil && mime != "" {
		file, err = s.openInside(store.File(a))
	}
	if file == nil || err != nil {
		refuse(w, http.StatusNotFound, "the project has no sound or video of that name")
		return
	}
	defer file.Close()
	w.Header().Set("Content-Type", mime)
	http.ServeContent(w, r, "", a.CreatedAt, file)
}

func (s *Site) openInside(name string) (*os.File, error) {
	path, err := s.inside(name)
	if err != nil {
		return nil, err
	}
	return disk.Open(path)
}

// inside returns a file's real path, unless a link leads out of the project, or to a secret.
func (s *Site) inside(name string) (string, error) {
	path, err := s.config.Agent.Policy().Resolve(name)
	if err == nil && path.Outside {
		err = fmt.Errorf("%s leads out of the project", filepath.Base(name))
	}
	return path.Abs, err
}

func (s *Site) text(name string) (string, error) {
	path, err := s.inside(name)
	if err != nil {
		return "", err
	}
	data, err := disk.ReadFile(path, shelf.MaxFile)
	return string(disk.Decode(data)), err
}
