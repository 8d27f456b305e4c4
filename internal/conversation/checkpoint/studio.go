package checkpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/shelf"
)

var errHeld = errors.New("it goes with a file of the studio's that was refused")

func inStudio(name string) bool {
	names := strings.Split(strings.ToLower(name), "/")
	return len(names) > 1 && isOwnFolderName(names[0]) && isStudioContent(names[1])
}

// keepStudioWhole refuses the moves that would leave a record of the studio's
// pointing at nothing. A turn's studio content and its exports go back together or not at all.
func (p *plan) keepStudioWhole(facts []*fact) {
	for {
		p.holdWithRefused(facts)
		if !p.refuseWhatIsUsed() {
			break
		}
	}
	p.spareSharedInputs()
}

// holdWithRefused holds the studio content of each turn that has some refused. Turns that share a file are held together.
func (p *plan) holdWithRefused(facts []*fact) {
	held := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, f := range facts {
			m := cmp.Or(p.moves[f.Path].twin, p.moves[f.Path])
			receipt := p.moves[path.Join(path.Dir(f.Path), shelf.ExportReceipt)]
			exportedSince := receipt != nil && receipt.refusal != nil
			switch {
			case !inStudio(f.Path) && receipt == nil || len(m.strand) == 0:
			case m.refusal == nil && (held[f.step.Turn] || exportedSince):
				m.refusal, grew = errHeld, true
			case m.refusal != nil && inStudio(f.Path) && !held[f.step.Turn] && m.changesContent():
				held[f.step.Turn], grew = true, true
			}
		}
	}
}

// changesContent reports whether a move is of more than a folder.
func (m *move) changesContent() bool {
	return slices.ContainsFunc(m.strand, func(c change) bool { return c.Before.ID != "" || c.After.ID != "" })
}

// removals returns the moves that delete a file, by path.
func (p *plan) removals() map[string]*move {
	going := map[string]*move{}
	for name, m := range p.moves {
		if m.refusal == nil && m.Before.isFile() && !m.After.exists() {
			going[name] = m
		}
	}
	return going
}

// refuseWhatIsUsed refuses to delete the files that a record would still need, and reports whether there were any.
func (p *plan) refuseWhatIsUsed() (found bool) {
	going := p.removals()
	if len(going) == 0 {
		return false
	}
	for _, record := range p.records("spaces", "characters", "references") {
		data := p.contentAfter(record)
		needed := append(owners(record), cast(record, data)...)
		for _, value := range quoted(data) {
			if path.Ext(value) != "" {
				needed = append(needed, path.Clean(value), path.Join(path.Dir(record), value))
			}
		}
		for _, name := range needed {
			if m := going[name]; m != nil && going[record] == nil && m.refusal == nil {
				m.refusal, found = fmt.Errorf("%s still uses it", record), true
			}
		}
	}
	return found
}

// owners returns the records without which the studio would no longer find this one.
func owners(record string) (names []string) {
	for dir := path.Dir(record); dir != "."; dir = path.Dir(dir) {
		names = append(names, dir+"/episode.json", dir+"/space.json", dir+"/character.json")
	}
	return slices.DeleteFunc(names, func(name string) bool { return !inStudio(name) })
}

// spareSharedInputs leaves the kept inputs that other artifacts were made from too. They are stored once for all.
func (p *plan) spareSharedInputs() {
	inputs := map[string]*move{}
	for name, m := range p.removals() {
		if control.IsKeptInput(name) {
			inputs[path.Base(name)] = m
		}
	}
	if len(inputs) == 0 {
		return
	}
	for _, record := range p.records("artifacts", "characters", "references") {
		for _, value := range quoted(p.contentAfter(record)) {
			if m := inputs[value]; m != nil {
				m.After = m.Before
			}
		}
	}
}

// records returns the JSON files that are now in these folders of the studio's.
func (p *plan) records(folders ...string) (names []string) {
	collect := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path.Ext(name) == ".json" {
			names = append(names, name)
		}
		return nil // what can't be read names nothing
	}
	for _, own := range []string{".rind", ".openmelon"} {
		for _, folder := range folders {
			_ = fs.WalkDir(os.DirFS(p.store.policy.Root()), path.Join(own, folder), collect) // collect never fails
		}
	}
	return names
}

// contentAfter returns a record as the plan would leave it.
func (p *plan) contentAfter(record string) []byte {
	var data []byte
	if m := p.moves[record]; m != nil && m.refusal == nil && len(m.strand) > 0 {
		data, _ = p.objects.read(m.After) // decide has read it
	} else {
		data, _ = os.ReadFile(p.store.abs(record)) // what can't be read names nothing
	}
	return disk.Decode(data)
}

// quoted returns the pieces between quotation marks. Unlike parsing, that works on a record with a slip in it too.
func quoted(record []byte) []string { return strings.Split(string(record), `"`) }

// cast returns the records of the characters and references that a storyboard's shots name.
func cast(record string, data []byte) (names []string) {
	var board struct {
		Shots []struct{ Characters, References []string }
	}
	_ = json.Unmarshal(data, &board) // any other record has no shots
	own, _, _ := strings.Cut(record, "/")
	for _, shot := range board.Shots {
		for _, character := range shot.Characters {
			slug, look, _ := strings.Cut(character, ":")
			dir := path.Join(own, "characters", slug)
			names = append(names, path.Join(dir, "character.json"), path.Join(dir, "looks", look, "look.json"))
		}
		for _, slug := range shot.References {
			names = append(names, path.Join(own, "references", slug, "reference.json"))
		}
	}
	return names
}
