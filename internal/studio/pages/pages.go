// Package pages makes an episode's finished pages from its pictures and words:
// it crops and lays out the panels, has them lettered, and writes PNG and PDF.
package pages

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/lettering"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A Panel is one shot.
type Panel struct {
	Shot string
	// Picture is the bytes of an image file. If it is nil, they are read from File when needed.
	Picture []byte
	File    string
	Lines   []storyboard.Line
	// Cast are slugs, standing from left to right. Any other speaker is off the panel.
	Cast []string
}

// A Page is one finished image.
type Page struct {
	PNG   []byte
	Size  Size
	Shots []string
	// Placed has, for each of Shots, a placement for each of its lines.
	Placed [][]Placement
	// Frames has one for each of Shots.
	Frames []Frame
}

// A Frame is where a panel is on its page, in pixels, and the part of its picture that it shows.
type Frame struct {
	Bounds image.Rectangle
	Shown  lettering.Crop
}

// A Placement says where a line went. Its Box is in the page's pixels.
type Placement = lettering.Placement

// A composition is an episode whose words are known to fit.
type composition struct {
	panels []Panel
	plans  []plan
	sheets []*lettering.Sheet
}

// CheckText finds missing fonts and glyphs, and text that can't fit, in every shot. It needs no pictures,
// and words that pass it never make [Compose] fail.
func CheckText(panels []Panel, f Format) error {
	_, err := prepare(panels, f)
	return err
}

func prepare(panels []Panel, f Format) (*composition, error) {
	f = f.withDefaults()
	_, err := f.Size.checked()
	if err != nil {
		return nil, err
	}
	f.Layout, err = ParseLayout(string(f.Layout))
	if err != nil {
		return nil, err
	}
	letterer, err := f.Letterer(panels)
	if err != nil {
		return nil, err
	}
	c := &composition{panels: panels, plans: f.plan(len(panels), letterer.RightToLeft())}
	var faults []error
	for _, page := range c.plans {
		for i, frame := range page.frames {
			p := panels[page.first+i]
			sheet, err := letterer.Set(lettering.Panel{Size: frame.Size(), PageWidth: page.size.Width, Lines: p.Lines, Cast: p.Cast})
			if err != nil {
				faults = append(faults, fmt.Errorf("shot %q, %w", p.Shot, err))
			}
			c.sheets = append(c.sheets, sheet)
		}
	}
	return c, errors.Join(faults...)
}

// Letterer opens the fonts that some panels are lettered in.
func (f Format) Letterer(panels []Panel) (*lettering.Letterer, error) {
	language := cmp.Or(f.Language, lettering.GuessLanguage(allWords(panels)))
	return lettering.New(lettering.Options{Font: f.Font, Language: language, FontsDir: f.FontsDir, SystemDirs: lettering.SystemFontDirs()})
}

func allWords(panels []Panel) string {
	var words strings.Builder
	for _, p := range panels {
		for _, line := range p.Lines {
			words.WriteString(line.Text)
		}
	}
	return words.String()
}

// Compose makes the pages. The same panels, format and fonts give the same bytes.
func Compose(ctx context.Context, panels []Panel, f Format) ([]Page, error) {
	return ComposeEach(ctx, panels, f, func(*Page) error { return nil })
}

// ComposeEach is [Compose] for more pages than memory should hold: take gets each
// as it is made, several at once, and may store its PNG and clear it.
func ComposeEach(ctx context.Context, panels []Panel, f Format, take func(*Page) error) ([]Page, error) {
	c, err := prepare(panels, f)
	if err != nil {
		return nil, err
	}
	made := make([]Page, len(c.plans))
	err = sideBySide(len(made), func(i int) (err error) {
		made[i], err = c.page(ctx, c.plans[i])
		if err != nil {
			return err
		}
		return take(&made[i])
	})
	if err != nil {
		return nil, err
	}
	return made, nil
}

// ComposeOne makes only the page that the panel with an index is on.
func ComposeOne(ctx context.Context, panels []Panel, f Format, index int) (Page, error) {
	c, err := prepare(panels, f)
	if err != nil {
		return Page{}, err
	}
	at := slices.IndexFunc(c.plans, func(p plan) bool { return index < p.first+len(p.frames) })
	return c.page(ctx, c.plans[at])
}

// sideBySide runs a few jobs at a time, which bounds the pixels in memory. It returns the error of the earliest job that failed.
func sideBySide(count int, job func(int) error) error {
	const most = 3
	slots := make(chan struct{}, min(most, runtime.GOMAXPROCS(0)))
	faults := make([]error, count)
	var running sync.WaitGroup
	for i := range count {
		slots <- struct{}{}
		running.Go(func() {
			faults[i] = job(i)
			<-slots
		})
	}
	running.Wait()
	return cmp.Or(faults...)
}

func (c *composition) page(ctx context.Context, p plan) (Page, error) {
	if ctx.Err() != nil {
		return Page{}, ctx.Err()
	}
	page := Page{Size: p.size}
	paper := image.NewRGBA(image.Rect(0, 0, p.size.Width, p.size.Height))
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	for i, frame := range p.frames {
		panel := c.panels[p.first+i]
		placed, shown, err := drawPanel(paper.SubImage(frame).(*image.RGBA), panel, c.sheets[p.first+i])
		if err != nil {
			return Page{}, fmt.Errorf("shot %q: %w", panel.Shot, err)
		}
		if ctx.Err() != nil {
			return Page{}, ctx.Err()
		}
		drawBorder(paper, frame, p.border)
		page.Shots = append(page.Shots, panel.Shot)
		page.Placed = append(page.Placed, placed)
		page.Frames = append(page.Frames, Frame{frame, shown})
	}
	var err error
	page.PNG, err = encode(paper)
	return page, err
}

// Decode returns the panel's picture, upright and opaque.
func (p Panel) Decode() (*image.RGBA, error) {
	file := p.Picture
	var err error
	if file == nil {
		file, err = picture.ReadFile(p.File)
	}
	if err != nil {
		return nil, err
	}
	source, err := picture.DecodeWithin(file, MaxSide)
	if err != nil {
		return nil, err
	}
	picture.PutOnWhite(source)
	return source, nil
}

func encode(paper *image.RGBA) ([]byte, error) {
	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	err := encoder.Encode(&out, paper)
	// The buffer may be twice the size of what it holds, and every page is kept.
	return bytes.Clone(out.Bytes()), err
}

func drawPanel(frame *image.RGBA, panel Panel, sheet *lettering.Sheet) ([]Placement, lettering.Crop, error) {
	source, err := panel.Decode()
	if err != nil {
		return nil, lettering.Crop{}, err
	}
	survey := lettering.Look(source)
	shown := survey.Crop(frame.Rect.Dx(), frame.Rect.Dy(), len(panel.Cast))
	picture.Resample(frame, source, picture.Region(shown))
	return sheet.Draw(frame, survey, shown), shown, nil
}

// drawBorder draws just outside the frame, so that it covers nothing.
func drawBorder(paper *image.RGBA, frame image.Rectangle, width int) {
	outer := frame.Inset(-width)
	for _, side := range []image.Rectangle{
		image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, frame.Min.Y),
		image.Rect(outer.Min.X, frame.Max.Y, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, frame.Min.Y, frame.Min.X, frame.Max.Y),
		image.Rect(frame.Max.X, frame.Min.Y, outer.Max.X, frame.Max.Y),
	} {
		draw.Draw(paper, side, image.NewUniform(color.RGBA{26, 22, 30, 255}), image.Point{}, draw.Src)
	}
}
