package batch

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/words"
)

var errOtherFormat = errors.New("rind can't read this kind of file; save or export it as an Excel workbook (.xlsx) " +
	"with no password, or as CSV UTF-8")

// How files of each kind begin.
const (
	zipMark       = "PK\x03\x04"
	oldOfficeMark = "\xd0\xcf\x11\xe0"
	richTextMark  = `{\rtf`
)

// ReadOptions say what a file can't say for itself.
type ReadOptions struct {
	Encoding Encoding
	// Sheet names one sheet of a workbook.
	Sheet string
}

// ReadFile reads the rows of a text, Markdown, CSV, JSON Lines or Excel file. A bad
// row is returned with its Err set; the error is for a file that can't be used at all.
func ReadFile(path string, options ReadOptions) ([]Row, error) {
	ext := strings.ToLower(filepath.Ext(path))
	if slices.Contains([]string{".xls", ".numbers", ".ods"}, ext) { // before reading, as a .numbers may be a folder
		return nil, fmt.Errorf("%s: %w", path, errOtherFormat)
	}
	data, err := disk.ReadFile(path, disk.MaxText)
	if err != nil {
		return nil, err
	}
	rows, err := options.parse(data, ext)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func (o ReadOptions) parse(data []byte, ext string) ([]Row, error) {
	switch {
	case bytes.HasPrefix(data, []byte(zipMark)):
		return keyed(parseWorkbook(data, o.Sheet))
	case bytes.HasPrefix(data, []byte(oldOfficeMark)):
		return nil, errOtherFormat
	case o.Sheet != "":
		return nil, errors.New("only an .xlsx workbook has sheets; leave out --sheet")
	}
	text, err := o.Encoding.decode(data)
	if err != nil {
		return nil, err
	}
	return parse(text, ext)
}

func parse(text, ext string) ([]Row, error) {
	// Files that were joined keep their byte order marks; old tools end with Ctrl-Z.
	text = strings.TrimSuffix(strings.ReplaceAll(text, "\uFEFF", ""), "\x1a")
	start := strings.TrimSpace(text)
	sheet := ext == ".csv" || ext == ".tsv"
	t, found := findTable(text)
	// A cell of a CSV file may hold a Markdown table.
	separated := found && t.comma != '|' && (sheet || t.named() > 1)
	switch {
	case strings.HasPrefix(start, richTextMark):
		return nil, errors.New("this is rich text (RTF); save it as plain text (in TextEdit, Format > Make Plain Text)")
	case ext == ".jsonl" || ext == ".ndjson" || ext == ".json" || strings.HasPrefix(start, `{"`):
		return keyed(parseJSON(text), nil)
	case !separated && hasMarkdownTable(text):
		return keyed(parseMarkdown(text))
	case found && (sheet || t.header.number == 1 || len(t.columns) > 1 && t.comma == '\t'):
		return keyed(t.rows())
	case sheet:
		return keyed(table{records: records(text, ','), comma: ','}.bareColumn())
	}
	return keyed(parseLines(text), nil)
}

// keyed takes what a reader returned, checks the number of rows and gives each its key.
func keyed(rows []Row, err error) ([]Row, error) {
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, errors.New("there are no rows; write one intent a line")
	case len(rows) > MaxRows:
		return nil, fmt.Errorf("there are over %d rows; split the file", MaxRows)
	}
	seen := map[string]int{}
	for i, row := range rows {
		content := words.Line(row.Text() + "\x00" + row.Skill + "\x00" + row.Space)
		seen[content]++
		sum := sha256.Sum256([]byte(content))
		rows[i].key = fmt.Sprintf("%x-%d", sum[:8], seen[content])
	}
	return rows, nil
}
