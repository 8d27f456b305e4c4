// Package server puts any agent on HTTP. It speaks Melony's wire and AG-UI,
// and keeps each thread's events, state and pending approvals in a [Store], so
// that a run outlives its connection and a suspension outlives the process.
//
//	POST /api/chat                  run an event, and stream the run
//	POST /api/agui                  the same in AG-UI 1.0
//	GET  /api/threads               list threads
//	GET  /api/threads/{id}          a thread and its events
//	GET  /api/threads/{id}/events   stream what follows ?after=CURSOR
//	POST /api/threads/{id}/inbox    pass an event to the run in progress
//	POST /api/threads/{id}/cancel   cancel the run in progress
//	GET  /healthz
package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"iter"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/rind/rind"
)

// An Agent runs events as [rind.App] does. If it also has the method
//
//	Admit(thread string, input rind.Event) error
//
// that is asked before each run, while no other can start on the thread. An
// error refuses the input with 409, and its text is for the client to read.
type Agent interface {
	Run(ctx context.Context, input rind.Event, options ...rind.RunOption) iter.Seq2[rind.Event, error]
}

// Limits bound what clients can ask. A zero field takes its default.
type Limits struct {
	// Body is the most bytes in a request (4 MiB). More gets 413.
	Body int64
	// Runs is the most runs at once in this process (1,024). More get 429.
	Runs int
	// Heartbeat is how long a stream may be silent (15 s). A client that reads
	// nothing for twice that is dropped, and may pick up where it was.
	Heartbeat time.Duration
}

// An Option configures a [Server].
type Option func(*Server)

// WithStore sets where threads are kept. The default is a [NewMemoryStore].
func WithStore(store Store) Option { return func(s *Server) { s.store = store } }

// WithInputs declares every event type that clients may send. The default is
// user:text, ui:action and approval:response.
func WithInputs(types ...string) Option { return func(s *Server) { s.inputs = types } }

// WithLimits changes the limits.
func WithLimits(limits Limits) Option { return func(s *Server) { s.limits = limits } }

// WithLogger sets the logger. The default is [slog.Default].
func WithLogger(log *slog.Logger) Option { return func(s *Server) { s.log = log } }

// A Server is an [http.Handler] for an agent. It authenticates no one, and
// every client sees every thread: wrap it in [RequireToken] or in middleware of
// your own. The values of a request's context reach the run's.
type Server struct {
	agent  Agent
	store  Store
	inputs []string
	limits Limits
	log    *slog.Logger
	mux    *http.ServeMux

	// closing ends when no more runs may start, and aborted when those in
	// progress must stop.
	closing, aborted context.Context
	close, abort     context.CancelFunc
	playing          sync.WaitGroup

	mu     sync.Mutex
	active int
	runs   map[string]*run
}

// New returns a server for an agent.
func New(agent Agent, options ...Option) *Server {
	s := &Server{
		agent:  agent,
		store:  NewMemoryStore(),
		inputs: []string{rind.TypeUserText, rind.TypeUIAction, rind.TypeApprovalResponse},
		log:    slog.Default(),
		mux:    http.NewServeMux(),
		runs:   map[string]*run{},
	}
	for _, option := range options {
		option(s)
	}
	s.limits = Limits{
		Body:      cmp.Or(s.limits.Body, 4<<20),
		Runs:      cmp.Or(s.limits.Runs, 1024),
		Heartbeat: cmp.Or(s.limits.Heartbeat, 15*time.Second),
	}
	s.closing, s.close = context.WithCancel(context.Background())
	s.aborted, s.abort = context.WithCancel(context.Background())
	s.route("POST /api/chat", s.chat)
	s.route("POST /api/agui", s.agui)
	s.route("GET /api/threads", s.listThreads)
	s.route("GET /api/threads/{id}", s.readThread)
	s.route("GET /api/threads/{id}/events", s.followThread)
	s.route("POST /api/threads/{id}/inbox", s.inbox)
	s.route("POST /api/threads/{id}/cancel", s.cancel)
	s.route("GET /healthz", s.health)
	return s
}

// ServeHTTP serves the routes in the package's description.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Shutdown refuses new runs and waits for those in progress. If ctx ends first
// it cancels them, waits until they are stored, and returns ctx's error. Call
// it before [http.Server.Shutdown], which knows only of connections.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	stop := context.AfterFunc(ctx, s.abort)
	s.playing.Wait()
	if !stop() {
		return ctx.Err()
	}
	return nil
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) error {
	if s.closing.Err() != nil {
		return shuttingDown()
	}
	reply(w, http.StatusOK, struct {
		Status string `json:"status"`
	}{"ok"})
	return nil
}

// RequireToken answers 401 to every request but /healthz that lacks the header
// "Authorization: Bearer token". An empty token lets no one in.
func RequireToken(token string, next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(given))
		authorized := token != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
		if r.URL.Path == "/healthz" || authorized {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(http.StatusUnauthorized, "the token is missing or wrong; send it as Authorization: Bearer TOKEN").write(w)
	})
}
