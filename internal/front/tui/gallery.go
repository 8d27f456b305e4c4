package tui

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi/kitty"
	"golang.org/x/image/draw"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/front/render/highlight"
)

// The largest that an image is drawn, in cells.
const (
	imageColumns = 64
	imageRows    = 18
)

// A gallery draws images. Decoding takes a while, so the first request for one
// draws nothing and has it loaded in the background. A nil gallery draws none.
type gallery struct {
	term   *terminal
	root   string
	drawn  map[string]map[image.Point][]string
	wanted []imageMsg
}

// An imageMsg is an image drawn to fit in a number of cells.
type imageMsg struct {
	path  string
	room  image.Point
	lines []string
	// transmit gives a Kitty terminal the pixels that the lines stand for.
	transmit string
}

func (g *gallery) draw(path string, columns, screenRows int) []string {
	// Rounding keeps a window that is being dragged from loading at every size.
	room := image.Pt(min(columns/4*4, imageColumns), min(screenRows/4*2, imageRows))
	if g == nil || g.term.profile < colorprofile.ANSI256 || room.X <= 0 || room.Y <= 0 {
		return nil
	}
	lines, known := g.drawn[path][room]
	if !known {
		g.keep(imageMsg{path: path, room: room})
		g.wanted = append(g.wanted, imageMsg{path: path, room: room})
	}
	return lines[:len(lines):len(lines)]
}

func (g *gallery) keep(msg imageMsg) {
	if g.drawn[msg.path] == nil {
		g.drawn[msg.path] = map[image.Point][]string{}
	}
	g.drawn[msg.path][msg.room] = msg.lines
}

// forget drops the drawings of files that have been written again.
func (g *gallery) forget(paths []string) {
	for _, path := range paths {
		delete(g.drawn, path)
	}
}

// short returns a path relative to the project, if it lies inside.
func (g *gallery) short(path string) string {
	if g != nil {
		path, _ = disk.Inside(g.root, path)
	}
	return path
}

// load returns the work that drawing has asked for.
func (g *gallery) load() tea.Cmd {
	var cmds []tea.Cmd
	for _, msg := range g.wanted {
		path, placeholders := filepath.FromSlash(msg.path), g.term.kitty
		if !filepath.IsAbs(path) {
			path = filepath.Join(g.root, path)
		}
		cmds = append(cmds, func() tea.Msg {
			data, err := picture.ReadFile(path)
			if err != nil {
				return nil // the path is shown all the same
			}
			img, err := picture.Decode(data)
			if err != nil {
				return nil
			}
			size := fitCells(img.Bounds().Size(), msg.room)
			if placeholders {
				msg.lines, msg.transmit = kittyImage(img, size)
			} else {
				msg.lines = halfBlocks(img, size)
			}
			return msg
		})
	}
	g.wanted = nil
	return tea.Batch(cmds...)
}

// fitCells keeps an image's shape, taking a cell as twice as tall as it is wide.
func fitCells(pixels, room image.Point) image.Point {
	scale := min(float64(room.X)/float64(pixels.X), float64(2*room.Y)/float64(pixels.Y), 1)
	return image.Pt(max(int(float64(pixels.X)*scale+0.5), 1), max(int(float64(pixels.Y)*scale/2+0.5), 1))
}

// halfBlocks draws two pixels in each cell.
func halfBlocks(img image.Image, size image.Point) []string {
	small := image.NewRGBA(image.Rect(0, 0, size.X, 2*size.Y))
	draw.Draw(small, small.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	draw.BiLinear.Scale(small, small.Rect, img, img.Bounds(), draw.Over, nil)
	lines := make([]string, size.Y)
	for y := range lines {
		var line strings.Builder
		for x := range size.X {
			top, bottom := small.RGBAAt(x, 2*y), small.RGBAAt(x, 2*y+1)
			fmt.Fprintf(&line, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm▀", top.R, top.G, top.B, bottom.R, bottom.G, bottom.B)
		}
		lines[y] = line.String() + highlight.Reset
	}
	return lines
}

// kittyImage draws placeholder characters, which scroll and clip as text does.
// Their colour carries the image's id.
func kittyImage(img image.Image, size image.Point) (lines []string, transmit string) {
	id := 1 + rand.IntN(1<<24-1)
	var out strings.Builder
	err := kitty.EncodeGraphics(&out, img, &kitty.Options{
		Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, Chunk: true, Quiet: 2,
		ID: id, VirtualPlacement: true, Columns: size.X, Rows: size.Y,
	})
	if err != nil {
		return halfBlocks(img, size), ""
	}
	for y := range size.Y {
		line := fmt.Appendf(nil, "\x1b[38;2;%d;%d;%dm", id>>16, id>>8&0xff, id&0xff)
		for x := range size.X {
			line = fmt.Appendf(line, "%c%c%c", kitty.Placeholder, kitty.Diacritic(y), kitty.Diacritic(x))
		}
		lines = append(lines, string(line)+highlight.Reset)
	}
	return lines, out.String()
}
