// Package batch reads a file of intents and works through it, several rows at
// once, keeping a ledger so that a second run does only what is left.
package batch

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/words"
)

// Limits: rows in a file, and bytes in a row.
const (
	MaxRows = 10_000
	MaxRow  = 16 << 10
)

// The columns that rind acts on.
const (
	intentColumn = "intent"
	skillColumn  = "skill"
	spaceColumn  = "space"
)

// A Row is one piece of work.
type Row struct {
	// Number is the line, or the row as a spreadsheet counts them.
	Number int    `json:"row"`
	Intent string `json:"intent,omitempty"`
	Skill  string `json:"skill,omitempty"`
	Space  string `json:"space,omitempty"`
	// Details are the other columns that aren't empty.
	Details map[string]string `json:"details,omitempty"`
	// Err says why the row can't be run.
	Err error `json:"-"`
	// key depends on the content alone, so rows may be added, moved and mended between runs.
	key string
}

// Text is the intent, with a line for each detail.
func (r Row) Text() string { return strings.Join(append([]string{r.Intent}, r.details()...), "\n") }

// Columns returns "name: value" for each cell beside the intent.
func (r Row) Columns() []string {
	var pairs []string
	if r.Skill != "" {
		pairs = append(pairs, skillColumn+": "+r.Skill)
	}
	if r.Space != "" {
		pairs = append(pairs, spaceColumn+": "+r.Space)
	}
	return append(pairs, r.details()...)
}

func (r Row) details() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r.Details)) {
		pairs = append(pairs, name+": "+r.Details[name])
	}
	return pairs
}

// ReadFile reads the rows of a text, CSV or JSON Lines file. A bad row is
// returned with its Err set; the error is for a file that can't be used at all.
func ReadFile(path string) ([]Row, error) {
	text, err := disk.ReadText(path)
	if err != nil {
		return nil, err
	}
	rows, err := parse(text, strings.ToLower(filepath.Ext(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func parse(text, ext string) ([]Row, error) {
	if strings.HasPrefix(text, "PK\x03\x04") {
		return nil, errors.New("this is a workbook or an archive; save the sheet as CSV UTF-8")
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		at := strings.IndexAny(text, "\x00\uFFFD")
		return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, CSV UTF-8)",
			1+strings.Count(text[:at], "\n"))
	}
	// Files that were joined keep their byte order marks; old tools end with Ctrl-Z.
	text = strings.TrimSuffix(strings.ReplaceAll(text, "\uFEFF", ""), "\x1a")
	var rows []Row
	var err error
	switch table, found := findTable(text); {
	case ext == ".jsonl" || ext == ".ndjson" || ext == ".json" || strings.HasPrefix(strings.TrimSpace(text), `{"`):
		rows = parseJSON(text)
	case found && (ext == ".csv" || ext == ".tsv" || table.header.number == 1 || len(table.columns) > 1 && table.comma == '\t'):
		rows, err = table.rows()
	case ext == ".csv" || ext == ".tsv":
		rows, err = parseBareColumn(text)
	default:
		rows = parseLines(text)
	}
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

func parseLines(text string) []Row {
	var rows []Row
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !blank(line) && len(rows) <= MaxRows {
			rows = append(rows, newRow(number, []string{intentColumn}, []string{line}))
		}
	}
	return rows
}

// blank takes "# " as a comment, but not a hashtag.
func blank(line string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return strings.Trim(first, "#") == ""
}

// columnNames returns names as rind knows them. The intent is the column with
// the plainest of its names, so that "topic" beside "prompt" stays a detail.
func columnNames(typed []string) []string {
	names := make([]string, len(typed))
	for i, name := range typed {
		names[i] = strings.ReplaceAll(words.Kebab(words.Fold(name)), "-", "_")
		switch names[i] {
		case "space_id", "空间":
			names[i] = spaceColumn
		case "技能":
			names[i] = skillColumn
		}
	}
	for _, name := range []string{intentColumn, "intents", "意图", "prompt", "prompts", "提示词", "text", "topic", "主题", "description", "描述"} {
		if at := slices.Index(names, name); at >= 0 {
			names[at] = intentColumn
			break
		}
	}
	return names
}

func newRow(number int, names, values []string) Row {
	row := Row{Number: number, Details: map[string]string{}}
	for i, value := range values {
		value = strings.TrimSpace(value)
		if value == "" {
			continue
		}
		switch name := cmp.Or(names[i], fmt.Sprint("column_", i+1)); name {
		case intentColumn:
			row.Intent = value
		case skillColumn:
			row.Skill = value
		case spaceColumn:
			row.Space = value
		default:
			row.Details[name] = strings.TrimPrefix(row.Details[name]+", "+value, ", ")
		}
	}
	if row.Intent == "" {
		row.Err = errors.New("it has no intent")
	} else if len(row.Text()) > MaxRow {
		row = Row{Number: number, Err: fmt.Errorf("it is over %d KB", MaxRow>>10)}
	}
	return row
}
