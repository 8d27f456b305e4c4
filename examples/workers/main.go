// Workers plans a menu with a manager and two workers, which run at the same
// time. Only the buyer can look up prices. It needs a server of Chat
// Completions, such as Ollama.
//
//	go run ./examples/workers -model qwen3:8b "A lunch of clams and corn"
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/openai"
)

type ingredient struct {
	Name string `json:"name" enum:"clams,corn,potatoes"`
}

func price(_ context.Context, _ *agent.Call, item ingredient) (agent.Result, error) {
	prices := map[string]string{"clams": "$12", "corn": "$3", "potatoes": "$2"}
	return agent.Result{Content: prices[item.Name] + " a kilo"}, nil
}

func kitchen(model llm.Model) *rind.App {
	manager := agent.New(agent.Config{
		Model:  model,
		System: "You plan meals. Ask the cook for a dish and the buyer for prices, then answer in two lines.",
		Tools:  []agent.Tool{agent.NewTool("price", "Look up an ingredient's price.", price)},
		Workers: []agent.Worker{
			{Name: "cook", Description: "invents a dish", Uses: func(string) bool { return false }},
			{Name: "buyer", Description: "knows what ingredients cost", System: "Never guess a price."},
		},
	})
	return rind.New().Use(manager.Plugin)
}

// plan prints each worker's report as it comes, and then the manager's answer.
func plan(ctx context.Context, app *rind.App, request string, out io.Writer) error {
	for event, err := range app.Run(ctx, rind.UserText{Content: request}.Event()) {
		if err != nil {
			return err
		}
		if worker := event.Meta.Agent; event.Type == "agent:"+worker+":output" {
			report, err := rind.Decode[struct{ Content string }](event)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "[%s] %s\n", worker, report.Content)
		}
		if end, ok := event.Data.(rind.RunFinished); ok {
			fmt.Fprintln(out, end.Text)
		}
	}
	return nil
}

func main() {
	config := llm.Config{Provider: "local"}
	flag.StringVar(&config.BaseURL, "url", "http://localhost:11434", "the server's address")
	flag.StringVar(&config.Model, "model", "qwen3:8b", "the model's name")
	flag.Parse()
	if err := plan(context.Background(), kitchen(openai.NewChat(config)), strings.Join(flag.Args(), " "), os.Stdout); err != nil {
		log.Fatal(err)
	}
}
