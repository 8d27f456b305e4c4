package storyboard

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The limits of a shot's length, in seconds.
const (
	MinSeconds = 0.2
	MaxSeconds = 600
)

// A Motion is how the camera moves over a shot's picture.
type Motion string

// The motions. A pan is named for where the camera goes.
const (
	Still    Motion = "still"
	ZoomIn   Motion = "zoom-in"
	ZoomOut  Motion = "zoom-out"
	PanLeft  Motion = "pan-left"
	PanRight Motion = "pan-right"
	PanUp    Motion = "pan-up"
	PanDown  Motion = "pan-down"
)

// A Transition is how a shot follows the one before.
type Transition string

// The transitions.
const (
	Fade Transition = "fade"
	Cut  Transition = "cut"
)

func (s *Shot) tidyCamera() (err error) {
	if s.Seconds != 0 && (s.Seconds < MinSeconds || s.Seconds > MaxSeconds) {
		return fmt.Errorf("seconds: %v must be from %v to %v; leave it out for a shot as long as its lines", s.Seconds, MinSeconds, MaxSeconds)
	}
	motions := []Motion{Still, ZoomIn, ZoomOut, PanLeft, PanRight, PanUp, PanDown}
	s.Motion, err = oneOf("motion", s.Motion, motions, map[string]Motion{"none": Still, "static": Still, "tiltup": PanUp, "tiltdown": PanDown})
	if err != nil {
		return err
	}
	s.Transition, err = oneOf("transition", s.Transition, []Transition{Fade, Cut}, map[string]Transition{"crossfade": Fade, "dissolve": Fade})
	return err
}

// oneOf reads a choice by its letters alone, so that "Zoom in" is zoom-in. "auto" leaves it to rind.
func oneOf[T ~string](field string, typed T, choices []T, synonyms map[string]T) (T, error) {
	letters := func(text T) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(string(text), func(r rune) bool { return !unicode.IsLetter(r) }), ""))
	}
	word := letters(typed)
	at := slices.IndexFunc(choices, func(choice T) bool { return letters(choice) == word })
	switch {
	case strings.TrimSpace(string(typed)) == "" || word == "auto":
		return "", nil
	case at >= 0:
		return choices[at], nil
	case synonyms[word] != "":
		return synonyms[word], nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return typed, fmt.Errorf("%s: %.40q must be one of: %s", field, typed, strings.Join(names, ", "))
}
