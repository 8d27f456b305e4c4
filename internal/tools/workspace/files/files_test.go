package files_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/search"
	"github.com/rind/rind/internal/tools/workspace/treetest"
	"github.com/rind/rind/llm"
)

// A conversation calls the tools as a model would. Each call gets new tools, as
// if rind had been restarted, so that no test can pass on what is only in memory.
type conversation struct {
	*treetest.Tree
	t     testing.TB
	store *checkpoint.Store
}

func converse(t testing.TB, content treetest.Files) conversation {
	tree := treetest.New(t, content)
	return conversation{tree, t, checkpoint.Open(tree.Policy, tree.State)}
}

const (
	readFile = iota
	writeFile
	editFile
)

func (c conversation) tools() []agent.Tool {
	return files.Tools(c.Policy, c.store.Writer(func() string { return "turn" }), filepath.Join(c.State, "conversation"))
}

// call returns the result's content, or "error: " and the error.
func (c conversation) call(tool int, args ...string) string {
	result, err := c.tools()[tool].Call(c.t.Context(), treetest.Args(args...))
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Content
}

func plan(t testing.TB, tool agent.Tool, args ...string) agent.Action {
	t.Helper()
	action, err := tool.Plan(t.Context(), &agent.Call{ToolCall: llm.ToolCall{Arguments: json.RawMessage(treetest.Args(args...))}})
	if err != nil {
		t.Fatal(err)
	}
	return action
}

type page struct{ Path, Content, Note, Instructions string }

func (c conversation) read(path string, args ...string) (p page) {
	c.t.Helper()
	if text := c.call(readFile, append(args, "path", path)...); json.Unmarshal([]byte(text), &p) != nil {
		c.t.Fatal(text)
	}
	return p
}

func (c conversation) write(path, text string) string {
	return c.call(writeFile, "path", path, "content", text)
}

func (c conversation) edit(path, old, text string) string {
	return c.call(editFile, "path", path, "old_text", old, "new_text", text)
}

func (c conversation) holds(text string, parts ...string) {
	c.t.Helper()
	treetest.Holds(c.t, text, parts...)
}

func numbered(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	return text.String()
}

func TestTheFiveToolsFitTheirShareOfARequest(t *testing.T) {
	c := converse(t, nil)
	size := 0
	for _, tool := range append(c.tools(), search.Tools(c.Policy)...) {
		data, err := json.Marshal(tool.Tool)
		c.Must(err)
		size += len(data)
	}
	if size > 1800 {
		t.Fatalf("the tools take %d bytes, over 1800", size)
	}
}

func BenchmarkReadFile(b *testing.B) {
	c := converse(b, treetest.Files{"src/pkg/a.go": numbered(400)})
	tool := c.tools()[readFile]
	for b.Loop() {
		_, err := tool.Call(b.Context(), `{"path":"src/pkg/a.go"}`)
		c.Must(err)
	}
}
