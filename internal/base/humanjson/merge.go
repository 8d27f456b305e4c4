package humanjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Merge applies to stored the difference between before and after, which are
// what a Go type made of stored before and after a change. All three are valid JSON.
func Merge(stored, before, after json.RawMessage) json.RawMessage {
	if bytes.Equal(before, after) {
		return stored
	}
	if list, ok := mergeList(stored, before, after); ok {
		return list
	}
	kept, ok1 := distinct(stored)
	old, _ := distinct(before)
	now, ok2 := distinct(after)
	if !ok1 || !ok2 {
		return after
	}
	for _, m := range old {
		at := index(kept, m.Name)
		if at < 0 || slices.ContainsFunc(now, func(n Member) bool { return n.Name == m.Name }) {
			continue
		}
		// An object that emptied may still hold fields that the type lacks.
		kept[at].Value = Merge(kept[at].Value, m.Value, json.RawMessage("{}"))
		if string(kept[at].Value) == "{}" {
			kept = slices.Delete(kept, at, at+1)
		}
	}
	for _, m := range now {
		var was json.RawMessage
		if i := index(old, m.Name); i >= 0 {
			was = old[i].Value
		}
		if at := index(kept, m.Name); at >= 0 {
			kept[at].Value = Merge(kept[at].Value, was, m.Value)
		} else if !bytes.Equal(was, m.Value) {
			kept = append(kept, m)
		}
	}
	out := []byte{'{'}
	for i, m := range kept {
		if i > 0 {
			out = append(out, ',')
		}
		name, _ := json.Marshal(m.Name) // a string always encodes
		out = append(append(append(out, name...), ':'), m.Value...)
	}
	return append(out, '}')
}

// mergeList keeps the stored form of each element that didn't change, and of
// one that changed in place.
func mergeList(stored, before, after json.RawMessage) (json.RawMessage, bool) {
	var kept, old, now []json.RawMessage
	if json.Unmarshal(stored, &kept) != nil || json.Unmarshal(before, &old) != nil ||
		json.Unmarshal(after, &now) != nil || len(kept) != len(old) || now == nil {
		return nil, false
	}
	for i, element := range now {
		if at := slices.IndexFunc(old, func(o json.RawMessage) bool { return bytes.Equal(o, element) }); at >= 0 {
			now[i] = kept[at]
		} else if len(now) == len(old) {
			now[i] = Merge(kept[i], old[i], element)
		}
	}
	out, err := Line(now)
	return out, err == nil
}

// index prefers the exact name, but like encoding/json takes any letter case.
func index(list []Member, name string) int {
	if i := slices.IndexFunc(list, func(m Member) bool { return m.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(list, func(m Member) bool { return strings.EqualFold(m.Name, name) })
}

// distinct is [Members] with only the last of two equal names, which is the one that a reader sees.
func distinct(object json.RawMessage) (list []Member, ok bool) {
	all, ok := Members(object)
	for _, m := range all {
		list = append(slices.DeleteFunc(list, func(o Member) bool { return o.Name == m.Name }), m)
	}
	return list, ok
}
