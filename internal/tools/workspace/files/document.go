package files

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/tools/workspace/content"
)

const byteOrderMark = "\uFEFF"

// A document is a text file as a model sees it, with all that it takes to give
// back every byte that an edit doesn't name.
type document struct {
	// view is the text without its byte order mark, and with LF for CRLF.
	view string
	// raw is the text with its own line endings.
	raw string
	// returns are the offsets in view of the newlines that follow a CR in raw.
	// There may be millions, so they are kept small.
	returns []int32
	bom     bool
	// utf16 is set if raw was decoded. Any other file's bytes are taken as they are.
	utf16 encoding.Encoding
}

var errBinary = errors.New("it is a binary file, not text")

// parse keeps data, which must not change afterwards.
func parse(data []byte) (document, error) {
	var d document
	if content.UTF16(data) {
		order := unicode.LittleEndian
		if data[0] == 0xFE {
			order = unicode.BigEndian
		}
		d.utf16 = unicode.UTF16(order, unicode.IgnoreBOM)
		decoded, _ := d.utf16.NewDecoder().Bytes(data)
		if again, _ := d.utf16.NewEncoder().Bytes(decoded); !bytes.Equal(again, data) {
			return d, errBinary
		}
		data = decoded
	}
	if content.Binary(data) {
		return d, errBinary
	}
	d.raw, d.bom = strings.CutPrefix(plaintext.SharedString(data), byteOrderMark)
	d.view = toLF(d.raw)
	d.returns = make([]int32, 0, len(d.raw)-len(d.view))
	for at := 0; len(d.returns) < len(d.raw)-len(d.view); at += 2 {
		at += strings.Index(d.raw[at:], "\r\n")
		d.returns = append(d.returns, int32(at-len(d.returns)))
	}
	return d, nil
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// legacy reports whether the file is in an encoding that rind doesn't know.
func (d document) legacy() bool { return !utf8.ValidString(d.raw) }

// encode returns the bytes of a file like this one that holds raw. They must not be changed.
func (d document) encode(raw string) []byte {
	// A model may write the mark itself, but a second one that the file had is text.
	if d.bom && (!strings.HasPrefix(raw, byteOrderMark) || strings.HasPrefix(d.raw, byteOrderMark)) {
		raw = byteOrderMark + raw
	}
	if d.utf16 == nil {
		return plaintext.SharedBytes(raw)
	}
	data, _ := d.utf16.NewEncoder().Bytes([]byte(raw)) // every character has a UTF-16 form
	return data
}

// replace returns raw with text in place of the size bytes of view at each of
// the ascending offsets. Lines that text repeats keep their endings.
func (d document) replace(offsets []int, size int, text string) string {
	edits := []udiff.Edit{{End: size, New: text}}
	if len(d.returns) > 0 {
		edits = udiff.Lines(d.view[offsets[0]:offsets[0]+size], text)
	}
	var out strings.Builder
	out.Grow(len(d.raw) + len(offsets)*max(len(text)+strings.Count(text, "\n")-size, 0))
	copied := 0
	for _, offset := range offsets {
		for _, edit := range edits {
			start, end := offset+edit.Start, offset+edit.End
			out.WriteString(d.raw[copied:d.rawOffset(start)])
			copied = d.rawOffset(end)
			d.writeLines(&out, edit.New, start, end)
		}
	}
	out.WriteString(d.raw[copied:])
	return out.String()
}

func (d document) rawOffset(at int) int {
	before, _ := slices.BinarySearch(d.returns, int32(at))
	return at + before
}

// writeLines ends each line of text as the line of view[start:end] that it
// replaces ended, and any further lines like their neighbour.
func (d document) writeLines(out *strings.Builder, text string, start, end int) {
	if len(d.returns) == 0 || !strings.Contains(text, "\n") {
		out.WriteString(text)
		return
	}
	model := strings.LastIndexByte(d.view[:start], '\n')
	if next := strings.IndexByte(d.view[start:], '\n'); next >= 0 {
		model = start + next
	}
	for line := range strings.Lines(text) {
		if next := strings.IndexByte(d.view[start:end], '\n'); next >= 0 {
			model = start + next
			start = model + 1
		}
		if _, crlf := slices.BinarySearch(d.returns, int32(model)); crlf && strings.HasSuffix(line, "\n") {
			line = line[:len(line)-1] + "\r\n"
		}
		out.WriteString(line)
	}
}
