package pgstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rind/rind/server"
)

// An owner's lock can be had only if the owner is dead.
const takeClaim = `
INSERT INTO rind_threads AS t (id, owner, claim) VALUES ($1, $2, $3)
ON CONFLICT (id) DO UPDATE SET owner = $2, claim = $3
WHERE t.owner IS NULL OR pg_try_advisory_xact_lock_shared(t.owner)
RETURNING thread, state, events`

// One statement, which does nothing if another claim has taken the thread.
const write = `
WITH held AS (
	UPDATE rind_threads SET events = events + cardinality($3::text[]),
		thread = coalesce($4::text::json, thread), state = coalesce($5::text::json, state), updated = coalesce($6, updated)
	WHERE id = $1 AND claim = $2 RETURNING events - cardinality($3::text[]) AS before
), added AS (
	INSERT INTO rind_events SELECT $1, before + n, event::json FROM held, unnest($3::text[]) WITH ORDINALITY AS e (event, n)
)
SELECT count(*) FROM held`

const release = `
WITH unused AS (DELETE FROM rind_threads WHERE id = $1 AND claim = $2 AND thread IS NULL)
UPDATE rind_threads SET owner = NULL WHERE id = $1 AND claim = $2 AND thread IS NOT NULL`

type claim struct {
	store   *Store
	session *session
	id      string
	number  int64
	record  server.Record
	count   int
}

// Claim implements [server.Store].
func (s *Store) Claim(ctx context.Context, id string, cancel func()) (server.Claim, error) {
	// A client that leaves must not cut the statement short, for then no one
	// would know whether the thread was taken.
	ctx, done := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer done()
	session, err := s.live(ctx)
	if err != nil {
		return nil, err
	}
	c := &claim{store: s, session: session, id: id, number: rand.Int64()}
	session.cancels.Store(c.number, cancel)
	var thread *server.Thread
	var state []byte
	err = s.pool.QueryRow(ctx, takeClaim, id, session.owner, c.number).Scan(&thread, &state, &c.count)
	if errors.Is(err, pgx.ErrNoRows) {
		session.cancels.Delete(c.number)
		return nil, server.ErrBusy
	} else if err != nil {
		return nil, errors.Join(err, c.Release(ctx))
	}
	if thread != nil {
		c.record = server.Record{Thread: *thread, State: state}
	}
	return c, nil
}

func (c *claim) Stored() (server.Record, int) { return c.record, c.count }

func (c *claim) Write(ctx context.Context, events []json.RawMessage, record *server.Record) error {
	lines := make([]string, len(events))
	for i, event := range events {
		lines[i] = *text(event)
	}
	var thread, state *string
	var updated *time.Time
	if record != nil {
		encoded, err := json.Marshal(record.Thread)
		if err != nil {
			return err
		}
		thread = text(encoded)
		state = text(record.State)
		updated = &record.Updated
	}
	var held int
	if err := c.store.pool.QueryRow(ctx, write, c.id, c.number, lines, thread, state, updated).Scan(&held); err != nil {
		return err
	}
	if held == 0 {
		return fmt.Errorf("thread %s was taken over after this replica lost its connection", c.id)
	}
	return nil
}

// text is nil for nil. Postgres refuses invalid UTF-8, which raw JSON may hold.
func text(raw json.RawMessage) *string {
	if raw == nil {
		return nil
	}
	return new(strings.ToValidUTF8(string(raw), "\uFFFD"))
}

// Release ends the whole session if it must: a thread that stayed marked as
// this replica's would be busy for as long as the replica lived.
func (c *claim) Release(ctx context.Context) error {
	c.session.cancels.Delete(c.number)
	_, err := c.store.pool.Exec(ctx, release, c.id, c.number)
	if err != nil && ctx.Err() == nil {
		_, err = c.store.pool.Exec(ctx, release, c.id, c.number) // on another connection
	}
	if err != nil {
		c.session.end()
	}
	return err
}
