package space

import (
	"fmt"
	"slices"
)

// meant returns the position of the record that an id in another record refers to, or -1.
// Two branches can give two records one id, and then the reference is unsure: it
// means the one that is marked with the status that making the reference gave it.
func (j journal[T]) meant(id, marked string) (at int, sure bool) {
	var candidates []int
	for i, stored := range j.storedIDs {
		if stored == id {
			candidates = append(candidates, i)
		}
	}
	for _, i := range candidates {
		if j.storedStatuses[i] == marked {
			return i, len(candidates) == 1 && j.ids[i] == id
		}
	}
	return slices.Index(j.ids, id), len(candidates) <= 1
}

// settle ends each decision that another replaces, whatever its own line says.
// If two branches replaced the same rule, the newer replacement holds.
func (s Store) settle(id string, j journal[Decision]) {
	all := j.records
	replaces := map[int]int{}
	for i, d := range all {
		if d.Supersedes == "" || d.Status != Active && d.Status != Superseded {
			continue
		}
		at, sure := j.meant(d.Supersedes, Superseded)
		if at < 0 || at == i {
			continue
		}
		all[at].Status = Superseded
		if sure {
			replaces[i] = at
		}
	}
	holders := map[int]int{} // by the first rule of a line of replacements
	for i := range all {
		if all[i].Status != Active {
			continue
		}
		first := origin(replaces, i)
		older, contested := holders[first]
		newer := i
		if contested {
			if all[older].CreatedAt.After(all[newer].CreatedAt) {
				older, newer = newer, older
			}
			all[older].Status = Superseded
			s.Skip(fmt.Errorf("two decisions of %s replace the same rule, so %.60q gives way to the newer; "+
				"settle it with `rind space decision %[1]s TEXT --supersedes %[3]s`", id, all[older].Decision, all[newer].ID))
		}
		holders[first] = newer
	}
}

// origin follows replacements back to the first rule. The bound is for a circle made by hand.
func origin(replaces map[int]int, at int) int {
	for range len(replaces) {
		earlier, ok := replaces[at]
		if !ok {
			break
		}
		at = earlier
	}
	return at
}

// successor returns the decision in force that has an id or has taken its place, or "".
func successor(all []Decision, id string) string {
	line := map[string]bool{id: id != ""}
	for _, d := range all {
		line[d.ID] = line[d.ID] || line[d.Supersedes]
		if line[d.ID] && d.Status == Active {
			return d.ID
		}
	}
	return ""
}
