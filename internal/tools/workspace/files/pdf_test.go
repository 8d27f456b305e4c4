//go:build media

package files_test

import (
	"testing"

	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func TestMediaAPDFReadsAsItsText(t *testing.T) {
	pdf := samplePDF("BT /F 12 Tf 20 50 Td (Quarterly report) Tj ET")
	c := converse(t, treetest.Files{"a.pdf": pdf, "scan.pdf": samplePDF(""), "bad.pdf": "%PDF-1.4\nnothing"})
	c.holds(c.read("a.pdf").Content, "[page 1]\nQuarterly report\n", "!long header", "!page 2")
	c.holds(c.write("a.pdf", "Quarterly report"), "error: ", "PDF")
	c.holds(c.call(readFile, "path", "scan.pdf"), "error: ", "no text")
	c.holds(c.call(readFile, "path", "bad.pdf"), "error: ", "can't be read")
	attached, _, err := files.Peek(t.Context(), c.Policy, c.State, "a.pdf")
	c.Must(err)
	c.holds(attached.ForModel, "Quarterly report", "!long header")
	uploaded, err := files.Readable(t.Context(), c.Policy, "", []byte(pdf))
	c.Must(err)
	c.holds(string(uploaded), "Quarterly report", "!long header")
}
