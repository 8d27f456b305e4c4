package xlsx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxColumns keeps a stray cell at the sheet's far edge from making every row that wide.
const maxColumns = 256

// A Row is a row of a sheet that isn't empty.
type Row struct {
	// Number counts from 1, as the spreadsheet shows it.
	Number int
	Cells  []string
	// Err names a cell whose value is missing.
	Err error
}

// A richText is plain, or in runs that each have a look. A pronunciation guide beside them is left out.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

// text drops the carriage return, which Excel spells out before a line break.
func (r richText) text() string {
	return strings.ReplaceAll(r.Plain+strings.Join(r.Runs, ""), "_x000D_", "")
}

type storedRow struct {
	Number int          `xml:"r,attr"`
	Cells  []storedCell `xml:"c"`
}

type storedCell struct {
	Name    string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula *string  `xml:"f"`
	Inline  richText `xml:"is"`
}

// Rows returns a sheet's first rows that aren't empty, at most limit of them.
func (w *Workbook) Rows(sheet Sheet, limit int) ([]Row, error) {
	file, err := w.open(sheet.part)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var rows []Row
	decoder := xml.NewDecoder(file)
	for number := 0; len(rows) < limit; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		start, _ := token.(xml.StartElement)
		if start.Name.Local != "row" {
			continue
		}
		var stored storedRow
		if err := decoder.DecodeElement(&stored, &start); err != nil {
			return nil, err
		}
		number = cmp.Or(stored.Number, number+1)
		row := w.row(number, stored.Cells)
		if len(row.Cells) > 0 || row.Err != nil {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (w *Workbook) row(number int, cells []storedCell) Row {
	row := Row{Number: number}
	column := 0
	for _, cell := range cells {
		column = cmp.Or(columnOf(cell.Name), column+1)
		text, err := w.text(cell)
		switch {
		case err != nil:
			row.Err = fmt.Errorf("cell %s %w", cell.Name, err)
		case strings.TrimSpace(text) == "":
		case column > maxColumns:
			row.Err = fmt.Errorf("cell %s is past column %d; move it or clear it", cell.Name, maxColumns)
		default:
			row.Cells = append(row.Cells, make([]string, max(0, column-len(row.Cells)))...)
			row.Cells[column-1] = text
		}
	}
	return row
}

// columnOf gives 28 for "AB7", and 0 for a cell with no name.
func columnOf(name string) int {
	column := 0
	for _, letter := range name {
		if letter < 'A' || letter > 'Z' || column > maxColumns {
			break
		}
		column = column*26 + int(letter-'A') + 1
	}
	return column
}

func (w *Workbook) text(cell storedCell) (string, error) {
	switch {
	case cell.Type == "inlineStr":
		return cell.Inline.text(), nil
	case cell.Type == "str" || cell.Type == "d":
		return cell.Value, nil
	case cell.Value == "" && cell.Formula != nil:
		return "", errors.New("has a formula that was never calculated; open the file in a spreadsheet and save it")
	case cell.Value == "":
		return "", nil
	case cell.Type == "e":
		return "", fmt.Errorf("shows %s; mend its formula", cell.Value)
	case cell.Type == "b":
		return strconv.FormatBool(cell.Value == "1"), nil
	case cell.Type == "s":
		at, err := strconv.Atoi(cell.Value)
		if err != nil || at < 0 || at >= len(w.shared) {
			return "", errors.New("is damaged; type it again")
		}
		return w.shared[at].text(), nil
	}
	return formatNumber(cell.Value, w.styles.code(cell.Style), w.from1904), nil
}
