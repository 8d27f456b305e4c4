package picture

import (
	"bytes"
	"image/jpeg"
)

// Thumbnail returns an upright JPEG of at most side pixels a side, on white where the picture is clear.
func Thumbnail(data []byte, side int) ([]byte, error) {
	small, err := DecodeWithin(data, side)
	if err != nil {
		return nil, err
	}
	PutOnWhite(small)
	var out bytes.Buffer
	err = jpeg.Encode(&out, small, &jpeg.Options{Quality: 75})
	return out.Bytes(), err
}
