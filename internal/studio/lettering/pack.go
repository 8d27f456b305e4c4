package lettering

import "slices"

// pack sets the lines in shelves at the least size, whatever the picture and wherever they were asked to be.
// It returns fewer balloons than there are lines if they don't fit.
func (s *Sheet) pack() []balloon {
	for _, perShelf := range []float64{3, 2, 1} {
		packed := s.shelve(perShelf)
		if len(packed) == len(s.items) {
			return packed
		}
	}
	return nil
}

func (s *Sheet) shelve(perShelf float64) []balloon {
	room := s.room()
	gap := clearance * s.least
	column := (room.max.x - room.min.x - gap*(perShelf-1)) / perShelf
	var packed []balloon
	corner := room.min
	bottom := corner.y
	for _, it := range s.items {
		choices := s.fitting(it, s.least)
		if len(choices) == 0 {
			return nil
		}
		b := lowest(choices, column)
		size := b.half().mul(2)
		if corner.x+size.x > room.max.x {
			corner = point{room.min.x, bottom + gap}
		}
		if corner.y+size.y > room.max.y {
			return nil
		}
		b.centre = corner.add(b.half())
		if s.letterer.RightToLeft() {
			b.centre.x = s.size.x - b.centre.x
		}
		packed = append(packed, b)
		corner.x += size.x + gap
		bottom = max(bottom, corner.y+size.y)
	}
	return packed
}

// lowest returns the least tall of the choices that fit a width, or of all if none does.
func lowest(choices []balloon, width float64) balloon {
	narrow := slices.DeleteFunc(slices.Clone(choices), func(b balloon) bool { return 2*b.half().x > width })
	if len(narrow) > 0 {
		choices = narrow
	}
	best := choices[0]
	for _, b := range choices {
		if b.half().y < best.half().y {
			best = b
		}
	}
	return best
}
