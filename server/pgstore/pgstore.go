// Package pgstore keeps a server's threads in PostgreSQL, for programs that run
// several replicas.
//
// Each replica holds one connection with an advisory lock on a random number,
// and writes that number into the threads it claims. When the replica dies the
// lock goes with its connection, and its threads are free at once. That needs a
// real session, so a pooler in between must be in session mode.
package pgstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/rind/rind/server"
)

// The columns are json, not jsonb, which refuses \u0000 and reorders keys.
const schema = `
SELECT pg_advisory_xact_lock(hashtext('rind_threads'));
CREATE TABLE IF NOT EXISTS rind_threads (
	id      text PRIMARY KEY,
	owner   bigint,
	claim   bigint NOT NULL,
	events  bigint NOT NULL DEFAULT 0,
	updated timestamptz,
	thread  json,
	state   json
);
CREATE INDEX IF NOT EXISTS rind_threads_updated ON rind_threads (updated DESC) WHERE updated IS NOT NULL;
CREATE TABLE IF NOT EXISTS rind_events (
	thread text REFERENCES rind_threads ON DELETE CASCADE,
	seq    bigint,
	event  json NOT NULL,
	PRIMARY KEY (thread, seq)
)`

// pageSize is how many events are fetched at once. No connection is held between pages.
const pageSize = 500

// A Store is a [server.Store] in the tables rind_threads and rind_events.
type Store struct {
	pool *pgxpool.Pool

	mu      sync.Mutex
	session *session
}

// Open connects to the database that dsn names, and makes the tables if need be.
func Open(ctx context.Context, dsn string) (*Store, error) {
	pool, err := pgxpool.New(ctx, dsn)
	if err != nil {
		return nil, fmt.Errorf("pgstore: %w", err)
	}
	var ready bool
	err = pool.QueryRow(ctx, `SELECT to_regclass('rind_events') IS NOT NULL`).Scan(&ready)
	if err == nil && !ready {
		_, err = pool.Exec(ctx, schema)
	}
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("pgstore: %w", err)
	}
	return &Store{pool: pool}, nil
}

// Close gives up the store's claims and closes its connections.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil {
		s.session.end()
		<-s.session.ended
	}
	s.pool.Close()
}

// Cancel implements [server.Store].
func (s *Store) Cancel(ctx context.Context, id string) error {
	_, err := s.pool.Exec(ctx, `SELECT pg_notify($2, claim::text) FROM rind_threads WHERE id = $1 AND owner IS NOT NULL`, id, cancelChannel)
	return err
}

// Thread implements [server.Store].
func (s *Store) Thread(ctx context.Context, id string) (server.Thread, error) {
	var thread server.Thread
	err := s.pool.QueryRow(ctx, `SELECT thread FROM rind_threads WHERE id = $1 AND thread IS NOT NULL`, id).Scan(&thread)
	if errors.Is(err, pgx.ErrNoRows) {
		err = server.ErrNotFound
	}
	return thread, err
}

// Threads implements [server.Store].
func (s *Store) Threads(ctx context.Context, limit int) ([]server.Thread, error) {
	// A failed query reports its error through rows.
	rows, _ := s.pool.Query(ctx, `SELECT thread FROM rind_threads WHERE updated IS NOT NULL ORDER BY updated DESC LIMIT $1`, limit)
	return pgx.CollectRows(rows, pgx.RowTo[server.Thread])
}

// Events implements [server.Store].
func (s *Store) Events(ctx context.Context, id string, after int) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		for at := after; ; at += pageSize {
			// A failed query reports its error through rows.
			rows, _ := s.pool.Query(ctx, `SELECT event FROM rind_events WHERE thread = $1 AND seq > $2 ORDER BY seq LIMIT $3`,
				id, at, pageSize)
			page, err := pgx.CollectRows(rows, pgx.RowTo[[]byte])
			if err != nil {
				yield(nil, err)
				return
			}
			for _, event := range page {
				if !yield(event, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}
