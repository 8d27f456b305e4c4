package demo

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/rind/rind/llm"
)

func TestThePainterFillsTheShapeAskedForAndKnowsOnlyItsScenes(t *testing.T) {
	sizes := map[string]image.Point{"4:5": {1080, 1350}, "9:16": {759, 1350}, "21:9": {1350, 578}, "": {1350, 1350}}
	next := 0
	for ratio, want := range sizes {
		reply, err := Painter{}.Draw(t.Context(), llm.ImageRequest{Prompt: shots()[next].scene + " No text.", AspectRatio: ratio})
		if err != nil {
			t.Fatal(err)
		}
		painted, err := png.Decode(bytes.NewReader(reply.Image.Data))
		if err != nil {
			t.Fatal(err)
		}
		_, opaque := painted.(*image.RGBA) // a PNG with any transparency decodes as NRGBA
		if painted.Bounds().Size() != want || !opaque {
			t.Errorf("%q: the size is %v, and opaque is %v", ratio, painted.Bounds().Size(), opaque)
		}
		next++
	}
	if _, err := (Painter{}).Draw(t.Context(), llm.ImageRequest{Prompt: "a dog"}); err == nil {
		t.Error("the painter passed a scene of its own off as a dog")
	}
}
