package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// orientation returns the EXIF orientation, from 1 (upright) to 8.
func orientation(data []byte) int {
	tiff := bytes.TrimPrefix(exif(data), []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := from(tiff, uint64(order.Uint32(tiff[4:])))
	if len(directory) < 2 {
		return 1
	}
	const entrySize, orientationTag = 12, 0x0112
	entries := directory[2:]
	for n := order.Uint16(directory); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == orientationTag && value >= 1 && value <= 8 {
			return int(value)
		}
	}
	return 1
}

// exif returns the data from the start of the file's EXIF block on.
func exif(data []byte) []byte {
	switch mime, _, _ := Sniff(data); mime {
	case "image/tiff":
		return data
	case "image/jpeg":
		const app1, startOfScan = 0xe1, 0xda
		for p := data[2:]; len(p) >= 4 && p[0] == 0xff && p[1] != startOfScan; p = from(p, 2+uint64(binary.BigEndian.Uint16(p[2:]))) {
			if p[1] == app1 && has(p, 4, "Exif\x00\x00") {
				return p[4:]
			}
		}
	case "image/png":
		for p := data[8:]; len(p) >= 8; p = from(p, 12+uint64(binary.BigEndian.Uint32(p))) {
			if has(p, 4, "eXIf") {
				return p[8:]
			}
		}
	case "image/webp":
		for p := data[12:]; len(p) >= 8; p = from(p, (9+uint64(binary.LittleEndian.Uint32(p[4:])))&^1) {
			if has(p, 0, "EXIF") {
				return p[8:]
			}
		}
	}
	return nil
}

func from(data []byte, offset uint64) []byte { return data[min(offset, uint64(len(data))):] }

// upright undoes an EXIF orientation.
func upright(m *image.RGBA, turn int) *image.RGBA {
	if turn == 1 {
		return m
	}
	w, h := m.Rect.Dx(), m.Rect.Dy()
	transpose := turn >= 5
	mirror := turn == 2 || turn == 3 || turn == 7 || turn == 8
	flip := turn == 3 || turn == 4 || turn == 6 || turn == 7
	size := image.Pt(w, h)
	if transpose {
		size = image.Pt(h, w)
	}
	out := image.NewRGBA(image.Rectangle{Max: size})
	for y := range h {
		for x := range w {
			toX, toY := x, y
			if mirror {
				toX = w - 1 - x
			}
			if flip {
				toY = h - 1 - y
			}
			if transpose {
				toX, toY = toY, toX
			}
			out.SetRGBA(toX, toY, m.RGBAAt(x, y))
		}
	}
	return out
}
