package pages

import "image"

// A plan is one page: its size, and the frames of the shots from first on.
type plan struct {
	size   Size
	first  int
	frames []image.Rectangle
	border int
}

func (f Format) plan(shots int, rightToLeft bool) []plan {
	switch f.Layout {
	case Grid:
		return planGrid(f.Size, shots, rightToLeft)
	case Strip:
		return planStrip(f.Size, shots)
	}
	var plans []plan
	for i := range shots {
		plans = append(plans, plan{size: f.Size, first: i, frames: []image.Rectangle{image.Rect(0, 0, f.Size.Width, f.Size.Height)}})
	}
	return plans
}

// planGrid spreads the shots evenly, so that five make pages of two and three, and no page has a hole.
func planGrid(size Size, shots int, rightToLeft bool) []plan {
	const perPage = 4
	count := (shots + perPage - 1) / perPage
	var plans []plan
	for i := range count {
		first := i * shots / count
		frames := gridFrames(size, (i+1)*shots/count-first)
		for j, frame := range frames {
			if rightToLeft {
				frames[j] = image.Rect(size.Width-frame.Max.X, frame.Min.Y, size.Width-frame.Min.X, frame.Max.Y)
			}
		}
		plans = append(plans, plan{size: size, first: first, frames: frames, border: max(1, size.Width/270)})
	}
	return plans
}

func gridFrames(size Size, shots int) []image.Rectangle {
	rows := [][]int{{1}, {1, 1}, {1, 2}, {2, 2}}[shots-1]
	switch {
	case size.Height >= 2*size.Width:
		rows = []int{1, 1, 1, 1}[:shots]
	case size.Width >= 2*size.Height, 2*size.Width > 3*size.Height && shots < 4:
		rows = []int{shots}
	}
	gutter := min(size.Width, size.Height) / 54
	margin := gutter * 5 / 4
	part := func(length, index, count int) (from, to int) {
		span := length - 2*margin + gutter
		return margin + index*span/count, margin + (index+1)*span/count - gutter
	}
	var frames []image.Rectangle
	for row, columns := range rows {
		top, bottom := part(size.Height, row, len(rows))
		for column := range columns {
			left, right := part(size.Width, column, columns)
			frames = append(frames, image.Rect(left, top, right, bottom))
		}
	}
	return frames
}

// planStrip ends each file but the last with a gutter, so that the files join up when shown one under another.
func planStrip(size Size, shots int) []plan {
	gutter := size.Width / 12
	pitch := size.Height + gutter
	perFile := max(1, MaxStripHeight/pitch)
	var plans []plan
	for first := 0; first < shots; first += perFile {
		count := min(perFile, shots-first)
		p := plan{size: Size{size.Width, count * pitch}, first: first}
		if first+count == shots {
			p.size.Height -= gutter
		}
		for i := range count {
			p.frames = append(p.frames, image.Rect(0, i*pitch, size.Width, i*pitch+size.Height))
		}
		plans = append(plans, p)
	}
	return plans
}
