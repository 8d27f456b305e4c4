package pgstore_test

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/rind/rind"
	"github.com/rind/rind/server"
	"github.com/rind/rind/server/pgstore"
)

// Every replica runs the same program on the same database.
func Example() {
	store, err := pgstore.Open(context.Background(), os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()
	log.Print(http.ListenAndServe("localhost:8080", server.New(rind.New(), server.WithStore(store))))
}
