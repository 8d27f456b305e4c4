// Package webapp is what `rind serve` serves: a project's agent behind package
// server, routes for its studio, and the browser app built from web/.
package webapp

import (
	"context"
	"embed"
	"io/fs"
	"log/slog"
	"net/http"
	"path/filepath"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/server"
)

//go:embed dist
var dist embed.FS

const (
	// maxBody leaves room for a few photographs in base64.
	maxBody = 32 << 20
	maxRuns = 32
)

// Config describes a site. Every field is required.
type Config struct {
	Project *project.Project
	Agent   *app.App
	Token   string
	// Host is the name or address that the user asked to listen on.
	Host string
	Log  *slog.Logger
}

// A Site is an [http.Handler] for one project.
type Site struct {
	http.Handler
	config  Config
	api     *http.ServeMux
	chat    *server.Server
	jobs    jobs
	threads *sessionStore
	// shrinking holds a token for each thumbnail being made.
	shrinking chan struct{}
	artifacts artifact.Index
}

// New returns a project's site.
func New(c Config) *Site {
	s := &Site{config: c, shrinking: make(chan struct{}, maxShrinking)}
	s.threads = &sessionStore{
		Store:    server.NewFileStore(filepath.Join(c.Project.StateDir(), "threads")),
		sessions: app.Sessions(c.Project), replay: c.Agent.Replay, head: c.Agent.Conversations().Head, prepare: c.Project.KeepPrivate,
	}
	s.chat = server.New(c.Agent, server.WithStore(s.threads), server.WithLogger(c.Log),
		server.WithLimits(server.Limits{Body: maxBody, Runs: maxRuns}),
		server.WithInputs(rind.TypeUserText, rind.TypeUserCommand, rind.TypeUIAction, rind.TypeApprovalResponse))

	api := http.NewServeMux()
	api.Handle("/", s.chat)
	s.addChatRoutes(api)
	api.Handle("GET /api/project", view(s.project))
	api.Handle("GET /api/revision", view(s.revision))
	api.Handle("GET /api/completions", view(s.completions))
	s.addStudioRoutes(api)
	s.addEpisodeRoutes(api)

	s.api = api // internal/dev/promises lists its routes

	// The page holds nothing of the project's, and is what asks for the token.
	page, _ := fs.Sub(dist, "dist") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(page))
	mux.Handle("/healthz", s.chat)
	mux.Handle("/api/", server.RequireToken(c.Token, api))
	s.Handler = guard(c.Host, mux)
	return s
}

// Shutdown is [server.Server.Shutdown]. It also stops drawings and renders.
func (s *Site) Shutdown(ctx context.Context) error {
	defer s.jobs.stopAll()
	return s.chat.Shutdown(ctx)
}

type projectView struct {
	control.Status
	Commands []control.Command `json:"commands"`
	Modes    []control.Choice  `json:"modes"`
	// Problem says why a message can't be answered yet.
	Problem string `json:"problem,omitempty"`
}

func (s *Site) project(r *http.Request) (projectView, error) {
	v := projectView{Status: s.config.Agent.Status(r.FormValue("thread")), Modes: control.Modes()}
	for _, command := range v.AllCommands() {
		if command.Name != control.Exit {
			v.Commands = append(v.Commands, command)
		}
	}
	if err := s.config.Agent.Ready(); err != nil {
		v.Problem = err.Error()
	}
	return v, nil
}

func (s *Site) completions(r *http.Request) ([]control.Choice, error) {
	return append([]control.Choice{}, s.config.Agent.Complete(r.FormValue("prefix"))...), nil
}
