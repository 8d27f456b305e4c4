package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/server"
	"github.com/rind/rind/server/internal/storetest"
)

func TestMemoryStore(t *testing.T) {
	var store server.Store
	storetest.Run(t, storetest.Backend{
		New:  func(*testing.T) string { store = server.NewMemoryStore(); return "" },
		Open: func(*testing.T, string) server.Store { return store },
	})
}

func TestFileStore(t *testing.T) {
	storetest.Run(t, storetest.Backend{
		New:     func(t *testing.T) string { return filepath.Join(t.TempDir(), "threads") },
		Open:    func(_ *testing.T, dir string) server.Store { return server.NewFileStore(dir) },
		Durable: true,
	})
}

func TestATornLastLineIsDropped(t *testing.T) {
	dir := t.TempDir()
	client, _ := serve(t, rind.New(), server.WithStore(server.NewFileStore(dir)))
	client.Say("a", "one").Rest()
	path := filepath.Join(dir, "t-a", "events.jsonl")
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, append(text, `{"type":"assis`...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	client.Get("/api/threads/a/events").Expect(">one [completed]")
	client.Say("a", "two").Rest()
	client.Get("/api/threads/a/events").Expect(">one [completed] >two [completed]")
}
