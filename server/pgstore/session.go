package pgstore

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

// cancelChannel carries the numbers of claims to cancel.
const cancelChannel = "rind_cancel"

// The keepalives free the threads of a replica whose machine vanished, in about 25 s.
const sessionSetup = `SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; LISTEN ` + cancelChannel

// A session is the connection that stands for a replica's life.
type session struct {
	owner int64
	end   context.CancelFunc
	ended chan struct{}
	// cancels holds the cancel function of each claim, by its number.
	cancels sync.Map
}

// live returns the store's session, starting one if the last has ended.
func (s *Store) live(ctx context.Context) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil && !s.session.over() {
		return s.session, nil
	}
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	owner := rand.Int64()
	if _, err = conn.Exec(ctx, sessionSetup); err == nil {
		_, err = conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, owner)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	life, end := context.WithCancel(context.Background())
	s.session = &session{owner: owner, end: end, ended: make(chan struct{})}
	go s.session.listen(life, conn)
	return s.session, nil
}

func (s *session) over() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

// listen passes on cancellations. When the connection ends every claim is
// lost, so it cancels them all.
func (s *session) listen(life context.Context, conn *pgx.Conn) {
	for {
		notice, err := conn.WaitForNotification(life)
		if err != nil {
			break
		}
		number, _ := strconv.ParseInt(notice.Payload, 10, 64) // anything else matches no claim
		if cancel, ok := s.cancels.Load(number); ok {
			cancel.(func())()
		}
	}
	s.end()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = conn.Close(ctx) // it may be broken already
	close(s.ended)
	for _, cancel := range s.cancels.Range {
		cancel.(func())()
	}
}
