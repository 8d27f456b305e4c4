package agent_test

import (
	"context"
	"fmt"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

// A tool with an effect suspends the run. The answer starts the next one.
func Example() {
	type order struct {
		Dish string `json:"dish"`
	}
	cook := agent.NewPlannedTool("cook", "Cook a dish.", func(_ context.Context, _ *agent.Call, o order) (agent.Action, error) {
		return agent.Action{Effect: "cook", Summary: "Cook " + o.Dish, Do: func(context.Context) (agent.Result, error) {
			return agent.Result{Content: o.Dish + " is ready"}, nil
		}}, nil
	})
	var model llm.Model = scripted(use(`cook {"dish":"chowder"}`), say("Enjoy!")) // or an adapter, such as anthropic.New
	app := rind.New().Use(agent.New(agent.Config{Model: model, Tools: []agent.Tool{cook}}).Plugin)

	var state rind.State
	for inputs := []rind.Event{rind.UserText{Content: "Lunch, please"}.Event()}; len(inputs) > 0; inputs = inputs[1:] {
		for event := range app.Run(context.Background(), inputs[0], rind.WithState(&state)) {
			switch data := event.Data.(type) {
			case rind.ApprovalRequest:
				fmt.Println(data.Summary + "?")
				inputs = append(inputs, rind.ApprovalResponse{ID: data.ID, Decision: rind.Yes}.Event())
			case rind.ToolResult:
				fmt.Println(data.Content)
			case rind.AssistantText:
				fmt.Println(data.Content)
			}
		}
	}
	// Output:
	// Cook chowder?
	// chowder is ready
	// Enjoy!
}

func ExampleWorker() {
	manager := agent.New(agent.Config{
		Model: scripted(use(`delegate_task {"agent":"taster","task":"Taste the chowder"}`), say("Adding salt.")),
		Workers: []agent.Worker{
			{Name: "taster", Description: "judges dishes", Model: scripted(say("It needs salt."))},
		},
	})
	for event := range rind.New().Use(manager.Plugin).Run(context.Background(), rind.UserText{Content: "Is it ready?"}.Event()) {
		if reply, ok := event.Data.(rind.AssistantText); ok {
			fmt.Printf("[%s] %s\n", event.Meta.Agent, reply.Content)
		}
	}
	// Output:
	// [taster] It needs salt.
	// [] Adding salt.
}
