package files_test

import (
	"testing"

	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func TestTheModelReadsNumberedLines(t *testing.T) {
	c := converse(t, treetest.Files{"a": "one\n\t\"two\"\n\nfour", "empty": ""})
	for arguments, want := range map[string]string{
		`{"path":"a"}`:                      "1\tone\n2\t\t\"two\"\n3\t\n4\tfour",
		`{"path":"a","offset":2,"limit":1}`: "2\t\t\"two\"\n[Lines 2-2 of 4. Use offset 3 for more.]",
		`{"path":"empty"}`:                  "[The file is empty.]",
	} {
		result, err := c.tools()[readFile].Call(t.Context(), arguments)
		if c.Must(err); result.ForModel != want {
			t.Errorf("%s gave %q, want %q", arguments, result.ForModel, want)
		}
	}
}

func TestCopiedLineNumbersAreNamed(t *testing.T) {
	c := converse(t, treetest.Files{"a": "one\ntwo\n", "table": "1\tant\n2\tbee\n"})
	c.holds(c.edit("a", "1\tone\n2\ttwo", "x"), "error: ", "line numbers")
	c.holds(c.edit("a", "one\n2\ttwo", "x"), "error: ", "line numbers")
	c.holds(c.edit("table", "2\t2\tbee", "x"), "error: ", "line numbers")
	c.holds(c.edit("table", "2\tbed", "x"), "error: ", "!line numbers", "nearest")
	c.holds(c.edit("table", "2\tbee", "2\tcow"), "Edited table")
}
