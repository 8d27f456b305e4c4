package batch

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rind/rind/internal/base/disk"
)

// Encodings lists the names that [ParseEncoding] takes.
const Encodings = "utf-8, gbk, gb18030, big5, shift-jis, euc-kr or windows-1252"

// An Encoding is how a text file's bytes are read. The zero value is UTF-8.
type Encoding struct {
	name  string
	codec encoding.Encoding
}

// ParseEncoding returns the encoding of a name, or UTF-8 for none.
func ParseEncoding(name string) (Encoding, error) {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)) {
	case "", "utf8":
		return Encoding{}, nil
	case "gbk", "gb2312", "gb18030", "cp936": // GB18030 includes the others
		return Encoding{name, simplifiedchinese.GB18030}, nil
	case "big5":
		return Encoding{name, traditionalchinese.Big5}, nil
	case "shiftjis", "sjis", "cp932":
		return Encoding{name, japanese.ShiftJIS}, nil
	case "euckr", "cp949":
		return Encoding{name, korean.EUCKR}, nil
	case "windows1252", "cp1252", "latin1":
		return Encoding{name, charmap.Windows1252}, nil
	}
	return Encoding{}, fmt.Errorf("%q is not an encoding that rind reads; give %s", name, Encodings)
}

// decode returns the text with LF line endings. A byte order mark outranks the encoding.
func (e Encoding) decode(data []byte) (string, error) {
	if e.codec == nil {
		text := string(disk.Decode(data))
		if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			return "", fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, CSV UTF-8), "+
				"or name its encoding, such as --encoding gbk", firstBadLine(text))
		}
		return text, nil
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(e.codec.NewDecoder()), data)
	text := string(disk.Decode(data))
	if strings.ContainsAny(text, notText) {
		return "", fmt.Errorf("line %d is not %s text; --encoding takes %s", firstBadLine(text), e.name, Encodings)
	}
	return text, err
}

// notText also matches bytes that aren't UTF-8, which read as U+FFFD.
const notText = "\x00\uFFFD"

func firstBadLine(text string) int {
	return 1 + strings.Count(text[:strings.IndexAny(text, notText)], "\n")
}
