package picture

import (
	"image"
	"math"
)

// Weights are fixed-point numbers with this many bits after the point.
const weightBits = 14

// A tap is the source pixels, from first on, that make one pixel of the result.
type tap struct {
	first   int
	weights []int32
}

// taps resamples length pixels from start on, in a row of limit pixels, to count pixels with the Catmull-Rom filter.
func taps(start, length float64, limit, count int) []tap {
	step := length / float64(count)
	width := max(1, step)
	all := make([]tap, count)
	for i := range all {
		centre := start + (float64(i)+0.5)*step - 0.5
		first := max(0, int(math.Ceil(centre-2*width)))
		last := min(limit-1, int(math.Floor(centre+2*width)))
		weight := func(at int) float64 { return catmullRom(math.Abs(float64(at)-centre) / width) }
		total := 0.0
		for at := first; at <= last; at++ {
			total += weight(at)
		}
		all[i] = tap{first, make([]int32, last-first+1)}
		for j := range all[i].weights {
			all[i].weights[j] = int32(math.Round(weight(first+j) / total * (1 << weightBits)))
		}
	}
	return all
}

func catmullRom(t float64) float64 {
	if t < 1 {
		return (1.5*t-2.5)*t*t + 1
	}
	return ((-0.5*t+2.5)*t-4)*t + 2
}

// A Region is a part of a picture, in fractions of it.
type Region struct{ Left, Top, Width, Height float64 }

// Resample fills a panel with a region of an opaque picture. It holds one row at a time, where x/image/draw takes 50 MB for a page.
func Resample(panel, source *image.RGBA, c Region) {
	size := source.Rect.Size()
	across := taps(c.Left*float64(size.X), c.Width*float64(size.X), size.X, panel.Rect.Dx())
	down := taps(c.Top*float64(size.Y), c.Height*float64(size.Y), size.Y, panel.Rect.Dy())
	// The row keeps a few bits after the point, and leaves room for the second weight.
	const dropped = weightBits - 6
	level := func(sum int32) uint8 {
		const bits = 2*weightBits - dropped
		return uint8(min(max((sum+1<<(bits-1))>>bits, 0), 255))
	}
	row := make([]int32, 4*size.X)
	for y, vertical := range down {
		clear(row)
		for j, weight := range vertical.weights {
			for i, v := range source.Pix[(vertical.first+j)*source.Stride:][:len(row)] {
				row[i] += weight * int32(v)
			}
		}
		out := panel.Pix[y*panel.Stride:]
		for x, horizontal := range across {
			var r, g, b int32
			for j, weight := range horizontal.weights {
				pixel := row[4*(horizontal.first+j):][:3]
				r += weight * (pixel[0] >> dropped)
				g += weight * (pixel[1] >> dropped)
				b += weight * (pixel[2] >> dropped)
			}
			*(*[4]uint8)(out[4*x:]) = [4]uint8{level(r), level(g), level(b), 255}
		}
	}
}

// PutOnWhite makes a picture opaque.
func PutOnWhite(m *image.RGBA) {
	for i := 0; i < len(m.Pix); i += 4 {
		clearness := 255 - m.Pix[i+3]
		if clearness == 0 {
			continue
		}
		for j := range 4 {
			m.Pix[i+j] += clearness
		}
	}
}
