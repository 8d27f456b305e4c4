// Package todo gives the model a task list that the user can watch.
package todo

import (
	"context"
	"fmt"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
)

const maxItems = 100

type arguments struct {
	Items []struct {
		Content string `json:"content"`
		Status  string `json:"status,omitempty" enum:"pending,in_progress,completed"`
	} `json:"items"`
}

// Tool returns todo. It holds nothing: each call carries the whole list.
func Tool() agent.Tool {
	return agent.NewTool("todo", "Replace your task list, shown to the user. For work of several steps.", replace).
		With(agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindThink})
}

func replace(_ context.Context, call *agent.Call, args arguments) (agent.Result, error) {
	if len(args.Items) > maxItems {
		return agent.Result{}, fmt.Errorf("the list has %d items; keep it to %d", len(args.Items), maxItems)
	}
	list, done := rind.Todo{Items: []rind.TodoItem{}}, 0
	for i, item := range args.Items {
		if strings.TrimSpace(item.Content) == "" {
			return agent.Result{}, fmt.Errorf("item %d has no content; say what the task is", i+1)
		}
		switch item.Status {
		case "":
			item.Status = "pending"
		case "completed":
			done++
		}
		list.Items = append(list.Items, rind.TodoItem{Content: plaintext.Line(item.Content, 300), Status: item.Status})
	}
	summary := fmt.Sprintf("%d of %d done", done, len(list.Items))
	return agent.Result{Content: summary, Summary: summary}, call.Emit(list.Event())
}
