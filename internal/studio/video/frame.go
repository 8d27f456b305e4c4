package video

import (
	"encoding/binary"
	"image"
)

// A frame is a picture in yuv420p, with BT.709's colours and limited range: what the encoder takes.
type frame struct {
	size image.Point
	// pix holds the three planes, one after another.
	pix []byte
}

type plane struct {
	width, height int
	pix           []byte
}

func newFrame(size image.Point) frame { return frame{size, make([]byte, size.X*size.Y*3/2)} }

func (f frame) planes() [3]plane {
	width, height := f.size.X, f.size.Y
	area := width * height
	return [3]plane{
		{width, height, f.pix[:area]},
		{width / 2, height / 2, f.pix[area : area*5/4]},
		{width / 2, height / 2, f.pix[area*5/4:]},
	}
}

// luma and chroma return a colour's distance from black, times 2^16.
func luma(r, g, b int) int { return 11966*r + 40254*g + 4064*b }

func chroma(r, g, b int) (u, v int) {
	return -6596*r - 22188*g + 28784*b, 28784*r - 26145*g - 2639*b
}

// paint draws a picture over the frame, where its bounds say. It goes by squares of four pixels, which share their colour.
func (f frame) paint(m *image.RGBA) {
	planes := f.planes()
	area := m.Rect.Intersect(image.Rectangle{Max: f.size})
	for top := area.Min.Y &^ 1; top < area.Max.Y; top += 2 {
		for left := area.Min.X &^ 1; left < area.Max.X; left += 2 {
			var r, g, b, a int
			for corner := range 4 {
				x, y := left+corner&1, top+corner>>1
				c := m.RGBAAt(x, y)
				if c.A == 0 {
					continue
				}
				over(&planes[0].pix[y*f.size.X+x], 16, luma(int(c.R), int(c.G), int(c.B)), int(c.A))
				r, g, b, a = r+int(c.R), g+int(c.G), b+int(c.B), a+int(c.A)
			}
			if a == 0 {
				continue
			}
			u, v := chroma(r, g, b)
			at := top/2*planes[1].width + left/2
			over(&planes[1].pix[at], 128, u/4, a/4)
			over(&planes[2].pix[at], 128, v/4, a/4)
		}
	}
}

// over lays a colour on a sample. distance is from black, and has been multiplied by alpha.
func over(sample *byte, black, distance, alpha int) {
	behind := (int(*sample) - black) * (255 - alpha) * 257
	*sample = byte(min(max(black+(distance+behind+1<<15)>>16, 0), 255))
}

// blend sets out to a, with share/256 of b mixed in. It works on eight samples at once.
func blend(out, a, b []byte, share uint64) {
	const evens, halves = 0x00ff00ff00ff00ff, 0x0080008000800080
	rest := 256 - share
	for len(out) >= 8 && len(a) >= 8 && len(b) >= 8 {
		x, y := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		low := (x&evens)*rest + (y&evens)*share + halves
		high := (x>>8&evens)*rest + (y>>8&evens)*share + halves
		binary.LittleEndian.PutUint64(out, low>>8&evens|high&^evens)
		out, a, b = out[8:], a[8:], b[8:]
	}
	for i := range out {
		out[i] = byte((uint64(a[i])*rest + uint64(b[i])*share + 128) >> 8)
	}
}

// show fills the frame with a view of a larger one. It reads between pixels, so a slow move is smooth.
func (f frame) show(plate frame, v view) {
	for i, source := range plate.planes() {
		f.planes()[i].sample(source, v)
	}
}

func (p plane) sample(source plane, v view) {
	// Positions and steps have 32 bits after the point.
	start := func(from, length float64, pixels, count int) (first, step int64) {
		each := length * float64(pixels) / float64(count)
		return int64(max(0, from*float64(pixels)+each/2-0.5) * (1 << 32)), int64(each * (1 << 32))
	}
	left, across := start(v.Left, v.Width, source.width, p.width)
	y, down := start(v.Top, v.Height, source.height, p.height)
	skipped := int(left >> 32)
	left -= int64(skipped) << 32
	used := int((left+across*int64(p.width))>>32) + 2
	row := make([]byte, used)
	inside := min(used, source.width-skipped)
	for line := range p.height {
		upper := min(int(y>>32), source.height-1)
		lower := min(upper+1, source.height-1)
		blend(row[:inside], source.pix[upper*source.width+skipped:], source.pix[lower*source.width+skipped:], uint64(y>>24&255))
		for i := inside; i < used; i++ {
			row[i] = row[inside-1]
		}
		stretch(p.pix[line*p.width:][:p.width], row, left, across)
		y += down
	}
}

func stretch(out, row []byte, at, step int64) {
	for x := range out {
		pair := row[at>>32:][:2]
		first := int64(pair[0])
		out[x] = byte(first + ((int64(pair[1])-first)*(at>>24&255)+128)>>8)
		at += step
	}
}
