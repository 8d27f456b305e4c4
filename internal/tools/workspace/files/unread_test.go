package files_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func (c conversation) readLines(path string, offset, limit int) {
	c.t.Helper()
	_, err := c.tools()[readFile].Call(c.t.Context(), fmt.Sprintf(`{"path":%q,"offset":%d,"limit":%d}`, path, offset, limit))
	c.Must(err)
}

func TestAFileIsReplacedOnlyOnceAllOfItIsRead(t *testing.T) {
	c := converse(t, treetest.Files{"f": numbered(3000)})
	c.read("f")
	c.holds(c.write("f", numbered(2000)), "error: ", "lines 2001-3000", "offset 2001")
	c.readLines("f", 2501, 0)
	c.holds(c.write("f", numbered(2000)), "error: ", "lines 2001-2500")
	c.Expect("f", numbered(3000))
	c.readLines("f", 2001, 500)
	c.readLines("f", 5, 1)
	c.holds(c.write("f", numbered(2000)), "Wrote")
}

func TestUnreadLinesFollowAnEdit(t *testing.T) {
	c := converse(t, treetest.Files{"f": numbered(30)})
	c.readLines("f", 1, 20)
	c.holds(c.edit("f", "line 5\n", "a\nb\nc\n"), "Edited")
	c.holds(c.write("f", "x"), "error: ", "lines 23-32")
	c.readLines("f", 23, 0)
	c.holds(c.write("f", "x"), "Wrote")
}

func TestPagesOfAnEarlierVersionDoNotCount(t *testing.T) {
	c := converse(t, treetest.Files{"f": numbered(30)})
	c.readLines("f", 1, 20)
	c.Write("f", "new\n"+numbered(29))
	c.readLines("f", 21, 0)
	c.holds(c.write("f", "x"), "error: ", "lines 1-20")
}

func TestALineThatWasCutShortIsNotRead(t *testing.T) {
	c := converse(t, treetest.Files{"f": strings.Repeat("word ", 20_000)})
	c.read("f")
	c.holds(c.write("f", "x"), "error: ", "line 1 is too long", "edit_file")
}

func TestAnAttachmentCountsAsFarAsItWasShown(t *testing.T) {
	c := converse(t, treetest.Files{"f": numbered(3000)})
	_, markRead, err := files.Peek(t.Context(), c.Policy, filepath.Join(c.State, "conversation"), "f")
	c.Must(err)
	markRead()
	c.holds(c.write("f", "x"), "error: ", "lines 2001-3000")
}

func TestOtherIndentationIsNamed(t *testing.T) {
	c := converse(t, treetest.Files{"a.go": "func one() {\n\tif ok {\n\t\treturn\n\t}\n}\n", "a.py": "def f():\n    return 1\n"})
	c.holds(c.edit("a.go", "    if ok {\n        return\n", "x"), "line 2, the indentation differs: the file has 1 tab where old_text has 4 spaces")
	c.holds(c.edit("a.go", "if ok {\n  return", "x"), "line 3, the indentation differs: the file has 2 tabs where old_text has 2 spaces")
	c.holds(c.edit("a.py", "\treturn 1", "x"), "line 2, the indentation differs: the file has 4 spaces where old_text has 1 tab")
	c.holds(c.edit("a.py", "    return 2", "x"), "error: ", "!indentation")
}
