package rind_test

import (
	"context"
	"fmt"

	"github.com/rind/rind"
)

func Example() {
	app := rind.New().On(rind.TypeUserText, func(run *rind.Run, in rind.Event) error {
		text, err := rind.Decode[rind.UserText](in)
		if err != nil {
			return err
		}
		return run.Emit(rind.AssistantText{Content: "You said: " + text.Content}.Event())
	})
	for event := range app.Run(context.Background(), rind.UserText{Content: "hello"}.Event()) {
		switch data := event.Data.(type) {
		case rind.AssistantText:
			fmt.Println(data.Content)
		case rind.RunFinished:
			fmt.Println(data.Status)
		}
	}
	// Output:
	// You said: hello
	// completed
}

func ExampleApp_Intercept() {
	app := rind.New().
		Intercept(func(_ *rind.Run, e rind.Event) (rind.Event, error) {
			if e.Type == "payment" {
				return e, &rind.Refusal{Reason: "payments are off"}
			}
			return e, nil
		}).
		On("order", func(run *rind.Run, _ rind.Event) error {
			fmt.Println("emit:", run.Emit(rind.Event{Type: "payment"}))
			return nil
		})
	for event := range app.Run(context.Background(), rind.Event{Type: "order"}) {
		fmt.Println(event.Type)
	}
	// Output:
	// order
	// emit: payments are off
	// run:finished
}

func ExampleRun_Suspend() {
	app := rind.New().
		On("order", func(run *rind.Run, _ rind.Event) error {
			if err := rind.Set(run.State(), "dish", "chowder"); err != nil {
				return err
			}
			return run.Suspend(rind.Event{Type: "confirm?"})
		}).
		On("confirm", func(run *rind.Run, _ rind.Event) error {
			dish, err := rind.Get[string](run.State(), "dish")
			run.Report(func(r *rind.RunFinished) { r.Text = "one " + dish })
			return err
		})
	var state rind.State // encodes as JSON, so it can be stored between the runs
	for _, input := range []string{"order", "confirm"} {
		for event := range app.Run(context.Background(), rind.Event{Type: input}, rind.WithState(&state)) {
			if end, ok := event.Data.(rind.RunFinished); ok {
				fmt.Printf("%s %q\n", end.Status, end.Text)
			}
		}
	}
	// Output:
	// suspended ""
	// completed "one chowder"
}
