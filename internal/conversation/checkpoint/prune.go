package checkpoint

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
)

const (
	// The oldest turns are dropped past these limits. The newest always stays.
	maxTurns = 100
	maxBytes = 256 << 20
	// sweepEvery is how many bytes may have fallen out of use before they are looked for.
	sweepEvery = 32 << 20
	// maxRemembered is how many dropped turns a rewind can still tell of.
	maxRemembered = 5000
)

// A pruning is what has been dropped.
type pruning struct {
	// Turns has their keys.
	Turns []string `json:"turns"`
	// Loose counts their bytes since the last sweep.
	Loose int64 `json:"loose"`
}

func (s *Store) prunedPath() string { return filepath.Join(s.dir, "pruned.json") }

func (s *Store) pruned() pruning {
	dropped, _ := readRecord[pruning](s.prunedPath()) // it is missing until a turn is dropped
	return dropped
}

// prune drops the turns that are past the limits. What it fails to drop, the next step does.
func (s *Store) prune(files []stepFile) {
	doomed := pastLimits(files)
	if len(doomed) == 0 {
		return
	}
	dropped := s.pruned()
	for _, f := range doomed {
		dropped.Loose += f.size + 4096
		if f.size > 0 && f.key != reversalKey && !slices.Contains(dropped.Turns, f.key) {
			dropped.Turns = append(dropped.Turns, f.key)
		}
	}
	dropped.Turns = dropped.Turns[max(len(dropped.Turns)-maxRemembered, 0):]
	if writeRecord(s.prunedPath(), dropped, disk.WriteFast) != nil {
		return
	}
	for _, f := range doomed {
		_ = os.Remove(s.stepPath(f))
	}
}

// pastLimits returns the steps of the turns that don't fit, and the reversals that come before all others.
func pastLimits(files []stepFile) (doomed []stepFile) {
	sizes := map[string]int64{}
	for _, f := range files {
		sizes[f.key] += f.size
	}
	stays := map[string]bool{}
	turns, seen, total := 0, 0, int64(0)
	for _, f := range slices.Backward(files) {
		if _, decided := stays[f.key]; decided || f.key == reversalKey {
			continue
		}
		seen++
		total += sizes[f.key]
		if sizes[f.key] > 0 {
			turns++
		}
		stays[f.key] = seen <= 10*maxTurns && (turns <= 1 || turns <= maxTurns && total <= maxBytes)
	}
	anyStays := false
	for _, f := range files {
		anyStays = anyStays || stays[f.key]
		if !stays[f.key] && (f.key != reversalKey || !anyStays) {
			doomed = append(doomed, f)
		}
	}
	return doomed
}

// sweep deletes the objects that neither a step nor the tree needs. The tree may be nil.
func (s *Store) sweep(current *tree) {
	steps, err := s.loadSteps(func(f stepFile) bool { return f.size > 0 })
	if err != nil {
		return
	}
	needed := map[string]bool{}
	for _, st := range steps {
		for _, c := range st.Changes {
			needed[c.Before.ID] = true
			needed[c.After.ID] = true
		}
	}
	keep := func(n *node) {
		if n.coverage == kept {
			needed[n.id.String()] = true
		}
	}
	for _, t := range []*tree{current, s.loadTree()} {
		if t != nil {
			t.root.visit(keep)
		}
	}
	store := s.objects()
	entries, _ := os.ReadDir(store.dir) // what isn't listed stays
	for _, entry := range entries {
		if name := entry.Name(); disk.IsTemp(name) || isObjectID(name) && !needed[name] {
			_ = os.Remove(store.path(name))
		}
	}
	if dropped := s.pruned(); dropped.Loose > 0 {
		dropped.Loose = 0
		_ = writeRecord(s.prunedPath(), dropped, disk.WriteFast) // at worst, the next sweep comes early
	}
}
