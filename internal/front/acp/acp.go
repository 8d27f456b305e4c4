// Package acp lets an editor drive the agent over the Agent Client Protocol.
package acp

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/rpcline"
	"github.com/rind/rind/internal/tools/mcpclient"
)

// The protocol's error codes.
const (
	codeInvalidParams = -32602
	codeInternal      = -32603
	codeNotFound      = -32002
)

// An Agent is a project's agent, opened for one of the editor's sessions.
type Agent interface {
	control.Agent
	// SetMode holds from the next call on, even in a run, and is not saved.
	SetMode(mode string) error
	// ToolTraits describes a tool by its name, even one that is no longer on offer.
	ToolTraits(name string) agent.Traits
	Close() error
}

// An Opener opens the agent of a folder, with the editor's MCP servers beside its own.
type Opener func(dir string, servers mcpclient.Servers) (Agent, error)

// Serve talks to one editor until its input or ctx ends, and then closes every
// agent. It writes nothing but the protocol to out.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string, open Opener) {
	s := &server{version: version, open: open, sessions: map[sdk.SessionId]*session{}}
	conn := rpcline.New(in, out)
	s.mu.Lock() // requests may arrive before the connection is stored
	s.editor = sdk.NewAgentSideConnection(s, conn, conn)
	s.editor.SetLogger(slog.New(slog.DiscardHandler)) // the editor gets each error as an answer
	s.mu.Unlock()
	select {
	case <-s.editor.Done():
	case <-ctx.Done():
	}
	s.mu.Lock()
	sessions := s.sessions
	s.sessions = nil
	s.mu.Unlock()
	for _, session := range sessions {
		session.close()
	}
}

type server struct {
	version string
	open    Opener

	mu     sync.Mutex
	editor *sdk.AgentSideConnection
	// sessions is nil once the editor has gone.
	sessions map[sdk.SessionId]*session
}

func failure(code int, format string, args ...any) error {
	return sdk.NewRequestError(code, fmt.Sprintf(format, args...), nil)
}

func (s *server) Initialize(context.Context, sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "rind", Version: s.version},
		AuthMethods:     []sdk.AuthMethod{},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:         true,
			McpCapabilities:     sdk.McpCapabilities{Http: true},
			PromptCapabilities:  sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{Close: &sdk.SessionCloseCapabilities{}},
		},
	}, nil
}

func (s *server) NewSession(ctx context.Context, request sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	session, err := s.start(sdk.SessionId("acp-"+rand.Text()), request.Cwd, request.McpServers)
	if err != nil {
		return sdk.NewSessionResponse{}, err
	}
	// The SDK ends ctx once it has sent the answer, before which the editor doesn't know the id.
	context.AfterFunc(ctx, session.listCommands)
	return sdk.NewSessionResponse{SessionId: session.id, Modes: session.modes()}, nil
}

func (s *server) LoadSession(_ context.Context, request sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	s.drop(request.SessionId)
	session, err := s.start(request.SessionId, request.Cwd, request.McpServers)
	if err != nil {
		return sdk.LoadSessionResponse{}, err
	}
	if err := session.replay(); err != nil {
		s.drop(session.id)
		return sdk.LoadSessionResponse{}, err
	}
	session.listCommands()
	return sdk.LoadSessionResponse{Modes: session.modes()}, nil
}

func (s *server) start(id sdk.SessionId, dir string, servers []sdk.McpServer) (*session, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return nil, failure(codeInvalidParams, "cwd must be the absolute path of a folder, not %q", dir)
	}
	agent, err := s.open(dir, convertServers(servers))
	if err != nil {
		return nil, failure(codeInternal, "%v", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	session := newSession(id, agent, s.editor)
	if s.sessions == nil || s.sessions[id] != nil {
		session.close()
		return nil, failure(codeInvalidParams, "session %q is already being loaded, or rind is stopping", id)
	}
	s.sessions[id] = session
	return session, nil
}

func convertServers(given []sdk.McpServer) mcpclient.Servers {
	servers := mcpclient.Servers{}
	for _, server := range given {
		values := map[string]string{}
		switch {
		case server.Stdio != nil:
			for _, variable := range server.Stdio.Env {
				values[variable.Name] = variable.Value
			}
			servers[server.Stdio.Name] = mcpclient.Server{Command: server.Stdio.Command, Args: server.Stdio.Args, Env: values}
		case server.Http != nil:
			for _, header := range server.Http.Headers {
				values[header.Name] = header.Value
			}
			servers[server.Http.Name] = mcpclient.Server{URL: server.Http.Url, Headers: values}
		case server.Sse != nil: // kept for the warning that it earns
			servers[server.Sse.Name] = mcpclient.Server{Type: "sse", URL: server.Sse.Url}
		}
	}
	return servers
}

func (s *server) find(id sdk.SessionId) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session := s.sessions[id]; session != nil {
		return session, nil
	}
	return nil, failure(codeNotFound, "session %q is not open; send session/new or session/load first", id)
}

func (s *server) drop(id sdk.SessionId) {
	s.mu.Lock()
	session := s.sessions[id]
	delete(s.sessions, id)
	s.mu.Unlock()
	if session != nil {
		session.close()
	}
}

func (s *server) CloseSession(_ context.Context, request sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	s.drop(request.SessionId)
	return sdk.CloseSessionResponse{}, nil
}

func (s *server) Prompt(ctx context.Context, request sdk.PromptRequest) (sdk.PromptResponse, error) {
	session, err := s.find(request.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	input, err := readPrompt(request.Prompt)
	if err != nil {
		return sdk.PromptResponse{}, failure(codeInvalidParams, "%v", err)
	}
	reason, err := session.turn(ctx, input)
	return sdk.PromptResponse{StopReason: reason}, err
}

func (s *server) SetSessionMode(_ context.Context, request sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	session, err := s.find(request.SessionId)
	if err != nil {
		return sdk.SetSessionModeResponse{}, err
	}
	if err := session.agent.SetMode(string(request.ModeId)); err != nil {
		return sdk.SetSessionModeResponse{}, failure(codeInvalidParams, "%v", err)
	}
	return sdk.SetSessionModeResponse{}, nil
}

// Cancel has nothing to do: the SDK has ended the prompt's context.
func (*server) Cancel(context.Context, sdk.CancelNotification) error { return nil }

// The SDK's interface also has these methods, which Initialize doesn't offer.

func (*server) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodAuthenticate)
}

func (*server) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

func (*server) DeleteSession(context.Context, sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	return sdk.DeleteSessionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionDelete)
}

func (*server) ListSessions(context.Context, sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	return sdk.ListSessionsResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionList)
}

func (*server) ResumeSession(context.Context, sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	return sdk.ResumeSessionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionResume)
}

func (*server) SetSessionConfigOption(context.Context, sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	return sdk.SetSessionConfigOptionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionSetConfigOption)
}
