// Hello answers every message with a card, and remembers how many it has had.
//
//	go run ./examples/hello
//	curl -N localhost:8080/api/chat --json '{"threadId":"a","event":{"type":"user:text","data":{"content":"Ada"}}}'
package main

import (
	"fmt"
	"log"
	"net/http"

	"github.com/rind/rind"
	"github.com/rind/rind/server"
	"github.com/rind/rind/ui"
)

func greet(run *rind.Run, in rind.Event) error {
	message, err := rind.Decode[rind.UserText](in)
	if err != nil {
		return err
	}
	count, err := rind.Get[int](run.State(), "count")
	if err != nil {
		return err
	}
	if err := rind.Set(run.State(), "count", count+1); err != nil {
		return err
	}
	return run.Emit(ui.Event(ui.Card("Hello, "+message.Content,
		ui.Text(fmt.Sprintf("That was message %d of this thread.", count+1)),
	)))
}

func handler() http.Handler {
	return server.New(rind.New().On(rind.TypeUserText, greet))
}

func main() {
	log.Fatal(http.ListenAndServe("localhost:8080", handler()))
}
