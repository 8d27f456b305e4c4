package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"

	"github.com/rind/rind/llm"
)

const previewSide = 1024

// Preview returns a checked, upright copy for a text model's history: at most
// 1024 pixels a side and 300 KB. Errors name source.
func Preview(data []byte, source string) (llm.Image, error) {
	return fit(data, source, limits{keepSide: previewSide, side: previewSide, bytes: 300_000})
}

// Reference returns a checked, upright copy for an image model. A PNG, JPEG or
// WebP of up to 4096 pixels a side and 4 MB keeps its bytes; anything else is
// converted, at up to 2048 pixels. The same input always gives the same output.
func Reference(data []byte, source string) (llm.Image, error) {
	return fit(data, source, limits{keepSide: 4096, side: 2048, bytes: 4 << 20})
}

type limits struct{ keepSide, side, bytes int }

func fit(data []byte, source string, limit limits) (llm.Image, error) {
	data = withoutDamagedMetadata(data)
	full, err := decode(data)
	if err != nil {
		return llm.Image{}, fmt.Errorf("%s: %w", source, err)
	}
	mime, _, _ := Sniff(data)
	turn := orientation(data)
	portable := mime == "image/png" || mime == "image/jpeg" || mime == "image/webp"
	if portable && turn == 1 && len(data) <= limit.bytes && longSide(full) <= limit.keepSide {
		return llm.Image{MIME: mime, Data: data, Source: source}, nil
	}
	small := upright(shrink(full, limit.side), turn)
	// PNG keeps text sharp and transparency whole, so it is tried first.
	if mime != "image/jpeg" {
		out := cappedBuffer{limit: limit.bytes}
		if png.Encode(&out, small) == nil {
			return llm.Image{MIME: "image/png", Data: out.data, Source: source}, nil
		}
	}
	flat := image.NewRGBA(small.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, small, image.Point{}, draw.Over)
	for ; ; flat = shrink(flat, longSide(flat)*3/4) {
		for _, quality := range []int{85, 60} {
			out := cappedBuffer{limit: limit.bytes}
			if jpeg.Encode(&out, flat, &jpeg.Options{Quality: quality}) == nil {
				return llm.Image{MIME: "image/jpeg", Data: out.data, Source: source}, nil
			}
		}
	}
}

// A cappedBuffer stops an encoder as soon as its output is too large.
type cappedBuffer struct {
	data  []byte
	limit int
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.limit {
		return 0, bytes.ErrTooLarge
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

func longSide(m image.Image) int { return max(m.Bounds().Dx(), m.Bounds().Dy()) }

// shrink halves step by step, which averages every pixel in at a fraction of
// the time and memory that a wide kernel takes.
func shrink(m image.Image, side int) *image.RGBA {
	w := m.Bounds().Dx()
	h := m.Bounds().Dy()
	long := longSide(m)
	for size := long; ; {
		size = min(size, max(side, (size+1)/2))
		next := image.NewRGBA(image.Rect(0, 0, scaled(w, size, long), scaled(h, size, long)))
		draw.ApproxBiLinear.Scale(next, next.Rect, m, m.Bounds(), draw.Src, nil)
		if size <= side {
			return next
		}
		m = next
	}
}

func scaled(length, to, from int) int {
	return max(1, int((int64(length)*int64(to)+int64(from/2))/int64(from)))
}
