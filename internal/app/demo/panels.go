package demo

import "image"

// A panel is a picture of the stall, which stands on one stage with its counter's top at counterTop.
type panel struct {
	// The frame shows at least width of the stage around middle, and ends at bottom.
	middle, width, bottom float64
	// behind and onTop draw what is behind the counter, and what is on it.
	behind, onTop func(canvas)
}

const (
	counterTop = 474
	// stageReach is more than a frame of any shape shows.
	stageReach = 4000
)

// paint fills a picture of any shape. Its upper half is mostly sky, for the lettering.
func (p panel) paint(size image.Point) canvas {
	width, height := float64(size.X), float64(size.Y)
	c := newCanvas(size.X, size.Y).at(width/2, height).zoom(min(width, height*0.8)/p.width).at(-p.middle, -p.bottom)
	drawSky(c)
	drawRoofs(c)
	if p.width > 500 { // a close-up is below them
		drawLanterns(c.at(0, -310))
	}
	if p.behind != nil {
		p.behind(c)
	}
	drawCounter(c)
	p.onTop(c)
	return c
}

func proudPanel() panel {
	return panel{
		middle: 415, width: 700, bottom: 580,
		behind: func(c canvas) {
			drawMei(c.at(235, 290), false)
			drawCatHead(c.at(675, 458), false)
		},
		onTop: func(c canvas) {
			drawNoodles(c.at(485, 400))
			for _, side := range sides() {
				c.oval(675+side*48, 478, 17, 11, cream)
				c.oval(235+side*104, 476, 25, 16, skin)
			}
		},
	}
}

func longingPanel() panel {
	return panel{
		middle: 595, width: 370, bottom: 530,
		behind: func(c canvas) {
			cat := c.at(672, 424).zoom(1.25)
			cat.oval(0, 50, 50, 40, rust)
			drawCatHead(cat, false)
			drawLongingEyes(cat)
		},
		onTop: func(c canvas) {
			drawNoodles(c.at(478, 400))
			for _, side := range sides() {
				c.oval(672+side*56, 478, 21, 14, cream)
			}
		},
	}
}

func divingPanel() panel {
	return panel{middle: 485, width: 410, bottom: 530, onTop: func(c canvas) { drawDivingCat(c.at(485, 400)) }}
}

func fullPanel() panel {
	return panel{
		middle: 415, width: 700, bottom: 580,
		behind: func(c canvas) { drawMei(c.at(270, 290), true) },
		onTop:  func(c canvas) { drawFullCat(c.at(595, 400)) },
	}
}

func drawSky(c canvas) {
	c.box(400, 300, stageReach, stageReach, 0, night)
	c.blend(400, counterTop, stageReach, 620, dusk, func(_, dy float64) float64 { return 1 + dy/620 })
	for i := range 260 {
		c.oval(float64(i*i*37%1999-600), float64(280-i*89%900), 1.2, 1.2, silver)
	}
}

func drawRoofs(c canvas) {
	for i := range 27 {
		x := float64(i*92 - 788)
		top := float64(300 + i*53%90)
		c.box(x, top+120, 42, 120, 3, roofs)
		for w := range 6 {
			if (w+i*i)%3 == 0 {
				c.box(x-18+float64(w%2*36), top+24+float64(w/2*34), 4, 6, 1, pine)
			}
		}
	}
}

func drawLanterns(c canvas) {
	for left := -785.0; left < 1600; left += 800 {
		c.stroke(left, 14, left+800, 14, 44, 3, ink)
		for i := range 5 {
			t := 0.1 + 0.2*float64(i)
			lantern := c.at(left+800*t, 48+sag(t, 44)).zoom(0.85)
			lantern.glow(0, 0, 130, 0.6, amber)
			lantern.box(0, 0, 13, 38, 2, ink)
			lantern.box(0, 50, 2, 11, 2, amber)
			lantern.oval(0, 0, 38, 33, [2]colour{red, ginger}[i%2])
			lantern.glow(0, 0, 36, 1.2, amber)
		}
	}
}

func drawCounter(c canvas) {
	c.box(400, counterTop+114, stageReach, 100, 0, wood)
	for x := -750.0; x < 1600; x += 100 {
		c.box(x, counterTop+114, 1, 100, 0, ink)
	}
	c.box(400, counterTop+14, stageReach, 14, 0, pine)
}
