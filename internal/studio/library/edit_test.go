package library_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/studiotest"
)

func uploads(shades ...uint8) (all []library.Upload) {
	for _, shade := range shades {
		all = append(all, library.Upload{Name: "picked.png", Data: []byte(studiotest.PNG(shade))})
	}
	return all
}

func storeWithMei(t *testing.T) (library.Store, library.Item) {
	s := library.Open(studiotest.Empty(t))
	must(s.Add(library.Character, "mei", library.Change{Uploads: uploads(1, 2, 3), Sheet: new(true)}))
	return s, must(s.AddLook("mei", "rain", "a coat", uploads(4, 5)))
}

func TestOneOfManyEditsToARevisionWins(t *testing.T) {
	s, mei := storeWithMei(t)
	seen := mei.Revision()
	var saved atomic.Int32
	var group sync.WaitGroup
	for _, role := range strings.Fields("cook clerk nurse pilot") {
		group.Go(func() {
			_, err := s.Edit(library.Character, "mei", seen, library.Change{Role: &role})
			if err == nil {
				saved.Add(1)
			} else if !errors.Is(err, shelf.ErrChanged) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if saved.Load() != 1 {
		t.Errorf("%d edits were saved", saved.Load())
	}
}

func TestRemovalsUndoneInReverseRestoreEverything(t *testing.T) {
	parts := []library.Part{{}, {Look: "rain"}, {Picture: "portrait.png"}, {Picture: "portrait-3.png"}}
	for seed := range uint64(8) {
		s, mei := storeWithMei(t)
		before := mei.Revision()
		choices := append(slices.Clone(parts), library.Part{Look: "rain", Picture: filepath.Base(mei.Looks()[0].Images[0])})
		var receipts []string
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(choices)) {
			receipt, err := s.Discard(library.Character, "mei", mei.Revision(), choices[i])
			if errors.Is(err, fs.ErrNotExist) {
				continue // it went with what held it
			}
			receipts = append(receipts, must(receipt, err))
		}
		for _, receipt := range slices.Backward(receipts) {
			if err := s.Restore(receipt); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		after := must(s.At(library.Character, "mei"))
		if after.Revision() != before || !after.IsSheet(after.Images()[0]) {
			t.Errorf("seed %d: restored %v and %v", seed, after.Images(), after.Looks())
		}
	}
}

func TestRestoreOverwritesNothing(t *testing.T) {
	s, mei := storeWithMei(t)
	receipt := must(s.Discard(library.Character, "mei", mei.Revision(), library.Part{}))
	other := must(s.Add(library.Character, "mei", library.Change{Role: new("another")}))
	if err := s.Restore(receipt); err == nil || must(s.At(library.Character, "mei")).Role() != "another" {
		t.Fatalf("restoring over a new character: %v", err)
	}
	must(s.Discard(library.Character, "mei", other.Revision(), library.Part{}))
	if err := s.Restore(receipt); err != nil || len(mei.Images()) != 3 {
		t.Fatalf("restoring once the place is free: %v", err)
	}
	if err := s.Restore(receipt); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("restoring twice: %v", err)
	}
}

func TestTheTrashDropsWhatIsAMonthOld(t *testing.T) {
	s, mei := storeWithMei(t)
	old := must(s.Discard(library.Character, "mei", mei.Revision(), library.Part{Look: "rain"}))
	then := time.Now().AddDate(0, 0, -31)
	if err := os.Chtimes(filepath.Join(s.Dir, "state", "trash", old, "origins.json"), then, then); err != nil {
		t.Fatal(err)
	}
	must(s.Discard(library.Character, "mei", mei.Revision(), library.Part{Picture: "portrait.png"}))
	if err := s.Restore(old); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("restoring after 31 days: %v", err)
	}
}
