package picture_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/rind/rind/internal/base/picture"
)

func encode(t testing.TB, format string, m image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	write := map[string]func(io.Writer, image.Image) error{
		"png": png.Encode, "bmp": bmp.Encode,
		"jpeg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		"gif":  func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
		"tiff": func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
	}[format]
	if err := write(&out, m); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// marked is black with a white top left quarter.
func marked(w, h int) image.Image {
	m := image.NewGray(image.Rect(0, 0, w, h))
	draw.Draw(m, image.Rect(0, 0, w/2, h/2), image.White, image.Point{}, draw.Src)
	return m
}

func noise(w, h int) image.Image {
	m := image.NewNRGBA(image.Rect(0, 0, w, h))
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)
	return m
}

func pngChunk(kind string, body []byte) []byte {
	chunk := append([]byte(kind), body...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(body))), chunk, binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(chunk)))
}

func turned(t testing.TB, format string, turn byte) []byte {
	data := encode(t, format, marked(64, 32))
	if format == "png" {
		block := []byte("II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" + string(turn) + "\x00\x00\x00\x00\x00\x00\x00")
		return slices.Concat(data[:33], pngChunk("eXIf", block), data[33:])
	}
	block := []byte("Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(turn) + "\x00\x00\x00\x00\x00\x00")
	return slices.Concat(data[:2], []byte{0xff, 0xe1, 0, byte(len(block) + 2)}, block, data[2:])
}

func TestPhonePhotosComeOutUpright(t *testing.T) {
	// Where the stored top left corner belongs, by the EXIF standard.
	corners := []image.Point{1: {0, 0}, 2: {1, 0}, 3: {1, 1}, 4: {0, 1}, 5: {0, 0}, 6: {1, 0}, 7: {1, 1}, 8: {0, 1}}
	for _, format := range []string{"jpeg", "png"} {
		for turn := byte(1); turn <= 8; turn++ {
			got, err := picture.Reference(turned(t, format, turn), "photo")
			if err != nil {
				t.Fatal(err)
			}
			m, _, _ := image.Decode(bytes.NewReader(got.Data))
			w, h := m.Bounds().Dx(), m.Bounds().Dy()
			at := m.At(w/4+corners[turn].X*w/2, h/4+corners[turn].Y*h/2)
			if (w < h) != (turn >= 5) || color.GrayModel.Convert(at).(color.Gray).Y < 200 {
				t.Errorf("%s, orientation %d: %d×%d with %v in the marked corner", format, turn, w, h, at)
			}
		}
	}
}

func TestPreviewIsSmallAndTypedByItsBytes(t *testing.T) {
	for _, c := range []struct {
		format string
		m      image.Image
		want   string
	}{
		{"jpeg", marked(40, 20), "image/jpeg 40×20"},
		{"bmp", marked(40, 20), "image/png 40×20"},
		{"tiff", marked(40, 20), "image/png 40×20"},
		{"gif", marked(40, 20), "image/png 40×20"},
		{"png", marked(9000, 450), "image/png 1024×51"},
		{"png", marked(2, 5000), "image/png 1×1024"},
		{"png", noise(700, 700), "image/jpeg 700×700"},
	} {
		got, err := picture.Preview(encode(t, c.format, c.m), "a.png")
		if err != nil {
			t.Fatal(err)
		}
		config, format, _ := image.DecodeConfig(bytes.NewReader(got.Data))
		if have := fmt.Sprintf("%s %d×%d", got.MIME, config.Width, config.Height); have != c.want || got.MIME != "image/"+format || len(got.Data) > 300_000 {
			t.Errorf("%s %v: %s, %s, %d bytes; want %s", c.format, c.m.Bounds(), have, format, len(got.Data), c.want)
		}
	}
}

func TestReferenceKeepsBytesThatServicesTake(t *testing.T) {
	data := encode(t, "png", marked(3000, 100))
	if got, err := picture.Reference(data, "a"); err != nil || !bytes.Equal(got.Data, data) {
		t.Errorf("the bytes changed (%v)", err)
	}
}

func TestAPNGWithADamagedColourProfileLosesOnlyThat(t *testing.T) {
	sound, profile := encode(t, "png", noise(50, 50)), pngChunk("iCCP", []byte("profile"))
	profile[len(profile)-1]++
	if got, err := picture.Preview(slices.Concat(sound[:33], profile, sound[33:]), "a"); err != nil || !bytes.Equal(got.Data, sound) {
		t.Errorf("the sound picture didn't come back (%v)", err)
	}
}

func TestBadImagesAreRefusedByName(t *testing.T) {
	sound := encode(t, "png", noise(50, 50))
	header := slices.Concat([]byte{0, 1, 0, 0, 0, 1, 0, 0}, sound[24:29])
	for want, data := range map[string][]byte{
		"empty":       nil,
		"not a PNG":   []byte("BMW sales, 2026"),
		"broken":      sound[:len(sound)/2],
		"HEIC":        []byte("\x00\x00\x00\x18ftypheic"),
		"65536×65536": slices.Concat(sound[:8], pngChunk("IHDR", header), sound[33:]),
	} {
		if _, err := picture.Preview(data, "a.png"); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "a.png: ") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzPreview(f *testing.F) {
	f.Add(turned(f, "jpeg", 6))
	f.Add(turned(f, "png", 3))
	f.Add(encode(f, "tiff", marked(4, 4)))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := picture.Preview(data, "a")
		if err != nil {
			return
		}
		if again, err := picture.Preview(got.Data, "a"); err != nil || !bytes.Equal(again.Data, got.Data) {
			t.Errorf("a preview is not its own preview (%v)", err)
		}
	})
}
