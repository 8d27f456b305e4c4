package ui

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
)

type (
	// Space is none, xs, sm, md, lg, xl or xxl.
	Space string
	// Size is xs, sm, md, lg or xl.
	Size string
	// Radius is none, sm, md, lg or full.
	Radius string
	// Shadow is none, sm, md, lg or xl.
	Shadow string
	// Color is primary, secondary, success, danger, warning, info, background,
	// foreground, muted, mutedForeground, border, transparent, or #hex.
	Color string
	// Orientation is horizontal or vertical.
	Orientation string
	// Wrap is nowrap, wrap or wrap-reverse.
	Wrap string
	// Align is start, center, end or stretch.
	Align string
	// Justify is start, center, end, between or around.
	Justify string
	// Weight is normal, medium, semibold or bold.
	Weight string
	// Length is auto, full, min, max, 1/2, 1/3, 2/3, 1/4, 3/4, a [Space], or
	// a number of pixels, which [Pixels] makes.
	Length string
)

// Pixels returns a length that is written as a number.
func Pixels(n int) Length { return Length(strconv.Itoa(n)) }

func (l Length) numeric() bool {
	_, err := strconv.ParseFloat(string(l), 64)
	return err == nil && json.Valid([]byte(l))
}

// MarshalJSON writes a number or a token.
func (l Length) MarshalJSON() ([]byte, error) {
	if l.numeric() {
		return []byte(l), nil
	}
	return quote(string(l)), nil
}

// UnmarshalJSON reads a number or a token.
func (l *Length) UnmarshalJSON(text []byte) error {
	if Length(text).numeric() {
		*l = Length(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(l))
}

func (c Color) hex() bool {
	digits, ok := strings.CutPrefix(string(c), "#")
	_, err := strconv.ParseUint(digits, 16, 32)
	return ok && err == nil && (len(digits) == 3 || len(digits) == 6 || len(digits) == 8)
}

// tokens lists the words that a prop takes, or none if it takes any.
func tokens(field reflect.StructField) []string {
	const spaces = "none xs sm md lg xl xxl"
	words := field.Tag.Get("enum")
	switch field.Type {
	case reflect.TypeFor[Space]():
		words = spaces
	case reflect.TypeFor[Size]():
		words = "xs sm md lg xl"
	case reflect.TypeFor[Radius]():
		words = "none sm md lg full"
	case reflect.TypeFor[Shadow]():
		words = "none sm md lg xl"
	case reflect.TypeFor[Color]():
		words = "primary secondary success danger warning info background foreground muted mutedForeground border transparent #rrggbb"
	case reflect.TypeFor[Orientation]():
		words = "horizontal vertical"
	case reflect.TypeFor[Wrap]():
		words = "nowrap wrap wrap-reverse"
	case reflect.TypeFor[Align]():
		words = "start center end stretch"
	case reflect.TypeFor[Justify]():
		words = "start center end between around"
	case reflect.TypeFor[Weight]():
		words = "normal medium semibold bold"
	case reflect.TypeFor[Length]():
		words = "auto full min max 1/2 1/3 2/3 1/4 3/4 " + spaces
	}
	return strings.Fields(words)
}
