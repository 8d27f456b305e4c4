package batch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/batch/xlsx"
)

// parseWorkbook reads the sheet that is named, or else the one visible sheet that has an intent column.
func parseWorkbook(data []byte, name string) ([]Row, error) {
	book, err := xlsx.Open(data)
	if errors.Is(err, xlsx.ErrNotWorkbook) {
		return nil, errOtherFormat
	} else if err != nil {
		return nil, unreadable(err)
	}
	sheets, err := chooseSheets(book.Sheets, name)
	if err != nil {
		return nil, err
	}
	var tables, headless []table
	var names []string
	for _, sheet := range sheets {
		rows, err := book.Rows(sheet, headerDepth+MaxRows+1)
		if err != nil {
			return nil, unreadable(err)
		}
		t, found := sheetTable(rows)
		if found {
			tables = append(tables, t)
			names = append(names, sheet.Name)
		} else if len(rows) > 0 {
			headless = append(headless, t)
		}
	}
	switch {
	case len(tables) == 1:
		return tables[0].rows()
	case len(tables) > 1:
		return nil, fmt.Errorf("the sheets %s each have an intent column; choose one with --sheet", strings.Join(names, ", "))
	case len(headless) == 1:
		return headless[0].bareColumn()
	case len(headless) > 1:
		return nil, errors.New("no sheet has a header with an intent column; name one `intent`")
	}
	return nil, nil
}

func unreadable(cause error) error {
	return fmt.Errorf("the workbook can't be read (%w); save the sheet by itself, as .xlsx or CSV UTF-8", cause)
}

func chooseSheets(sheets []xlsx.Sheet, name string) ([]xlsx.Sheet, error) {
	if name == "" {
		return slices.DeleteFunc(slices.Clone(sheets), func(s xlsx.Sheet) bool { return s.Hidden }), nil
	}
	var names []string
	for _, sheet := range sheets {
		if strings.EqualFold(strings.TrimSpace(sheet.Name), strings.TrimSpace(name)) {
			return []xlsx.Sheet{sheet}, nil
		}
		names = append(names, sheet.Name)
	}
	return nil, fmt.Errorf("there is no sheet %q; the sheets are: %s", name, strings.Join(names, ", "))
}

// sheetTable widens the header to the widest row, as a sheet saved as CSV has it.
func sheetTable(rows []xlsx.Row) (table, bool) {
	records := make([]record, len(rows))
	width := 0
	for i, row := range rows {
		records[i] = record{number: row.Number, cells: row.Cells, err: row.Err}
		width = max(width, len(row.Cells))
	}
	t, found := findHeader(slices.Values(records))
	t.columns = append(t.columns, make([]string, width-len(t.columns))...)
	return t, found
}
