package files

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

const (
	// cellMark starts a cell in the text that a model reads, as in Jupytext's scripts.
	cellMark      = "# %% "
	maxCellOutput = 4 << 10
	notebookNote  = " A notebook, shown as cells. edit_file changes one cell's source; " +
		`a line "# %% [code]" or "# %% [markdown]" in new_text starts a new cell.`
)

// A notebook is a Jupyter file of format 4.
type notebook struct {
	Format int    `json:"nbformat"`
	Minor  int    `json:"nbformat_minor"`
	Cells  []cell `json:"cells"`
}

type cell struct {
	Type    string    `json:"cell_type"`
	Source  multiline `json:"source"`
	Outputs []output  `json:"outputs"`
}

type output struct {
	Text       multiline                  `json:"text"`
	Data       map[string]json.RawMessage `json:"data"`
	ErrorName  string                     `json:"ename"`
	ErrorValue string                     `json:"evalue"`
	Traceback  []string                   `json:"traceback"`
}

// A multiline is stored as a string, or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	*m = multiline(strings.Join(lines, ""))
	return nil
}

func isNotebook(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// parseNotebook reports false for a damaged notebook too, which can then be mended as text.
func parseNotebook(name, text string) (book notebook, ok bool) {
	if !isNotebook(name) {
		return book, false
	}
	err := json.Unmarshal([]byte(text), &book)
	return book, err == nil && book.Format == 4 && len(book.Cells) > 0
}

// text shows the cells and their outputs. An output is redacted before it is cut, or the cut could fall inside a key.
func (n notebook) text(redact func(string) string) string {
	var out strings.Builder
	for i, c := range n.Cells {
		fmt.Fprintf(&out, "%s[%s] cell %d\n%s", cellMark, c.Type, i+1, endLine(toLF(string(c.Source))))
		for _, o := range c.Outputs {
			shown := redact(plaintext.Clean(o.text()))
			if len(shown) > maxCellOutput {
				shown = endLine(plaintext.Head(shown, maxCellOutput)) + fmt.Sprintf("[cut short; it has %d bytes]", len(shown))
			}
			fmt.Fprintf(&out, "%s[output] of cell %d\n%s", cellMark, i+1, endLine(shown))
		}
	}
	return out.String()
}

func (o output) text() string {
	if o.ErrorName != "" {
		return o.ErrorName + ": " + o.ErrorValue + "\n" + strings.Join(o.Traceback, "\n")
	}
	text := endLine(string(o.Text))
	for _, kind := range slices.Sorted(maps.Keys(o.Data)) {
		var value multiline
		if (kind == "text/plain" || kind == "text/markdown") && json.Unmarshal(o.Data[kind], &value) == nil {
			text += endLine(string(value))
		} else {
			text += "[" + kind + ", not shown]\n"
		}
	}
	return text
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
