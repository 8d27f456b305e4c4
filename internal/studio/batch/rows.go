// Package batch reads a file of intents and works through it, several rows at
// once, keeping a ledger so that a second run does only what is left.
package batch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	return strings.Trim(first, "#") == "" || isRule(line) || isFence(line)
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
	// New names go last: another choice of column would change the keys in a ledger.
	for _, name := range []string{
		intentColumn, "intents", "意图", "prompt", "prompts", "提示词", "text", "topic", "主题", "description", "描述",
		"选题", "選題", "选题名称", "选题内容", "意圖", "提示詞", "主題", "题目", "題目", "标题", "標題",
	} {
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
