package disk

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

type member struct {
	name  string
	value json.RawMessage
}

// merge applies to stored the difference between before and after, which are
// what a Go type made of stored before and after a change. All three are valid JSON.
func merge(stored, before, after json.RawMessage) json.RawMessage {
	if bytes.Equal(before, after) {
		return stored
	}
	if list, ok := mergeList(stored, before, after); ok {
		return list
	}
	kept, ok1 := members(stored)
	old, _ := members(before)
	now, ok2 := members(after)
	if !ok1 || !ok2 {
		return after
	}
	for _, m := range old {
		at := index(kept, m.name)
		if at < 0 || slices.ContainsFunc(now, func(n member) bool { return n.name == m.name }) {
			continue
		}
		// An object that emptied may still hold fields that the type lacks.
		kept[at].value = merge(kept[at].value, m.value, json.RawMessage("{}"))
		if string(kept[at].value) == "{}" {
			kept = slices.Delete(kept, at, at+1)
		}
	}
	for _, m := range now {
		var was json.RawMessage
		if i := index(old, m.name); i >= 0 {
			was = old[i].value
		}
		if at := index(kept, m.name); at >= 0 {
			kept[at].value = merge(kept[at].value, was, m.value)
		} else if !bytes.Equal(was, m.value) {
			kept = append(kept, m)
		}
	}
	out := []byte{'{'}
	for i, m := range kept {
		if i > 0 {
			out = append(out, ',')
		}
		name, _ := json.Marshal(m.name) // a string always encodes
		out = append(append(append(out, name...), ':'), m.value...)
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
			now[i] = merge(kept[i], old[i], element)
		}
	}
	out, err := marshal(now, "")
	return out, err == nil
}

// index prefers the exact name, but like encoding/json takes any letter case.
func index(list []member, name string) int {
	if i := slices.IndexFunc(list, func(m member) bool { return m.name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(list, func(m member) bool { return strings.EqualFold(m.name, name) })
}

func members(object json.RawMessage) ([]member, bool) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, false
	}
	var list []member
	for decoder.More() {
		token, err := decoder.Token()
		name, ok := token.(string)
		m := member{name: name}
		if err != nil || !ok || decoder.Decode(&m.value) != nil {
			return nil, false
		}
		// The last of two equal names is the one that a reader sees.
		list = append(slices.DeleteFunc(list, func(o member) bool { return o.name == name }), m)
	}
	return list, true
}
