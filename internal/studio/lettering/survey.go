package lettering

import (
	"image"
	"math"
	"slices"
)

// A Survey is a coarse map of what a viewer would miss if it were covered or cropped: detail, colours that stand out, and skin.
// It does not recognise anything.
type Survey struct {
	size          image.Point
	columns, rows int
	sums          []float64 // of interest, over all the cells above and to the left
	subject       []float64 // how much each cell looks like part of a character
}

type cell struct{ r, g, b, detail, skin float64 }

// Look surveys a picture.
func Look(picture *image.RGBA) *Survey {
	const cellsOnLongSide = 64
	size := picture.Rect.Size()
	long := max(size.X, size.Y)
	s := &Survey{size: size, columns: max(1, size.X*cellsOnLongSide/long), rows: max(1, size.Y*cellsOnLongSide/long)}
	cells := make([]cell, s.columns*s.rows)
	for i := range cells {
		cells[i] = s.sample(picture, i%s.columns, i/s.columns)
	}
	backdrop := s.backdrop(cells)
	skinShare := 0.0
	for _, c := range cells {
		skinShare += c.skin / float64(len(cells))
	}
	// In a picture that is warm all over, the colour of skin says little.
	skinWeight := min(1, 0.2/max(skinShare, 0.01))
	s.subject = make([]float64, len(cells))
	s.sums = make([]float64, (s.columns+1)*(s.rows+1))
	for i, c := range cells {
		x := i % s.columns
		y := i / s.columns
		distinct := min(1, distanceFrom(backdrop, c)/0.3)
		detail := min(1, c.detail*9)
		skin := c.skin * skinWeight * (0.3 + 0.7*min(1, 2*distinct))
		s.subject[i] = 0.25*detail + 0.6*distinct + skin
		interest := 0.65*detail + 0.4*distinct + 0.8*skin
		at := (y+1)*(s.columns+1) + x + 1
		s.sums[at] = interest + s.sums[at-1] + s.sums[at-s.columns-1] - s.sums[at-s.columns-2]
	}
	return s
}

func (s *Survey) sample(picture *image.RGBA, column, row int) cell {
	const across = 5
	size := picture.Rect.Size()
	colourAt := func(i, j int) (r, g, b float64) {
		x := min(size.X-1, (column*across+i)*size.X/(s.columns*across))
		y := min(size.Y-1, (row*across+j)*size.Y/(s.rows*across))
		c := picture.RGBAAt(picture.Rect.Min.X+x, picture.Rect.Min.Y+y)
		return float64(c.R) / 255, float64(c.G) / 255, float64(c.B) / 255
	}
	const share = 1.0 / (across * across)
	var c cell
	for n := range across * across {
		r, g, b := colourAt(n%across, n/across)
		r2, g2, b2 := colourAt(n%across+1, n/across)
		r3, g3, b3 := colourAt(n%across, n/across+1)
		c.r += r * share
		c.g += g * share
		c.b += b * share
		c.detail += (math.Abs(r+g+b-r2-g2-b2) + math.Abs(r+g+b-r3-g3-b3)) / 6 * share
		saturation := (r - b) / max(r, 0.01)
		hue := (g - b) / max(r-b, 0.01)
		if r > 0.4 && saturation > 0.09 && saturation < 0.58 && hue > 0.1 && hue < 0.68 {
			c.skin += share
		}
	}
	return c
}

// backdrop returns cells along the top and the sides, where a picture seldom has its subject.
func (s *Survey) backdrop(cells []cell) []cell {
	var edge []cell
	for x := 0; x < s.columns; x += 2 {
		edge = append(edge, cells[x])
	}
	for y := 0; y < s.rows; y += 3 {
		edge = append(edge, cells[y*s.columns], cells[(y+1)*s.columns-1])
	}
	return edge
}

// distanceFrom takes the third nearest colour, so that a subject which touches the edge still stands out.
func distanceFrom(backdrop []cell, c cell) float64 {
	nearest := [4]float64{3, 3, 3}
	for _, e := range backdrop {
		nearest[3] = (e.r-c.r)*(e.r-c.r) + (e.g-c.g)*(e.g-c.g) + (e.b-c.b)*(e.b-c.b)
		if nearest[3] < nearest[2] {
			slices.Sort(nearest[:])
		}
	}
	return math.Sqrt(nearest[2])
}

// interest is the mean over a part of the picture, given in fractions: 0 for a flat backdrop, and 1 or so for a face.
func (s *Survey) interest(part box) float64 {
	x0, x1 := cellSpan(part.min.x, part.max.x, s.columns)
	y0, y1 := cellSpan(part.min.y, part.max.y, s.rows)
	stride := s.columns + 1
	sum := s.sums[y1*stride+x1] - s.sums[y0*stride+x1] - s.sums[y1*stride+x0] + s.sums[y0*stride+x0]
	return sum / float64((x1-x0)*(y1-y0))
}

func cellSpan(from, to float64, cells int) (first, end int) {
	first = min(max(int(math.Round(from*float64(cells))), 0), cells-1)
	end = min(max(int(math.Round(to*float64(cells))), first+1), cells)
	return first, end
}

// heads guesses, in fractions, where the heads of count characters are, who stand from left to right.
func (s *Survey) heads(count int) []point {
	// A head stands out like the chest and the arms do, but has less of the figure above it.
	const headHeight = 8
	likeness := make([]float64, len(s.subject))
	for i := range likeness {
		here := s.subjectAround(i%s.columns, i/s.columns)
		above := s.subjectAround(i%s.columns, i/s.columns-headHeight)
		likeness[i] = 0.03 + here - 0.55*min(here, above)
	}
	heads := make([]point, count)
	for n := range heads {
		expected := point{(float64(n) + 0.5) / float64(count), 0.42}
		spread := point{0.34 / float64(count), 0.27}
		best := -1.0
		for i := range likeness {
			at := point{(float64(i%s.columns) + 0.5) / float64(s.columns), (float64(i/s.columns) + 0.5) / float64(s.rows)}
			off := point{(at.x - expected.x) / spread.x, (at.y - expected.y) / spread.y}
			score := likeness[i] * math.Exp(-off.dot(off)/2)
			if score > best {
				best = score
				heads[n] = at
			}
		}
	}
	return heads
}

func (s *Survey) subjectAround(column, row int) float64 {
	const reach = 3
	sum := 0.0
	for y := max(0, row-reach); y <= min(s.rows-1, row+reach); y++ {
		for x := max(0, column-reach); x <= min(s.columns-1, column+reach); x++ {
			sum += s.subject[y*s.columns+x]
		}
	}
	return sum / ((2*reach + 1) * (2*reach + 1))
}
