package artifact

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rind/rind/internal/base/sorting"
)

// settling is how long after a change a file's time can't be trusted to show the next, on the coarsest file systems.
const settling = 2 * time.Second

// SavedAt is when the version was added, which may be long after it was drawn.
func (a Artifact) SavedAt() time.Time {
	stamped, _ := parseVersion(a.Version)
	if stamped.IsZero() { // the folder was named by hand
		return a.CreatedAt
	}
	return stamped
}

// A Summary is what a grid shows of a slug.
type Summary struct {
	// Slug, Kind and Path are those of its cover.
	Slug, Path string
	Kind       Kind
	// Asked is as [AskedOf] gives it.
	Asked              string
	Space              string
	Characters         []string
	SavedAt, CreatedAt time.Time
}

// An Index lists one store again and again, and reads only the slugs that have changed.
// The zero Index is ready, and safe for concurrent use.
type Index struct {
	mu    sync.Mutex
	slugs map[string]indexed
}

type indexed struct {
	// summary is nil for a folder that holds no artifact.
	summary *Summary
	// times are those of the folders and records that it was read from. Nil means that it must be read again.
	times map[string]time.Time
}

// Summaries returns one for each slug, the last saved first.
func (x *Index) Summaries(s Store) []Summary {
	x.mu.Lock()
	defer x.mu.Unlock()
	slugs := s.Slugs()
	next := make(map[string]indexed, len(slugs))
	list := make([]Summary, 0, len(slugs))
	for _, slug := range slugs {
		entry := x.slugs[slug]
		if !entry.current() {
			entry = s.index(slug)
		}
		next[slug] = entry
		if entry.summary != nil {
			list = append(list, *entry.summary)
		}
	}
	x.slugs = next
	sorting.Stable(list, func(a, b Summary) int { return cmp.Or(b.SavedAt.Compare(a.SavedAt), b.CreatedAt.Compare(a.CreatedAt)) })
	return list
}

func (e indexed) current() bool {
	for path, known := range e.times {
		if !changedAt(path).Equal(known) {
			return false
		}
	}
	return e.times != nil
}

func (s Store) index(slug string) indexed {
	began := time.Now()
	current := s.current(slug, "")
	if len(current) == 0 {
		return indexed{}
	}
	cover := current[0]
	summary := &Summary{
		Slug: slug, Path: cover.Path, Kind: cover.Kind, Asked: AskedOf(current), SavedAt: cover.SavedAt(), CreatedAt: cover.CreatedAt,
	}
	if cover.Provenance != nil {
		summary.Space, summary.Characters = cover.Provenance.Space, cover.Provenance.Characters
	}
	var sources []string
	for _, parent := range s.shelves() {
		sources = append(sources, filepath.Join(parent, slug))
	}
	for _, a := range current {
		sources = append(sources, filepath.Join(filepath.Dir(s.File(a)), recordName))
	}
	times := map[string]time.Time{}
	for _, path := range sources {
		times[path] = changedAt(path)
		if began.Sub(times[path]) < settling {
			return indexed{summary: summary}
		}
	}
	return indexed{summary, times}
}

// changedAt is zero for what is not there.
func changedAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
