package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/llm/openai"
)

func TestTheManagerAnswersFromBothReports(t *testing.T) {
	fake, err := llmtest.Start(llmtest.Script{Default: func(r llmtest.Request) llmtest.Step {
		isManager, first := r.HasTool("delegate_task"), len(r.Messages) == 1
		switch {
		case isManager && first:
			return llmtest.Step{Calls: slices.Concat(
				llmtest.Use("delegate_task", `{"agent":"cook","task":"A dish with clams"}`).Calls,
				llmtest.Use("delegate_task", `{"agent":"buyer","task":"The price of clams"}`).Calls,
			)}
		case isManager:
			return llmtest.Say(r.Messages[2].Content + ", at " + r.Messages[3].Content)
		case !r.HasTool("price"):
			return llmtest.Say("Chowder")
		case first:
			return llmtest.Use("price", `{"name":"clams"}`)
		}
		return llmtest.Say(r.Last().Content)
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer fake.Close()

	var out strings.Builder
	model := openai.NewChat(llm.Config{Provider: "local", Model: "fake", BaseURL: fake.URL})
	if err := plan(t.Context(), kitchen(model), "Lunch", &out); err != nil {
		t.Fatal(err)
	}
	got := slices.Sorted(strings.Lines(out.String())) // either worker may finish first
	if want := []string{"Chowder, at $12 a kilo\n", "[buyer] $12 a kilo\n", "[cook] Chowder\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
