package todo_test

import (
	"strings"
	"testing"

	"github.com/rind/rind/internal/tools/workspace/todo"
)

func TestTodo(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"items":[{"content":"read","status":"completed"},{"content":"write"}]}`: "1 of 2 done",
		`{"items":[]}`:                                    "0 of 0 done",
		`{"items":[{"content":" "}]}`:                     "item 1 has no content",
		`{"items":[{"content":"a","status":"finished"}]}`: "in_progress",
		`{"items":[` + strings.Repeat(`{"content":"a"},`, 100) + `{"content":"a"}]}`: "keep it to 100",
	} {
		result, err := todo.Tool().Call(t.Context(), arguments)
		if err != nil {
			result.Content = err.Error()
		}
		if !strings.Contains(result.Content, want) {
			t.Errorf("%.60s: got %q, want %q", arguments, result.Content, want)
		}
	}
}
