package disk

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/humanjson"
)

// ReadJSON reads a JSON file. An empty file is the zero T. The error for a
// broken one gives its name, line and cause; for a missing one it is [fs.ErrNotExist].
func ReadJSON[T any](path string) (T, error) {
	value, _, err := readJSON[T](path)
	return value, err
}

func readJSON[T any](path string) (value T, data []byte, err error) {
	text, err := ReadUTF8(path)
	if err != nil {
		return value, nil, err
	}
	return decodeJSON[T](path, []byte(text))
}

// ReadDialect is [ReadJSON] for a file that toJSON turns into plain JSON.
func ReadDialect[T any](path string, toJSON func([]byte) []byte) (value T, err error) {
	text, err := ReadUTF8(path)
	if err != nil {
		return value, err
	}
	value, _, err = decodeJSON[T](path, toJSON([]byte(text)))
	return value, err
}

func decodeJSON[T any](path string, data []byte) (value T, stored []byte, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return value, nil, nil
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, nil, explainJSON(path, data, err)
	}
	return value, data, nil
}

// explainJSON says where in a file decoding failed, and why.
func explainJSON(path string, data []byte, err error) error {
	offset := int64(0)
	cause := err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset - 1
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The field's path may hold the names of embedded Go types, which the file doesn't have.
		field := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		offset = wrong.Offset - 1
		cause = fmt.Sprintf("%q must be %s, not %s", field, jsonName(wrong.Type), wrong.Value)
	} else if date, ok := errors.AsType[*time.ParseError](err); ok {
		offset = int64(bytes.Index(data, []byte(strconv.Quote(date.Value))))
		cause = fmt.Sprintf("%q must be a time such as 2026-03-01T08:00:00Z", date.Value)
	}
	line := 1 + bytes.Count(data[:min(max(offset, 0), int64(len(data)))], []byte("\n"))
	return fmt.Errorf("%s: line %d: %s; mend the file, which rind has left as it is", path, line, cause)
}

func jsonName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

// UpdateJSON is [EditJSON] under the lock of the file's folder.
func UpdateJSON[T any](path string, perm fs.FileMode, change func(*T) error) error {
	return Lock(filepath.Dir(path), func() error { return EditJSON(path, perm, change) })
}

// EditJSON applies change to a JSON file, or to the zero T if there is none,
// for a caller that holds a lock. Fields that T lacks and the order of keys
// are kept. A broken file is never overwritten.
func EditJSON[T any](path string, perm fs.FileMode, change func(*T) error) error {
	value, stored, err := readJSON[T](path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after, err := edited(stored, value, change)
	if err != nil || bytes.Equal(after, stored) {
		return err
	}
	text, err := humanjson.Indent(json.RawMessage(after))
	if err != nil {
		return err
	}
	return Write(path, text, perm)
}

// edited returns stored, which was decoded as value or is nil, with only what change does to it.
func edited[T any](stored []byte, value T, change func(*T) error) ([]byte, error) {
	before, err := humanjson.Line(value)
	if err != nil {
		return nil, err
	}
	if err := change(&value); err != nil {
		return nil, err
	}
	after, err := humanjson.Line(value)
	if err != nil || stored == nil {
		return after, err
	}
	return humanjson.Merge(stored, before, after), nil
}
