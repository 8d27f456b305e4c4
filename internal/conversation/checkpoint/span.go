package checkpoint

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rind/rind/internal/base/disk"
)

// A Span is the time in which one command, hook or tool runs.
type Span struct {
	store *Store
	spanRecord
	// alive is held until the span ends. The system frees it if the process dies.
	alive *flock.Flock
	// ended stops the touching of its file.
	ended chan struct{}
	// failure says why nothing is being recorded.
	failure error
}

// A spanRecord is an open span as other processes see it.
type spanRecord struct {
	Turn string `json:"turn"`
	// Since is the last step before it opened.
	Since int64 `json:"since"`
	// Git is the repository as it was then.
	Git  gitState `json:"git,omitzero"`
	path string
}

const (
	spanSuffix  = ".span"
	aliveSuffix = ".alive"
)

func (r spanRecord) id() string { return strings.TrimSuffix(filepath.Base(r.path), spanSuffix) }

func (r spanRecord) remove() error {
	err := os.Remove(r.path)
	_ = os.Remove(r.path + aliveSuffix) // a stray one means nothing
	return err
}

// Watch opens a span: what changes until [Span.End] is the turn's. Command is
// the shell line that will run, or empty. A failure is reported by End.
func (s *Store) Watch(ctx context.Context, turn, command string) *Span {
	name := fmt.Sprintf("%019d-%s%s", time.Now().UnixNano(), rand.Text()[:8], spanSuffix)
	sp := &Span{store: s, spanRecord: spanRecord{Turn: turn, path: filepath.Join(s.pendingDir(), name)}}
	options := scanOptions{named: s.removedBy(command), copyAll: endangersObjects(command)}
	sp.failure = s.locked(func() error {
		if err := s.checkpoint(ctx, options); err != nil {
			return err
		}
		return sp.open()
	})
	if ctx.Err() == nil {
		sp.recordFailure()
	}
	return sp
}

func (sp *Span) open() error {
	sp.Since = sp.store.tree.Seq
	sp.Git, _ = sp.store.gitState()
	data, err := json.Marshal(sp.spanRecord)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(sp.store.pendingDir(), 0o700); err != nil {
		return err
	}
	alive := flock.New(sp.path + aliveSuffix)
	if err := alive.Lock(); err != nil {
		return err
	}
	if err := disk.WriteFast(sp.path, data, 0o600); err != nil {
		_ = alive.Close()
		_ = sp.remove()
		return err
	}
	sp.alive = alive
	sp.ended = make(chan struct{})
	go keepTouching(alive.Path(), sp.ended)
	return nil
}

// End closes the span, and returns what changed in it.
func (sp *Span) End() Changes {
	s := sp.store
	if sp.alive != nil {
		sp.failure = s.locked(func() error {
			err := s.conclude(sp.spanRecord, 0)
			_ = sp.alive.Close()
			_ = sp.remove() // if it stays, it is closed as abandoned
			return err
		})
		_ = sp.alive.Close()
		sp.alive = nil
		close(sp.ended)
		sp.recordFailure()
	}
	if sp.failure != nil {
		return Changes{LeftOut: sp.failureSentence()}
	}
	changes, err := sp.changes()
	if err != nil {
		return Changes{LeftOut: []string{fmt.Sprintf("What the command changed can't be shown: %v.", err)}}
	}
	return changes
}

// conclude records the last of what a span changed.
func (s *Store) conclude(span spanRecord, until deadline) error {
	if err := s.attribute(context.Background(), span, scanOptions{}, until); err != nil {
		return err
	}
	return s.noteGit(span, until)
}

func (sp *Span) failureSentence() []string {
	return []string{fmt.Sprintf("No checkpoint could be made, so undo can't take back what a command changed: %v.", sp.failure)}
}

// recordFailure lets the turn's summary tell of a failure, if the store can still be written.
func (sp *Span) recordFailure() {
	if sp.failure != nil {
		_ = sp.store.locked(func() error { return sp.store.add(&step{Turn: sp.Turn, LeftOut: sp.failureSentence()}) })
	}
}

func (sp *Span) changes() (Changes, error) {
	key := turnKey(sp.Turn)
	steps, err := sp.store.loadSteps(func(f stepFile) bool { return f.seq > sp.Since && f.key == key })
	steps = slices.DeleteFunc(steps, func(st *step) bool { return st.Span != sp.id() })
	return sp.store.describeSteps(steps), err
}

// openSpans returns the open spans of all processes, oldest first.
func (s *Store) openSpans() (spans []spanRecord) {
	entries, _ := os.ReadDir(s.pendingDir()) // it is missing when there are none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), spanSuffix) {
			path := filepath.Join(s.pendingDir(), entry.Name())
			span, _ := disk.ReadJSON[spanRecord](path) // a broken one is closed like any other
			span.path = path
			spans = append(spans, span)
		}
	}
	return spans
}

// abandoned returns the spans whose process is gone.
func abandoned(spans []spanRecord) []spanRecord {
	return slices.DeleteFunc(spans, func(span spanRecord) bool { return disk.Held(span.path + aliveSuffix) })
}

func (s *Store) closeAbandoned() (notes []string, err error) {
	dead := abandoned(s.openSpans())
	if len(dead) == 0 {
		return nil, nil
	}
	newest := &Span{store: s, spanRecord: dead[len(dead)-1]}
	if s.loadTree() != nil {
		if err := s.conclude(newest.spanRecord, deadlineOf(dead)); err != nil {
			return nil, err
		}
	}
	for _, span := range dead {
		if err := span.remove(); err != nil {
			return nil, err
		}
	}
	changes, _ := newest.changes() // only the note is lost
	var paths []string
	for _, file := range changes.Files {
		paths = append(paths, file.Path)
	}
	if paths != nil {
		notes = append(notes, "rind was stopped while a command ran. What changed until then counts as that turn's: "+someOf(paths)+".")
	}
	for _, sentence := range changes.LeftOut {
		if strings.HasPrefix(sentence, latePrefix) {
			notes = append(notes, sentence)
		}
	}
	return notes, nil
}
