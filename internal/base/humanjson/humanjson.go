// Package humanjson treats JSON as people write it: with <, > and & as they
// are, and an object's members in their order.
package humanjson

import (
	"bytes"
	"encoding/json"
)

// Line encodes a value on one line, which it ends.
func Line[T any](value T) ([]byte, error) { return encode(value, "") }

// Indent encodes a value as rind's JSON files hold it.
func Indent[T any](value T) ([]byte, error) { return encode(value, "  ") }

func encode[T any](value T, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// A Member is one name and value of an object.
type Member struct {
	Name  string
	Value json.RawMessage
}

// Members returns an object's members as written, repeated names too. ok is
// false for anything but a well-formed object.
func Members(object []byte) (list []Member, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		token, err := decoder.Token()
		name, ok := token.(string)
		m := Member{Name: name}
		if err != nil || !ok || decoder.Decode(&m.Value) != nil {
			return nil, false
		}
		list = append(list, m)
	}
	return list, true
}
