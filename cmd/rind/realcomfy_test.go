//go:build realmodel && unix

package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/comfy/comfytest"
)

// TestARealComfyUI needs no model on the server. docs/comfyui.md says how to run it.
func TestARealComfyUI(t *testing.T) {
	address := os.Getenv("RIND_TEST_COMFYUI")
	if address == "" {
		t.Fatal("set RIND_TEST_COMFYUI to the server's address")
	}
	b := comfyBox(t, address, "collage")
	var portrait bytes.Buffer
	if err := png.Encode(&portrait, image.NewPaletted(image.Rect(0, 0, 64, 64), color.Palette{color.RGBA{R: 255, A: 255}})); err != nil {
		t.Fatal(err)
	}
	b.write("red.png", portrait.String())
	b.run("character", "add", "red", "--name", "Red", "--portrait", "red.png")
	b.write(boardFile, `{"shots":[{"id":"door","scene":"Red at the door","lines":[{"speaker":"red","text":"Any coffee left?"}]}]}`)
	b.run("draw", "cafe/decaf")
	b.run("export", "cafe/decaf")

	page, err := png.Decode(strings.NewReader(b.read("exports/cafe/decaf/01.png")))
	if err != nil {
		t.Fatal(err)
	}
	// The graph puts the portrait on a dark ground, so only a balloon is white.
	size := page.Bounds().Size()
	var red, white int
	for y := size.Y / 25; y < size.Y*24/25; y++ {
		for x := size.X / 25; x < size.X*24/25; x++ {
			r, g, _, _ := page.At(x, y).RGBA()
			if r > 0xd000 && g < 0x3000 {
				red++
			} else if r > 0xf000 && g > 0xf000 {
				white++
			}
		}
	}
	if pixels := size.X * size.Y; red < pixels/6 || white < pixels/200 {
		t.Errorf("of %d pixels, %d are the portrait's and %d a balloon's", pixels, red, white)
	}

	b.write(".rind/workflows/mine.json", strings.Replace(comfytest.Workflow("collage"), "bilinear", "guesswork", 1))
	_, stderr, _ := b.try("draw", "cafe/decaf", "door")
	wantParts(t, stderr, "node 5 (ImageScaleToTotalPixels)", "guesswork")
	b.run("artifact", "reproduce", "cafe-decaf-door")
	b.run("artifact", "verify")
}
