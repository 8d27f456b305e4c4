package files_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func sampleNotebook() string {
	return `{
 "cells": [
  {
   "cell_type": "code",
   "outputs": [
    {"output_type": "display_data", "data": {"image/png": "` + strings.Repeat("iVBO", 20_000) + `", "text/plain": ["<Figure>"]}},
    {"output_type": "stream", "text": ["drawn\n"]},
    {"output_type": "error", "ename": "KeyError", "evalue": "'k'", "traceback": ["\u001b[31mhere"]}
   ],
   "source": [
    "x = \"a\"\n",
    "plot(x)"
   ]
  },
  {
   "cell_type": "markdown",
   "source": "The plot"
  }
 ],
 "nbformat": 4,
 "nbformat_minor": 4
}
`
}

func TestANotebookReadsAsCells(t *testing.T) {
	c := converse(t, treetest.Files{"n.ipynb": sampleNotebook(), "bad.ipynb": "{\n<<<<<<<\n"})
	c.holds(c.read("n.ipynb").Content, "# %% [code] cell 1\nx = \"a\"\nplot(x)\n", "[image/png, not shown]\n<Figure>", "drawn",
		"KeyError: 'k'\nhere", "# %% [markdown] cell 2\nThe plot\n", "!iVBO")
	c.holds(c.write("n.ipynb", "x = 1"), "error: ", "edit_file")
	c.holds(c.read("bad.ipynb").Content, "<<<<<<<")
}

func TestANotebooksCellsAreEdited(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		stored := func(text string) string { return strings.ReplaceAll(text, "\n", newline) }
		c := converse(t, treetest.Files{"n.ipynb": stored(sampleNotebook())})
		c.holds(c.edit("n.ipynb", "plot", "y"), "error: ", "2 times", "cell 1, 2")
		c.holds(c.edit("n.ipynb", "drawn", "y"), "error: ", "within one cell")
		c.holds(c.edit("n.ipynb", "\"a\"\nplot(x)\n", "\"<b>\"\nshow(x)\n"), "Edited", "cell 1")
		want := strings.NewReplacer(`\"a\"`, `\"<b>\"`, "plot(x)", "show(x)").Replace(sampleNotebook())
		c.Expect("n.ipynb", stored(want))
		c.holds(c.edit("n.ipynb", "The plot", "The plot\n# %% [code]\ny = 2"), "Edited")
		c.Expect("n.ipynb", stored(strings.Replace(want, `"The plot"`, `[
    "The plot"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "metadata": {},
   "outputs": [],
   "source": [
    "y = 2"
   ]`, 1)))
	}
}

// samplePDF has no table of offsets, which readers rebuild.
func samplePDF(drawing string) string {
	return "%PDF-1.4\n" + strings.Repeat("% a long header\n", 1000) + `1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length 0>> stream
` + drawing + `
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>
%%EOF
`
}

func TestAPDFSaysWhatItTakesToReadIt(t *testing.T) {
	c := converse(t, treetest.Files{"a.pdf": samplePDF("")})
	t.Setenv("PATH", c.Outside+string(os.PathListSeparator)+c.State)
	c.holds(c.call(readFile, "path", "a.pdf"), "error: ", "without pdftotext", "Poppler")
}
