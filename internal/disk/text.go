package disk

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxText is the largest file that [ReadText] and [ReadJSON] take.
const MaxText = 16 << 20

// ReadText reads a file that a person may have saved, as UTF-8 with LF line
// endings. A byte order mark is honoured and removed.
func ReadText(path string) (string, error) {
	data, err := readDecoded(path)
	return string(data), err
}

func readDecoded(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxText || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file of at most %d MB", path, MaxText>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxText)); err != nil {
		return nil, err
	}
	return Decode(data.Bytes()), nil
}

// Decode is [ReadText] for bytes already read.
func Decode(data []byte) []byte {
	// Neither decoder fails: bytes that they can't read pass or become U+FFFD.
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}
