package search_test

import (
	"testing"

	"github.com/rind/rind/internal/tools/workspace/search"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func TestContextLinesAreShownOnce(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"a": "hit\nhit\nc\nhit\ne\nf\ng\r\nhit", "b": "x\nhit\ny\nz\n"})
	tool := search.Tools(tree.Policy)[searchFiles]
	result, err := tool.Call(t.Context(), `{"pattern":"hit","context":1}`)
	tree.Must(err)
	expect(t, result.Content, "a:1:hit", "a:2:hit", "a-3-c", "a:4:hit", "a-5-e", "--", "a-7-g", "a:8:hit", "--", "b-1-x", "b:2:hit", "b-3-y")
	if _, err := tool.Call(t.Context(), `{"pattern":"hit","context":-1}`); err == nil {
		t.Error("a negative context was taken")
	}
}
