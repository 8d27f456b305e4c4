package picture

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// withoutDamagedMetadata drops a PNG's optional chunks whose checksum is wrong.
// Browsers show such a file, so its owner takes it to be sound, but Go's decoder
// refuses it. Any other data comes back as it is.
func withoutDamagedMetadata(data []byte) []byte {
	if !has(data, 0, pngSignature) {
		return data
	}
	var mended []byte
	kept := 0
	for at := len(pngSignature); at+12 <= len(data); {
		length := int64(binary.BigEndian.Uint32(data[at:]))
		if length > int64(len(data)-at-12) {
			break
		}
		sum := at + 8 + int(length)
		optional := data[at+4]&0x20 != 0
		if optional && crc32.ChecksumIEEE(data[at+4:sum]) != binary.BigEndian.Uint32(data[sum:]) {
			mended = append(mended, data[kept:at]...)
			kept = sum + 4
		}
		at = sum + 4
	}
	if kept == 0 {
		return data
	}
	return slices.Concat(mended, data[kept:])
}
