package batch

import (
	"fmt"
	"slices"
	"strings"
)

// isRule reports whether a line is only ruling, such as --- or |:--|---|.
func isRule(line string) bool {
	return strings.Contains(line, "-") && strings.Trim(line, "|:+- \t\n") == ""
}

// isFence reports whether a line opens or closes a block of code, as in text copied from a chat.
func isFence(line string) bool {
	language, fenced := strings.CutPrefix(strings.TrimSpace(line), "```")
	return fenced && !strings.ContainsAny(language, " `")
}

// isTableRule reports whether a line is the one under a Markdown table's header.
func isTableRule(line string) bool { return strings.Contains(line, "|") && isRule(line) }

func hasMarkdownTable(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n")[1:], isTableRule)
}

// parseMarkdown reads every table that has an intent column. The text around them is notes.
func parseMarkdown(text string) ([]Row, error) {
	var rows []Row
	var unknown record
	for _, records := range markdownTables(text) {
		t := table{records: slices.Values(records), header: records[0], columns: columnNames(records[0].cells)}
		if !slices.Contains(t.columns, intentColumn) {
			unknown = t.header
			continue
		}
		found, err := t.rows()
		if err != nil {
			return nil, err
		}
		rows = append(rows, found...)
	}
	if len(rows) == 0 && unknown.number > 0 {
		return nil, fmt.Errorf("the table at line %d has no intent column; name one `intent`", unknown.number)
	}
	return rows, nil
}

// markdownTables returns each table's records, header first. A table goes on
// over empty lines, and ends at other text or at the next header.
func markdownTables(text string) [][]record {
	var tables [][]record
	inside := false
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) == "" || isRule(line) {
			continue
		}
		if !strings.Contains(line, "|") {
			inside = false
			continue
		}
		r := record{number: i + 1, cells: markdownCells(line)}
		ruled := i+1 < len(lines) && isTableRule(lines[i+1])
		// Some tools rule under every row.
		follows := inside && strings.TrimSpace(lines[i-1]) != ""
		switch {
		case ruled && !follows:
			tables = append(tables, []record{r})
			inside = true
		case inside && strings.Join(r.cells, "") != "":
			tables[len(tables)-1] = append(tables[len(tables)-1], r)
		}
	}
	return tables
}

func markdownCells(line string) []string {
	const escapedBar = "\x00" // the text has been checked to hold none
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escapedBar)
	line = strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|")
	cells := strings.Split(line, "|")
	unescape := strings.NewReplacer(escapedBar, "|", "<br>", "\n", "<br/>", "\n", "<br />", "\n")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(unescape.Replace(cell))
	}
	return cells
}
