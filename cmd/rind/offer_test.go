package main

import (
	"slices"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestTheStudiosToolsJoinInTheStepAfterItsFirstContent(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("list_files", `{}`),
		llmtest.Use("create_space", `{"id":"cafe","name":"Cafe"}`),
		llmtest.Use("list_files", `{}`),
		llmtest.Say("Done."),
	}})
	b.run("init")
	b.run("--image-model", "none", "-p", "Start a series")
	var offered []bool
	for _, request := range b.fake.Requests() {
		offered = append(offered, request.HasTool("write_storyboard"))
	}
	if want := []bool{false, false, true, true}; !slices.Equal(offered, want) {
		t.Errorf("the studio's tools were offered %v, want %v", offered, want)
	}
}
