package disk

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxText is the largest file that [ReadText] and [ReadJSON] take.
const MaxText = 16 << 20

// ReadText reads a file that a person may have saved, as UTF-8 with LF line
// endings. A byte order mark is honoured and removed.
func ReadText(path string) (string, error) {
	data, err := ReadFile(path, MaxText)
	return string(Decode(data)), err
}

// ReadUTF8 is [ReadText] for a file that is useless in another encoding.
func ReadUTF8(path string) (string, error) {
	text, err := ReadText(path)
	if err != nil {
		return "", err
	}
	if err := CheckUTF8(text); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// CheckUTF8 refuses text in another encoding. UTF-16 without its mark shows as NULs.
func CheckUTF8(text string) error {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return errors.New("the text is not UTF-8; save the file as UTF-8")
	}
	return nil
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
