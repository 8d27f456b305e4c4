package webapp

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
)

// A listing names the broken records that it leaves out.
type listing[T any] struct {
	Items    []T      `json:"items"`
	Problems []string `json:"problems,omitempty"`
}

// list starts a listing, and returns the shelves that report to it.
func list[T any](s *Site) (*listing[T], shelf.Home) {
	l, home := &listing[T]{Items: []T{}}, s.home()
	home.Warn = func(err error) { l.Problems = append(l.Problems, err.Error()) }
	return l, home
}

func (s *Site) home() shelf.Home {
	return shelf.Home{Root: s.config.Project.Root, Dir: s.config.Project.ContentDir()}
}

type itemView struct {
	library.Item
	Images []string `json:"images,omitempty"`
}

func (s *Site) cast(*http.Request) (*listing[itemView], error) { return s.items(library.Character) }

func (s *Site) references(*http.Request) (*listing[itemView], error) {
	return s.items(library.Reference)
}

func (s *Site) items(kind library.Kind) (*listing[itemView], error) {
	l, home := list[itemView](s)
	items, err := library.Store{Home: home}.List(kind)
	for _, item := range items {
		images := item.Images()
		for i, path := range images {
			images[i], _ = home.Rel(path)
		}
		l.Items = append(l.Items, itemView{item, images})
	}
	return l, err
}

func (s *Site) spaces(*http.Request) (*listing[space.Space], error) {
	l, home := list[space.Space](s)
	spaces, err := space.Store{Home: home}.List()
	l.Items = append(l.Items, spaces...)
	return l, err
}

func (s *Site) space(r *http.Request) (space.Packet, error) {
	return space.Store{Home: s.home()}.Whole(r.PathValue("id"))
}

func (s *Site) gallery(*http.Request) (listing[artifact.Artifact], error) {
	return listing[artifact.Artifact]{Items: artifact.Store{Home: s.home()}.Covers()}, nil
}

type versionView struct {
	artifact.Artifact
	Text   string           `json:"text,omitempty"`
	Checks []artifact.Check `json:"checks,omitempty"`
	Inputs []inputView      `json:"inputs,omitempty"`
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
		v := versionView{Artifact: a}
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
