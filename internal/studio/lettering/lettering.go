// Package lettering puts a shot's words on its picture: it finds fonts, shapes
// and wraps the text, and places and draws balloons, boxes, titles and sounds.
package lettering

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/go-text/typesetting/shaping"

	"github.com/rind/rind/internal/studio/storyboard"
)

// Type is never smaller than minPhoneType pixels when its page is shown phoneWidth pixels wide.
const (
	phoneWidth   = 390
	minPhoneType = 10
)

// Options choose the fonts.
type Options struct {
	// Font is a family or a file's name. Empty means the built-in font.
	Font string
	// Language is a tag or an English name. It picks the Han forms and the reading order.
	Language string
	// FontsDir holds the project's fonts, which come before those in SystemDirs.
	FontsDir   string
	SystemDirs []string
}

// A Letterer holds the fonts that it has loaded. It is safe for concurrent use.
type Letterer struct {
	language string

	mu     sync.Mutex // faces and the shaper keep caches
	fonts  *fonts
	shaper shaping.HarfbuzzShaper
}

// New fails if the chosen font is not found.
func New(o Options) (*Letterer, error) {
	found, err := openFonts(o)
	if err != nil {
		return nil, err
	}
	return &Letterer{language: languageTag(o.Language), fonts: found}, nil
}

// RightToLeft reports whether balloons and panels are read from the right.
func (l *Letterer) RightToLeft() bool { return readsRightToLeft(l.language) }

// A Panel is what is to be lettered.
type Panel struct {
	Size      image.Point
	PageWidth int
	Lines     []storyboard.Line
	// Cast stand from left to right. Any other speaker is off the panel.
	Cast []string
}

// A Sheet is a panel's lines, shaped and known to fit whatever the picture is.
type Sheet struct {
	letterer *Letterer
	size     point
	cast     []string
	items    []item
	// usual and least are the size of speech, in pixels.
	usual, least float64
	// packed is the arrangement that proves that the lines fit.
	packed []balloon
}

// An item is a line and the ways to set it.
type item struct {
	storyboard.Line
	text  *text
	forms []form
}

// A Placement says where a line went. At and Tail are fractions of the picture, as in a storyboard.
type Placement struct {
	At   storyboard.Point
	Tail *storyboard.Point // nil if the line has none
	// Box holds all of the line but its tail, in the pixels of the image that was drawn on.
	Box image.Rectangle
	// Note says why a line is not where it was asked to be.
	Note string
}

// Set shapes a panel's lines. It fails, naming the line, if a glyph is missing or the words can't fit legibly.
func (l *Letterer) Set(p Panel) (*Sheet, error) {
	s := &Sheet{letterer: l, size: point{float64(p.Size.X), float64(p.Size.Y)}, cast: p.Cast}
	s.least = float64(p.PageWidth) * minPhoneType / phoneWidth
	s.usual = max(1.2*s.least, 0.045*min(s.size.x, 1.15*s.size.y))
	for i, line := range p.Lines {
		it, err := l.set(line)
		if err != nil {
			return nil, fmt.Errorf("line %d (%s): %w", i+1, excerpt(line.Text), err)
		}
		s.items = append(s.items, it)
	}
	s.packed = s.pack()
	if len(s.packed) < len(s.items) {
		at := s.longest()
		return nil, fmt.Errorf("line %d (%s) can't fit at a size that reads on a phone; use fewer words, or split the shot",
			at+1, excerpt(s.items[at].Text))
	}
	return s, nil
}

func (l *Letterer) set(line storyboard.Line) (item, error) {
	line.Kind = cmp.Or(line.Kind, storyboard.Speech)
	if !slices.ContainsFunc(tidy(line.Text), func(r rune) bool { return !invisible(r) }) {
		return item{}, errors.New("it has no text; write some, or remove the line")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	shaped, err := l.shape(line.Text)
	if err != nil {
		return item{}, err
	}
	return item{line, shaped, forms(shaped, line.Kind)}, nil
}

// longest returns the line that has no form that fits, or else the one that takes the most room.
func (s *Sheet) longest() int {
	longest := 0
	for i, it := range s.items {
		if len(s.fitting(it, s.least)) == 0 {
			return i
		}
		if slices.Max(it.text.offsets) > slices.Max(s.items[longest].text.offsets) {
			longest = i
		}
	}
	return longest
}

func excerpt(words string) string {
	const most = 24
	runes := tidy(words)
	if len(runes) > most {
		runes = append(runes[:most], '…')
	}
	return fmt.Sprintf("%q", string(runes))
}

// Draw letters a panel, which shows a crop of the surveyed picture, and says where each line went.
func (s *Sheet) Draw(panel *image.RGBA, survey *Survey, crop Crop) []Placement {
	if len(s.items) == 0 {
		return nil
	}
	p := newPlacer(s, survey, crop)
	var placed []Placement
	for _, b := range p.place() {
		s.paint(panel, b)
		where := Placement{At: p.written(b.centre), Box: b.box().pixels().Add(panel.Rect.Min), Note: p.note(b)}
		if b.tailed {
			where.Tail = new(p.written(b.aim.point))
		}
		placed = append(placed, where)
	}
	return placed
}

func (p *placer) note(b balloon) string {
	switch {
	case b.At == nil || p.pixels(*b.At).sub(b.centre).length() < 0.004*p.size.x:
		return ""
	case !p.centres(b).holds(p.pixels(*b.At)):
		return "moved, so that the edge of the panel does not cut it off"
	}
	return "moved, so that it does not overlap another line"
}
