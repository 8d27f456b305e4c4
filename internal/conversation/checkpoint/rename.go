package checkpoint

import (
	"bytes"
	"hash/crc32"
	"path"
	"slices"

	"github.com/rind/rind/internal/base/sorting"
)

const (
	// minSimilarity is how much of a file must stay, in percent, for it to count as renamed.
	minSimilarity = 50
	// Renames with edits are looked for among this many new and deleted files, of up to this size.
	maxRenameCandidates = 400
	maxRenameBytes      = 1 << 20
)

// pairRenames joins each new file with the deleted one that it came from.
func (o objects) pairRenames(deltas []delta) []delta {
	var added, deleted []*delta
	for i := range deltas {
		d := &deltas[i]
		switch only := d.parts[0]; {
		case len(d.parts) > 1:
		case !only.Before.exists() && only.After.Size > 0:
			added = append(added, d)
		case !only.After.exists() && only.Before.Size > 0:
			deleted = append(deleted, d)
		}
	}
	pairIdentical(added, deleted)
	added = slices.DeleteFunc(added, func(d *delta) bool { return d.from != "" })
	deleted = slices.DeleteFunc(deleted, (*delta).absorbed)
	if len(added) > 0 && len(deleted) > 0 && len(added)+len(deleted) <= maxRenameCandidates {
		o.pairSimilar(added, deleted)
	}
	return slices.DeleteFunc(deltas, func(d delta) bool { return d.absorbed() })
}

// absorbed reports whether a deleted file has become the source of a rename.
func (d *delta) absorbed() bool { return d.parts == nil }

func (d *delta) absorb(source *delta, similarity int) {
	d.from = source.path
	d.similarity = similarity
	d.parts = strand{{Before: source.parts[0].Before, After: d.parts[0].After}}
	source.parts = nil
}

func pairIdentical(added, deleted []*delta) {
	type identity struct {
		id     string
		isLink bool
	}
	sources := map[identity][]*delta{}
	for _, d := range deleted {
		key := identity{d.parts[0].Before.ID, d.parts[0].Before.isLink()}
		sources[key] = append(sources[key], d)
	}
	for _, d := range added {
		key := identity{d.parts[0].After.ID, d.parts[0].After.isLink()}
		if len(sources[key]) == 0 {
			continue
		}
		sameName := slices.IndexFunc(sources[key], func(source *delta) bool { return path.Base(source.path) == path.Base(d.path) })
		at := max(sameName, 0)
		d.absorb(sources[key][at], 100)
		sources[key] = slices.Delete(sources[key], at, at+1)
	}
}

func (o objects) pairSimilar(added, deleted []*delta) {
	type pair struct {
		source, target *delta
		similarity     int
	}
	sources := make([]map[uint32]int64, len(deleted))
	for i, d := range deleted {
		sources[i] = o.lineWeights(d.parts[0].Before)
	}
	var pairs []pair
	for _, target := range added {
		lines := o.lineWeights(target.parts[0].After)
		for i, source := range deleted {
			shared := int64(0)
			for line, weight := range lines {
				shared += min(weight, sources[i][line])
			}
			similarity := int(100 * shared / max(source.parts[0].Before.Size, target.parts[0].After.Size))
			if similarity >= minSimilarity {
				pairs = append(pairs, pair{source, target, min(similarity, 99)})
			}
		}
	}
	sorting.Stable(pairs, func(a, b pair) int { return b.similarity - a.similarity })
	for _, p := range pairs {
		if !p.source.absorbed() && p.target.from == "" {
			p.target.absorb(p.source, p.similarity)
		}
	}
}

// lineWeights returns how many of a file's bytes each distinct line makes up.
func (o objects) lineWeights(e entry) map[uint32]int64 {
	if !e.isFile() || e.Size > maxRenameBytes {
		return nil
	}
	data, _ := o.read(e) // a damaged copy is like no other file
	weights := map[uint32]int64{}
	for line := range bytes.Lines(data) {
		weights[crc32.ChecksumIEEE(line)] += int64(len(line))
	}
	return weights
}
