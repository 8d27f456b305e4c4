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

// blend sets out to a, with share/256 of b mixed in.
func blend(out, a, b []byte, share uint64) {
	a, b = a[:len(out)], b[:len(out)]
	whole := len(out) &^ 7
	for i := 0; i < whole; i += 8 {
		x, y := binary.LittleEndian.Uint64(a[i:i+8]), binary.LittleEndian.Uint64(b[i:i+8])
		binary.LittleEndian.PutUint64(out[i:i+8], mixed(x, y, share))
	}
	for i := whole; i < len(out); i++ {
		out[i] = byte(mixed(uint64(a[i]), uint64(b[i]), share))
	}
}

// mixed blends eight samples at once, one in each byte.
func mixed(x, y, share uint64) uint64 {
	const evens, halves = 0x00ff00ff00ff00ff, 0x0080008000800080
	low := (x&evens)*(256-share) + (y&evens)*share + halves
	high := (x>>8&evens)*(256-share) + (y>>8&evens)*share + halves
	return low>>8&evens | high&^evens
}
