package demo

const (
	night  colour = 0x1b1f4b
	dusk   colour = 0x5b3a73
	roofs  colour = 0x20204a
	ink    colour = 0x33222e
	amber  colour = 0xffc15e
	cream  colour = 0xfff3dc
	red    colour = 0xd9453b
	wine   colour = 0xa32f35
	teal   colour = 0x2c8c8a
	skin   colour = 0xf6c9a0
	blush  colour = 0xf0907c
	silver colour = 0xd8dbe6
	ginger colour = 0xf0923a
	rust   colour = 0xc9662a
	wood   colour = 0x7a4433
	pine   colour = 0xd39a5e
)

// sides mirrors a shape about a figure's middle.
func sides() [2]float64 { return [2]float64{-1, 1} }

func portrait() canvas {
	c := newCanvas(400, 400)
	c.box(200, 200, 200, 200, 0, dusk)
	c.glow(200, 180, 260, 0.7, amber)
	drawMei(c.at(200, 170), false)
	return c
}

// drawMei puts the middle of her face at the origin.
func drawMei(c canvas, laughing bool) {
	for _, side := range sides() {
		if laughing {
			c.stroke(side*70, 128, side*160, 62, 34, 42, teal)
			c.oval(side*166, 36, 23, 28, skin)
		} else {
			c.stroke(side*72, 122, side*104, 230, -16, 42, teal)
		}
	}
	c.box(0, 190, 90, 100, 50, teal)
	c.box(0, 10, 96, 72, 40, silver)
	c.oval(0, -22, 97, 82, silver)
	c.box(0, 86, 18, 22, 18, blush)
	c.box(0, 220, 54, 82, 14, red)
	c.box(0, 190, 22, 12, 6, wine)
	c.oval(0, 10, 74, 76, skin)
	c.cup(-30, -62, 52, 36, silver)
	c.cup(44, -62, 36, 30, silver)
	c.oval(0, -66, 70, 14, silver)
	for _, side := range sides() {
		c.stroke(side*42, 142, side*36, 98, 0, 9, red)
		c.glow(side*48, 42, 24, 1.3, blush)
		c.ring(side*31, 8, 23, 4, ink)
		if laughing {
			c.stroke(side*20, 12, side*42, 12, -9, 4.5, ink)
		} else {
			c.oval(side*31+4, 9, 6, 7.5, ink)
		}
	}
	c.stroke(-8, 6, 8, 6, -3, 4, ink)
	if laughing {
		c.cup(0, 44, 22, 26, wine)
		c.cup(0, 44, 18, 7, cream)
	} else {
		c.stroke(-17, 48, 17, 48, 10, 4.5, wine)
	}
}

// drawBowl puts the middle of the rim at the origin.
func drawBowl(c canvas) {
	c.box(0, 74, 36, 7, 3, teal)
	c.cup(0, 0, 92, 76, cream)
	c.box(0, 3, 93, 5, 5, teal)
	for x := -48.0; x <= 48; x += 32 {
		c.ring(x, 32, 7, 3, red)
	}
}

func drawNoodles(c canvas) {
	c.glow(0, -20, 150, 0.45, amber)
	for x := -40.0; x <= 40; x += 40 {
		c.wave(x, -62, 86, 8, 6, silver)
	}
	c.stroke(30, -10, 112, -84, 0, 6, wine)
	c.stroke(40, -6, 124, -68, 0, 6, wine)
	c.oval(0, 0, 76, 40, amber)
	for reach := 22.0; reach < 70; reach += 20 {
		c.stroke(-reach, 0, reach, 0, -reach/2, 3, ginger)
	}
	c.oval(-36, -16, 23, 17, cream)
	c.oval(-36, -17, 10, 8, ginger)
	c.oval(34, -24, 15, 7, teal)
	drawBowl(c)
}

func drawFullCat(c canvas) {
	c.glow(0, -50, 190, 0.45, amber)
	c.wave(104, 10, 110, -12, 20, rust)
	c.oval(0, -14, 84, 62, ginger)
	c.oval(0, -4, 44, 42, cream)
	drawCatHead(c.at(0, -92), true)
	drawBowl(c)
	c.wave(6, -64, -62, 5, 6, amber)
	for _, side := range sides() {
		c.oval(side*46, 2, 18, 14, ginger)
	}
}

// drawDivingCat puts the middle of the bowl's rim at the origin.
func drawDivingCat(c canvas) {
	c.glow(0, -50, 200, 0.6, amber)
	c.wave(4, -100, 92, 13, 19, rust)
	c.oval(0, -42, 62, 76, ginger)
	for _, side := range sides() {
		c.stroke(side*38, -78, side*84, -112+side*12, 8, 27, ginger)
		c.oval(side*90, -119+side*12, 18, 18, cream)
		c.oval(side*90, -115+side*12, 7, 6, blush)
		for toe := -1.0; toe <= 1; toe++ {
			c.oval(side*90+toe*9, -129+side*12+toe*toe*3, 3, 3.4, blush)
		}
		c.stroke(side*66, 0, side*128, -24, -30, 6, amber)
		c.wave(side*98, 6, -54, side*5, 6, amber)
		c.stroke(side*76, 0, side*98, 6, -9, 6, amber)
		c.oval(side*136, -62, 5, 5, amber)
		c.oval(side*150, -34, 3.5, 3.5, cream)
	}
	for y := -86.0; y < -20; y += 22 {
		c.stroke(-24, y, 24, y, 6, 7, rust)
	}
	drawBowl(c)
}

// drawLongingEyes goes over an awake cat's head, for a close-up.
func drawLongingEyes(c canvas) {
	for _, side := range sides() {
		c.oval(side*27, -4, 18, 19, cream)
		c.oval(side*27-3, -4, 13.5, 15, ink)
		c.oval(side*27-8, -10, 4.6, 4.6, cream)
		c.oval(side*27+2, 2, 2.2, 2.2, cream)
		c.glow(side*46, 20, 15, 1.3, blush)
		c.stroke(0, 20, side*13, 22, 6, 2.4, ink)
	}
}

func drawCatHead(c canvas, content bool) {
	for _, side := range sides() {
		c.peak(side*36, -18, 26, 58, ginger)
		c.peak(side*36, -30, 12, 30, blush)
	}
	c.oval(0, 0, 66, 50, ginger)
	for x := -14.0; x <= 14; x += 14 {
		c.box(x, -37, 2.5, 10, 2.5, rust)
	}
	for _, side := range sides() {
		if content {
			c.stroke(side*16, -2, side*38, -2, -8, 4.5, ink)
			c.stroke(0, 20, side*15, 22, 6, 3, ink)
			c.stroke(side*44, 16, side*84, 8, 0, 2, cream)
			c.stroke(side*44, 23, side*84, 28, 0, 2, cream)
		} else {
			c.oval(side*26, -4, 14, 15, cream)
			c.oval(side*26-6, -6, 7, 9, ink)
		}
	}
	c.cup(0, 11, 7, 8, wine)
}
