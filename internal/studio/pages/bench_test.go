package pages

import (
	"image"
	"testing"
	"time"

	"github.com/rind/rind/internal/base/picture"
)

// BenchmarkFivePages reports the time to compose five pages over the time to decode, scale and encode them. The target is 1.5.
func BenchmarkFivePages(b *testing.B) {
	picture := scene(b, 1024, 1536, 9)
	// Chinese is set in the system's font, so that finding and loading it is counted.
	for name, words := range map[string][6]string{"english": english(), "chinese": chinese()} {
		b.Run(name, func(b *testing.B) {
			panels := episode(picture, 5, words)
			var composing, bare time.Duration
			for b.Loop() {
				start := time.Now()
				mustCompose(b, panels, Format{})
				composing += time.Since(start)
				start = time.Now()
				err := sideBySide(len(panels), func(int) error { return resize(picture) })
				bare += time.Since(start)
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(composing)/float64(bare), "x-bare")
		})
	}
}

func resize(file []byte) error {
	source, err := Panel{Picture: file}.Decode()
	if err != nil {
		return err
	}
	page := image.NewRGBA(image.Rect(0, 0, 1080, 1350))
	picture.Resample(page, source, picture.Region{Width: 1, Height: 1280.0 / 1536})
	_, err = encode(page)
	return err
}
