package pages

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The limits of a page's sides, in pixels, and of how many times longer one may be than the other.
const (
	MinSide  = 200
	MaxSide  = 4096
	MaxRatio = 4
)

// MaxStripHeight is the height in pixels past which a strip goes on in another file.
const MaxStripHeight = 10_000

// A Size is in pixels.
type Size struct{ Width, Height int }

// String returns the size as [ParseSize] reads it.
func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// Presets returns the names that [ParseSize] knows, without their aliases.
func Presets() []string {
	return []string{"instagram", "instagram-square", "xiaohongshu", "story", "webtoon"}
}

// ParseSize reads "WxH", a ratio such as "9:16", or the name of a preset.
func ParseSize(text string) (Size, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	switch strings.NewReplacer(" ", "-", "_", "-").Replace(name) {
	case "instagram":
		return Size{1080, 1350}, nil
	case "instagram-square", "square":
		return Size{1080, 1080}, nil
	case "xiaohongshu", "xhs", "rednote", "小红书":
		return Size{1242, 1656}, nil
	case "story", "stories", "vertical", "reel", "reels", "shorts", "tiktok":
		return Size{1080, 1920}, nil
	case "landscape", "horizontal":
		return Size{1920, 1080}, nil
	case "webtoon":
		return Size{800, 1280}, nil
	}
	name = strings.NewReplacer("×", "x", "*", "x", ":", "x", "：", "x", "/", "x", "px", "").Replace(name)
	sides := strings.Split(name, "x")
	if len(sides) == 1 {
		sides = strings.Fields(name)
	}
	if len(sides) == 2 {
		width, badWidth := strconv.ParseFloat(strings.TrimSpace(sides[0]), 64)
		height, badHeight := strconv.ParseFloat(strings.TrimSpace(sides[1]), 64)
		switch {
		case badWidth != nil || badHeight != nil:
		case min(width, height) >= 1 && max(width, height) <= maxRatioTerm:
			return ofRatio(width, height).checked()
		case width == float64(int32(width)) && height == float64(int32(height)):
			return Size{int(width), int(height)}.checked()
		}
	}
	return Size{}, fmt.Errorf("%q is not a size; give pixels such as 1080x1350, a ratio such as 9:16, or one of: %s",
		text, strings.Join(Presets(), ", "))
}

// maxRatioTerm tells a ratio, up to 32:9, from a size that is too small.
const maxRatioTerm = 32

// ofRatio makes the short side 1080 pixels if the long one allows, and both even, as a video's must be.
func ofRatio(width, height float64) Size {
	scale := min(1080/min(width, height), MaxSide/max(width, height))
	even := func(side float64) int { return 2 * int(math.Round(side*scale/2)) }
	return Size{even(width), even(height)}
}

func (s Size) checked() (Size, error) {
	short := min(s.Width, s.Height)
	long := max(s.Width, s.Height)
	switch {
	case short < MinSide || long > MaxSide:
		return Size{}, fmt.Errorf("the size %s is out of range; each side must be from %d to %d pixels", s, MinSide, MaxSide)
	case long > MaxRatio*short:
		return Size{}, fmt.Errorf("the size %s has one side over %d times the other; for a tall image, use the layout strip", s, MaxRatio)
	}
	return s, nil
}

// A Layout says how shots are put on pages.
type Layout string

// The layouts: a page for each shot, up to four shots on a page, or all of them one under another.
const (
	Pages Layout = "pages"
	Grid  Layout = "grid"
	Strip Layout = "strip"
)

// ParseLayout reads a layout's name, in any letter case.
func ParseLayout(text string) (Layout, error) {
	layout := Layout(strings.ToLower(strings.TrimSpace(text)))
	if layout != Pages && layout != Grid && layout != Strip {
		return "", fmt.Errorf("%q is not a layout; use pages, grid or strip", text)
	}
	return layout, nil
}

// A Format is how a series looks. The zero value is a page of 1080x1350 for each shot, in the built-in font.
type Format struct {
	Size   Size
	Layout Layout
	// Font is a family or a file's name. An empty Language is guessed from the words.
	Font, Language string
	// FontsDir holds the project's own fonts.
	FontsDir string
}

func (f Format) withDefaults() Format {
	f.Size = cmp.Or(f.Size, Size{1080, 1350})
	f.Layout = cmp.Or(f.Layout, Pages)
	return f
}

// PanelSize returns the size of the last shot's panel, which most others share. In a grid some are wider: see [Format.PanelSizes].
func (f Format) PanelSize(shots int) Size {
	sizes := f.PanelSizes(max(1, shots))
	return sizes[len(sizes)-1]
}

// PanelSizes returns the size of each shot's panel, so that each can be drawn in the nearest shape.
func (f Format) PanelSizes(shots int) []Size {
	var sizes []Size
	for _, page := range f.withDefaults().plan(shots, false) {
		for _, frame := range page.frames {
			sizes = append(sizes, Size{frame.Dx(), frame.Dy()})
		}
	}
	return sizes
}
