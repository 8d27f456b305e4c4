package storyboard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/words"
)

// A field reads one member's value.
type field func(json.RawMessage) error

// parse reads a storyboard as a person may have written it. A mistake is named by its shot and field.
func parse(raw json.RawMessage) (Board, error) {
	var b Board
	if len(raw) == 0 {
		return b, errors.New(`the file is empty; write at least one shot, like {"shots": [{"id": "door", "scene": "..."}]}`)
	}
	err := readObject(raw, map[string]field{
		"title": text(&b.Title), "caption": text(&b.Caption), "hashtags": list(&b.Hashtags), "music": text(&b.Music),
		"shots": each(func(i int, raw json.RawMessage) error {
			shot, err := parseShot(raw)
			b.Shots = append(b.Shots, shot)
			return inShot(i, shot, err)
		}),
	})
	if shotErr, ok := errors.AsType[*shotError](err); ok {
		return b, shotErr
	}
	if err != nil {
		return b, err
	}
	return b, b.Tidy()
}

// withSyntaxHint names the usual causes of broken JSON, which the decoder's message doesn't.
func withSyntaxHint(err error) error {
	if !strings.Contains(err.Error(), "invalid character") {
		return err
	}
	return fmt.Errorf("%w. JSON takes straight quotes and a comma between items, but no comma before } or ], and no comments", err)
}

func parseShot(raw json.RawMessage) (Shot, error) {
	var s Shot
	err := readObject(raw, map[string]field{
		"id": text(&s.ID), "scene": text(&s.Scene), "characters": list(&s.Characters), "references": list(&s.References),
		"image": text(&s.Image), "seconds": number(&s.Seconds), "clip": text(&s.Clip),
		"motion": text((*string)(&s.Motion)), "transition": text((*string)(&s.Transition)),
		"lines": each(func(i int, raw json.RawMessage) error {
			line, err := parseLine(raw)
			s.Lines = append(s.Lines, line)
			if err != nil {
				return fmt.Errorf("line %d: %w", i+1, err)
			}
			return nil
		}),
	})
	if math.IsNaN(s.Seconds) || math.IsInf(s.Seconds, 0) {
		return s, fmt.Errorf("seconds: %v must be a number, such as 2.5", s.Seconds)
	}
	return s, err
}

func parseLine(raw json.RawMessage) (Line, error) {
	var l Line
	if text(&l.Text)(raw) == nil {
		return l, nil
	}
	err := readObject(raw, map[string]field{
		"kind": text((*string)(&l.Kind)), "speaker": text(&l.Speaker), "text": text(&l.Text),
		"at": point(&l.At), "tail": point(&l.Tail), "audio": text(&l.Audio),
	})
	return l, err
}

// readObject reads every member that it can, so that a shot's id is known for
// its error, and returns the first mistake. An unknown name is one: a misspelt
// field would otherwise drop its words without a sign.
func readObject(raw json.RawMessage, fields map[string]field) (first error) {
	members, ok := humanjson.Members(raw)
	if !ok {
		return errors.New("it must be an object, in { }")
	}
	seen := map[string]bool{}
	for _, m := range members {
		name := strings.ToLower(strings.TrimSpace(m.Name))
		var err error
		switch read := fields[name]; {
		case read == nil:
			err = fmt.Errorf("there is no field %.40q; the fields are %s", m.Name, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		case seen[name]:
			err = fmt.Errorf("%s is given twice; keep one", name)
		case !bytes.Equal(m.Value, []byte("null")):
			err = inField(name, read(m.Value))
		}
		seen[name] = true
		if first == nil {
			first = err
		}
	}
	return first
}

func inField(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// text takes a number too, as in "id": 1. It drops the control codes that pasting can leave, which no font draws.
func text(into *string) field {
	return func(raw json.RawMessage) error {
		var digits json.Number
		if json.Unmarshal(raw, into) == nil {
			*into = plaintext.Clean(*into)
			return nil
		}
		if json.Unmarshal(raw, &digits) != nil {
			return errors.New("it must be a text, in quotes")
		}
		*into = digits.String()
		return nil
	}
}

func number(into *float64) field {
	return func(raw json.RawMessage) error {
		value, err := strconv.ParseFloat(strings.Trim(string(raw), `" `), 64)
		if err != nil {
			return fmt.Errorf("%.40s must be a number, such as 0.5", raw)
		}
		*into = value
		return nil
	}
}

// list takes one text with commas too.
func list(into *[]string) field {
	return func(raw json.RawMessage) error {
		var joined string
		if json.Unmarshal(raw, &joined) == nil {
			*into = append([]string{}, words.List(joined)...)
			return nil
		}
		*into = []string{}
		return each(func(_ int, raw json.RawMessage) error {
			var item string
			err := text(&item)(raw)
			*into = append(*into, item)
			return err
		})(raw)
	}
}

func point(into **Point) field {
	return func(raw json.RawMessage) error {
		var p Point
		var pair []json.RawMessage
		if json.Unmarshal(raw, &pair) != nil || len(pair) != 2 {
			return errors.New("it must be two numbers, such as [0.3, 0.15]")
		}
		*into = &p
		return errors.Join(number(&p[0])(pair[0]), number(&p[1])(pair[1]))
	}
}

func each(read func(i int, raw json.RawMessage) error) field {
	return func(raw json.RawMessage) error {
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) != nil {
			return errors.New("it must be a list, in [ ]")
		}
		for i, item := range items {
			if err := read(i, item); err != nil {
				return err
			}
		}
		return nil
	}
}
