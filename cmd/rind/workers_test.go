package main

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm/llmtest"
)

// delegate gives a worker each of the tasks, in one step.
func delegate(worker string, tasks ...string) llmtest.Step {
	var step llmtest.Step
	for _, task := range tasks {
		step.Calls = append(step.Calls, llmtest.Use("delegate_task", `{"agent":"`+worker+`","task":"`+task+`"}`).Calls...)
	}
	return step
}

func when(match string, step llmtest.Step) llmtest.Step {
	step.Match = match
	return step
}

// meeting returns a step for n requests, none of which is answered until all have come.
func meeting(t *testing.T, n int, answer func(llmtest.Request) llmtest.Step) (llmtest.Step, <-chan struct{}) {
	var arrived atomic.Int64
	all := make(chan struct{})
	return llmtest.Step{Times: n, Func: func(r llmtest.Request) llmtest.Step {
		if arrived.Add(1) == int64(n) {
			close(all)
		}
		select {
		case <-all:
		case <-t.Context().Done():
		}
		return answer(r)
	}}, all
}

func TestWorkersRunAtOnceAndTheirEventsAreMarked(t *testing.T) {
	t.Parallel()
	reports, _ := meeting(t, 3, func(r llmtest.Request) llmtest.Step { return llmtest.Say("found " + r.Last().Content) })
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{delegate("explorer", "a", "b", "c"), reports, llmtest.Say("All in")}})
	said, counts := map[string]string{}, map[string]int{}
	var results []string
	for _, e := range b.events(b.run("-p", "Look", "--json")) {
		counts[e.Meta.Agent+" "+e.Type]++
		switch data := e.Data.(type) {
		case rind.TextDelta:
			said[e.Meta.Agent] += data.Delta
		case rind.ToolResult:
			results = append(results, data.Content)
		}
	}
	if !slices.Equal(results, []string{"found a", "found b", "found c"}) {
		t.Errorf("the manager got %q", results)
	}
	if said[""] != "All in" || len(said["explorer"]) != 3*len("found a") {
		t.Errorf("streamed: %q", said)
	}
	for _, kind := range []string{"explorer agent:explorer:input", "explorer agent:explorer:output", "explorer usage", " tool:call"} {
		if counts[kind] != 3 {
			t.Errorf("%d of %q, want 3", counts[kind], kind)
		}
	}
	b.usedUp()
}

func TestWorkersQuestionsOutliveAKill(t *testing.T) {
	t.Parallel()
	commands, _ := meeting(t, 2, func(r llmtest.Request) llmtest.Step {
		return llmtest.Use("bash", `{"command":"echo ran >> `+r.Last().Content+`.log"}`)
	})
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		delegate("runner", "one", "two"), commands,
		when("the user said no", llmtest.Say("It was refused")), when(`You are the worker "runner"`, llmtest.Say("It ran")),
		llmtest.Say("One of two"),
	}})
	b.run("init")
	b.write(".rind/agents/runner.md", "---\ndescription: Runs a command.\n---\nRun it.\n")
	e := b.editor().open()
	e.begin("Run both", "request_permission")
	e.kill()
	b.absent("one.log")

	resume := b.command("--resume", "last")
	resume.Stdin = strings.NewReader("y\nn\n")
	output, err := resume.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// Either worker may ask first.
	asked := regexp.MustCompile(`(?m)^\$ echo ran >> (.*)$`).FindAllStringSubmatch(string(output), -1)
	if len(asked) != 2 {
		t.Fatalf("%d questions in:\n%s", len(asked), output)
	}
	inOrder(t, string(output), "runner", "It ran", "It was refused", "One of two")
	if got := b.read(asked[0][1]); got != "ran\n" {
		t.Errorf("%s holds %q", asked[0][1], got)
	}
	b.absent(asked[1][1])
	b.usedUp()
}

func TestCancelStopsEveryWorker(t *testing.T) {
	t.Parallel()
	stalled, working := meeting(t, 2, func(llmtest.Request) llmtest.Step { return llmtest.Step{Text: "This never ends", Silent: true} })
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{delegate("explorer", "a", "b"), stalled, llmtest.Say("Stopped")}})
	e := b.editor().open()
	turn := e.begin("Look", "delegate_task")
	<-working
	e.cancel(turn)
	e.prompt("Never mind")
	var history string
	for _, m := range b.fake.Requests()[3].Messages {
		history += m.Content + "\n"
	}
	inOrder(t, history, "Look", "interrupted", "interrupted", "Never mind")
	b.usedUp()
}
