package artifact

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
)

// A Post is what an export holds.
type Post struct {
	// Name is a slug, for the folder.
	Name, Title, Caption string
	pictures             []postPicture
	// Skipped are the outputs that are neither an image nor a text.
	Skipped []string
}

type postPicture struct {
	name string
	data []byte
	// about is empty for a file that is not an artifact.
	about Artifact
}

// Images returns the names of the post's image files, in order.
func (p Post) Images() []string {
	names := []string{}
	for _, picture := range p.pictures {
		names = append(names, picture.name)
	}
	return names
}

// Post gathers artifacts in the order given. Texts become the caption.
func (s Store) Post(refs []string) (Post, error) {
	var paths, names []string
	for _, ref := range refs {
		found, err := s.Current(ref)
		if err != nil {
			return Post{}, err
		}
		for _, a := range found {
			paths = append(paths, s.File(a))
		}
		names = append(names, found[0].Slug)
	}
	return s.gather(Post{Name: slug.From(cmp.Or(names...)), Title: strings.Join(names, ", ")}, paths)
}

// PostOfEpisode gathers an episode's outputs. Without a text among them, its title is the caption.
func (s Store) PostOfEpisode(e space.Episode) (Post, error) {
	if len(e.Outputs) == 0 {
		return Post{}, fmt.Errorf("the episode %s has no outputs; "+
			"have the agent save an artifact to it, or export artifacts by their slugs", e.ID)
	}
	var paths []string
	for _, output := range e.Outputs {
		paths = append(paths, s.Abs(output))
	}
	post, err := s.gather(Post{Name: slug.From(e.ID), Title: cmp.Or(e.Title, e.Topic, e.ID)}, paths)
	post.Caption = cmp.Or(post.Caption, post.Title)
	return post, err
}

func (s Store) gather(post Post, paths []string) (Post, error) {
	var sources, texts []string
	for _, path := range paths {
		data, err := s.content(path)
		if err != nil {
			return Post{}, fmt.Errorf("export %s: %w", s.Short(path), err)
		}
		about, _ := s.At(path)
		ext := strings.ToLower(filepath.Ext(path))
		if _, sniffed, ok := picture.Sniff(data); ok {
			stem := cmp.Or(about.Slug, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
			name := fmt.Sprintf("%0*d-%s%s", max(2, len(fmt.Sprint(len(paths)))), len(post.pictures)+1, slug.From(stem), sniffed)
			post.pictures = append(post.pictures, postPicture{name, data, about})
			continue
		}
		data = disk.Decode(data)
		if ext != ".md" && ext != ".txt" || !utf8.Valid(data) {
			post.Skipped = append(post.Skipped, s.Short(path))
			continue
		}
		// A caption that was rewritten replaces its earlier version.
		source := cmp.Or(about.Slug, path)
		text := strings.TrimSpace(string(data))
		if at := slices.Index(sources, source); at >= 0 {
			texts[at] = text
		} else {
			sources = append(sources, source)
			texts = append(texts, text)
		}
	}
	post.Caption = strings.Join(texts, "\n\n")
	return post, nil
}

// Export writes a post's numbered images, caption.txt and index.html into a new
// or empty folder, and returns it. With no dir it picks a free one in exports/.
func (s Store) Export(post Post, dir string) (string, error) {
	files := map[string][]byte{"index.html": []byte(contactSheet(post)), "caption.txt": nil}
	if post.Caption != "" {
		files["caption.txt"] = []byte(post.Caption + "\n")
	}
	for _, p := range post.pictures {
		files[p.name] = p.data
	}
	err := s.Lock("artifacts", func() error {
		if dir == "" {
			parent := filepath.Join(s.Root, "exports")
			dir = filepath.Join(parent, slug.Free(post.Name, func(name string) bool { return disk.Exists(filepath.Join(parent, name)) }))
		} else if shelf.Occupied(dir) {
			return fmt.Errorf("%s is not empty; name a new folder", dir)
		}
		for name, data := range files {
			if err := disk.Create(filepath.Join(dir, name), data, 0o644); err != nil {
				return err
			}
		}
		return nil
	})
	return dir, err
}
