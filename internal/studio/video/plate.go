package video

import (
	"image"

	"github.com/rind/rind/internal/studio/pages"
)

// bandRows is how many rows are stretched at once: as many as a word has bytes.
const bandRows = 8

// A plate is a frame laid out for the camera, which reads it for every frame of a shot.
type plate struct {
	size   image.Point
	planes [3]banded
}

// A banded plane has a word for each column of each band of rows, and its last column twice.
type banded struct {
	width, height int
	words         []uint64
}

// A band is rows that have been stretched to the screen's width. The padding keeps them apart in the processor's cache.
type band [bandRows][pages.MaxSide + 64]byte

func newPlate(f frame) plate {
	p := plate{size: f.size}
	for i, source := range f.planes() {
		b := banded{source.width, source.height, make([]uint64, (source.width+1)*(source.height/bandRows+1))}
		for y := range b.height {
			columns := b.columns(y / bandRows)
			for x := range columns {
				columns[x] |= uint64(source.pix[y*b.width+min(x, b.width-1)]) << (y % bandRows * 8)
			}
		}
		p.planes[i] = b
	}
	return p
}

func (b banded) columns(band int) []uint64 { return b.words[band*(b.width+1):][:b.width+1] }

// show fills the frame with a view of a plate. It reads between pixels, so a slow move is smooth.
func (f frame) show(p plate, v view) {
	for i, source := range p.planes {
		f.planes()[i].sample(source, v)
	}
}

func (p plane) sample(source banded, v view) {
	// Positions and steps have 32 bits after the point.
	start := func(from, length float64, pixels, count int) (first, step int64) {
		each := length * float64(pixels) / float64(count)
		return int64(max(0, from*float64(pixels)+each/2-0.5) * (1 << 32)), int64(each * (1 << 32))
	}
	left, across := start(v.Left, v.Width, source.width, p.width)
	y, down := start(v.Top, v.Height, source.height, p.height)
	// A line lies between two rows, so it needs two neighbouring bands at most.
	var bands [2]band
	held := [2]int{-1, -1}
	row := func(index int) []byte {
		index = min(index, source.height-1)
		number := index / bandRows
		if held[number%2] != number {
			bands[number%2].stretch(source.columns(number), p.width, left, across)
			held[number%2] = number
		}
		return bands[number%2][index%bandRows][:]
	}
	for line := range p.height {
		upper := int(y >> 32)
		blend(p.pix[line*p.width:][:p.width], row(upper), row(upper+1), uint64(y>>24&255))
		y += down
	}
}

func (b *band) stretch(columns []uint64, width int, at, step int64) {
	last := int64(len(columns) - 2)
	for x := range b[0][:width] {
		pair := columns[min(at>>32, last):][:2]
		word := mixed(pair[0], pair[1], uint64(at>>24&255))
		b[0][x], b[1][x], b[2][x], b[3][x] = byte(word), byte(word>>8), byte(word>>16), byte(word>>24)
		b[4][x], b[5][x], b[6][x], b[7][x] = byte(word>>32), byte(word>>40), byte(word>>48), byte(word>>56)
		at += step
	}
}
