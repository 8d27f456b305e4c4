//go:build postgres

package pgstore_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/rind/rind/server"
	"github.com/rind/rind/server/internal/storetest"
	"github.com/rind/rind/server/pgstore"
)

func execute(t *testing.T, sql string, args ...any) {
	t.Helper()
	dsn := os.Getenv("RIND_TEST_POSTGRES")
	if dsn == "" {
		t.Fatal("set RIND_TEST_POSTGRES to the URL of a database for tests")
	}
	conn, err := pgx.Connect(context.Background(), dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(context.Background())
	if _, err := conn.Exec(context.Background(), sql, args...); err != nil {
		t.Fatal(err)
	}
}

func newSchema(t *testing.T) string {
	schema := "test_" + strings.ToLower(rand.Text())
	execute(t, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { execute(t, "DROP SCHEMA "+schema+" CASCADE") })
	return schema
}

func open(t *testing.T, schema string) server.Store {
	t.Setenv("PGOPTIONS", "-c search_path="+schema)
	t.Setenv("PGAPPNAME", schema)
	store, err := pgstore.Open(t.Context(), os.Getenv("RIND_TEST_POSTGRES"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(store.Close)
	return store
}

func TestStore(t *testing.T) {
	storetest.Run(t, storetest.Backend{New: newSchema, Open: open, Durable: true})
}

func TestAReplicaThatLostItsSessionCannotWrite(t *testing.T) {
	ctx, schema := t.Context(), newSchema(t)
	first, second := open(t, schema), open(t, schema)
	lost := make(chan struct{})
	old, err := first.Claim(ctx, "t", func() { close(lost) })
	if err != nil {
		t.Fatal(err)
	}
	execute(t, `SELECT pg_terminate_backend(pid, 30000) FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND application_name = $1`, schema)
	<-lost
	if _, err := second.Claim(ctx, "t", func() {}); err != nil {
		t.Fatal(err)
	}
	if err := old.Write(ctx, []json.RawMessage{[]byte("{}")}, &server.Record{}); err == nil {
		t.Error("the old claim still writes")
	}
	if err := old.Release(ctx); err != nil {
		t.Fatal(err)
	}
	if _, err := first.Claim(ctx, "t", func() {}); !errors.Is(err, server.ErrBusy) {
		t.Errorf("releasing the old claim freed the new one: %v", err)
	}
	if _, err := first.Claim(ctx, "other", func() {}); err != nil {
		t.Errorf("the replica didn't recover: %v", err)
	}
}
