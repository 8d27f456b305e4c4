// Form holds each message until a person has reviewed it in a form. The wait
// is kept in ./threads, so it outlives the process.
package main

import (
	"log"
	"net/http"

	"github.com/rind/rind"
	"github.com/rind/rind/server"
	"github.com/rind/rind/ui"
)

func ask(run *rind.Run, in rind.Event) error {
	draft := in.Data.(rind.UserText).Content
	if err := rind.Set(run.State(), "draft", draft); err != nil {
		return err
	}
	return run.Suspend(ui.Event(ui.Card("Publish this?", ui.Text(draft),
		ui.Form(ui.Act("publish"), ui.Input("reviewer", "Your name"), ui.Submit("Publish")),
	)))
}

func publish(run *rind.Run, in rind.Event) error {
	answer, err := rind.Decode[ui.Answer](in)
	if err != nil {
		return err
	}
	draft, err := rind.Get[string](run.State(), "draft")
	if err != nil {
		return err
	} else if draft == "" {
		return run.Emit(rind.AssistantText{Content: "Nothing is waiting for review."}.Event())
	}
	if err := rind.Set(run.State(), "draft", ""); err != nil {
		return err
	}
	return run.Emit(rind.AssistantText{Content: answer.Get("reviewer") + " published: " + draft}.Event())
}

func handler(dir string) http.Handler {
	app := rind.New().On(rind.TypeUserText, ask).On(rind.TypeUIAction, publish)
	return server.New(app, server.WithStore(server.NewFileStore(dir)))
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", handler("threads")))
}
