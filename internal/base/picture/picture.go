// Package picture checks image files, and makes the upright and smaller copies
// that models and terminals get. It tells a type by the bytes.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	// Each registers its decoder with package image.
	_ "image/gif"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/rind/rind/internal/base/disk"
)

// Images past these limits are refused before they are decoded.
const (
	MaxBytes  = 64 << 20
	MaxPixels = 110_000_000
)

// Sniff tells an image's type from its first 16 bytes. The extension has its dot.
func Sniff(data []byte) (mime, ext string, ok bool) {
	switch {
	case has(data, 0, pngSignature):
		return "image/png", ".png", true
	case has(data, 0, "\xff\xd8\xff"):
		return "image/jpeg", ".jpg", true
	case has(data, 0, "GIF87a"), has(data, 0, "GIF89a"):
		return "image/gif", ".gif", true
	case has(data, 0, "RIFF") && has(data, 8, "WEBP"):
		return "image/webp", ".webp", true
	case has(data, 0, "BM") && has(data, 6, "\x00\x00\x00\x00"):
		return "image/bmp", ".bmp", true
	case has(data, 0, "II*\x00"), has(data, 0, "MM\x00*"):
		return "image/tiff", ".tiff", true
	}
	return "", "", false
}

func has(data []byte, at int, magic string) bool {
	return len(data) >= at+len(magic) && string(data[at:at+len(magic)]) == magic
}

// Decode returns an image upright, and shrunk to at most 1024 pixels a side.
// Of an animation it returns the first frame.
func Decode(data []byte) (image.Image, error) {
	m, err := DecodeWithin(data, previewSide)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// DecodeWithin is [Decode] with another limit on the longer side.
func DecodeWithin(data []byte, side int) (*image.RGBA, error) {
	full, err := decode(withoutDamagedMetadata(data))
	if err != nil {
		return nil, err
	}
	return upright(shrink(full, side), orientation(data)), nil
}

func decode(data []byte) (image.Image, error) {
	_, _, known := Sniff(data)
	switch {
	case len(data) == 0:
		return nil, errors.New("the image file is empty")
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("the image is over %d MB; save a smaller copy", MaxBytes>>20)
	case has(data, 4, "ftyp"):
		return nil, errors.New("HEIC, AVIF and video files can't be read; save the picture as JPEG or PNG")
	case !known:
		return nil, errors.New("not a PNG, JPEG, WebP, GIF, BMP or TIFF image")
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, broken(err)
	}
	if config.Width < 1 || config.Height < 1 {
		return nil, broken(errors.New("it has no pixels"))
	}
	if config.Width > MaxPixels/config.Height {
		return nil, fmt.Errorf("the image is %d×%d, over %d megapixels; save a smaller copy",
			config.Width, config.Height, MaxPixels/1_000_000)
	}
	full, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, broken(err)
	}
	if full.Bounds().Empty() {
		return nil, broken(errors.New("it has no pixels"))
	}
	return full, nil
}

func broken(cause error) error {
	return fmt.Errorf("the image is broken (%w); save it again as PNG or JPEG", cause)
}

// ReadFile reads a regular file of at most [MaxBytes].
func ReadFile(path string) ([]byte, error) { return disk.ReadFile(path, MaxBytes) }

// Portable reports whether a file's name says that it is a picture which every
// model and browser takes as it is.
func Portable(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp", ".gif"}, strings.ToLower(filepath.Ext(name)))
}
