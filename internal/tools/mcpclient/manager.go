// Package mcpclient offers the tools of MCP servers to the agent.
package mcpclient

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rind/rind/internal/base/plaintext"
)

// Patience is how long the first request waits for servers.
const Patience = 5 * time.Second

// Options are what every server is started with.
type Options struct {
	// Dir and Env are a program's folder and whole environment, to which its own Env is added.
	Dir string
	Env []string
	// Version is rind's.
	Version string
	// Redact, if set, cleans what a program printed before it is quoted.
	Redact func(string) string
}

// A Manager holds the connections to a set of servers. It is safe for concurrent use.
type Manager struct {
	options Options
	links   []*link
	ctx     context.Context
	stop    context.CancelFunc
	work    sync.WaitGroup

	// mu guards these, and the fields of each link that say so.
	mu       sync.Mutex
	deadline time.Time
	warnings []string
}

// A link is one server, across its connections.
type link struct {
	name   string
	server Server
	// settled is closed when the first attempt to connect has ended.
	settled chan struct{}

	// Guarded by the manager's mu. The tools outlast a connection, so that a
	// server that dies doesn't change the prompt.
	current *connection
	tools   []remoteTool
	err     error
	warned  bool
}

// Start connects to the servers in the background. With none it starts nothing.
func Start(servers Servers, options Options) *Manager {
	if options.Redact == nil {
		options.Redact = func(text string) string { return text }
	}
	m := &Manager{options: options}
	m.ctx, m.stop = context.WithCancel(context.Background())
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if !servers[name].Disabled {
			l := &link{name: name, server: servers[name], settled: make(chan struct{})}
			m.links = append(m.links, l)
			m.work.Go(func() {
				defer close(l.settled)
				_, _ = m.session(m.ctx, l) // the link keeps the error
			})
		}
	}
	return m
}

// Wait returns when every server has connected or failed, when ctx ends, or
// [Patience] after its first call. So only the first request is ever held up.
func (m *Manager) Wait(ctx context.Context) {
	if len(m.links) == 0 {
		return
	}
	m.mu.Lock()
	if m.deadline.IsZero() {
		m.deadline = time.Now().Add(Patience)
	}
	patience, cancel := context.WithDeadline(ctx, m.deadline)
	m.mu.Unlock()
	defer cancel()
	for _, state := range m.States(patience) {
		if state.Starting && ctx.Err() == nil {
			m.warn(state.link, "is slow to start; its tools will join when it is ready")
		}
	}
}

// A State is what is known of a server.
type State struct {
	Name     string
	Starting bool
	// Tools are named as the model sees them.
	Tools []string
	Err   error

	link *link
}

// States waits until every server has connected or failed, or ctx ends.
func (m *Manager) States(ctx context.Context) []State {
	var states []State
	for _, l := range m.links {
		select {
		case <-l.settled:
		case <-ctx.Done():
		}
		state := State{Name: l.name, link: l}
		select {
		case <-l.settled:
		default:
			state.Starting = true
		}
		m.mu.Lock()
		state.Err = l.err
		for _, tool := range l.tools {
			state.Tools = append(state.Tools, tool.Name)
		}
		m.mu.Unlock()
		states = append(states, state)
	}
	return states
}

// Warnings returns what has gone wrong since it was last called: at most one
// line a server, ever.
func (m *Manager) Warnings() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	warnings := m.warnings
	m.warnings = nil
	return warnings
}

func (m *Manager) warn(l *link, what string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !l.warned && m.ctx.Err() == nil {
		l.warned = true
		m.warnings = append(m.warnings, plaintext.Line(fmt.Sprintf("MCP server %s %s", l.name, what), 400))
	}
}

// Close ends every connection, and returns when the programs have ended.
func (m *Manager) Close() {
	m.mu.Lock()
	m.stop() // under the lock, so that no connection starts after this
	m.mu.Unlock()
	m.work.Wait()
}

// A connection is one attempt to talk to a server.
type connection struct {
	// ready is closed when session or err is set.
	ready   chan struct{}
	session *mcp.ClientSession
	err     error
}

// session returns a server's session, and connects if there is none: a server
// that has died is started again by the next call of one of its tools.
func (m *Manager) session(ctx context.Context, l *link) (*mcp.ClientSession, error) {
	m.mu.Lock()
	if err := m.ctx.Err(); err != nil {
		m.mu.Unlock()
		return nil, err
	}
	c := l.current
	if c == nil {
		c = &connection{ready: make(chan struct{})}
		l.current = c
		m.work.Go(func() { m.maintain(l, c) })
	}
	m.mu.Unlock()
	select {
	case <-c.ready:
		return c.session, c.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// maintain makes a connection and follows its list of tools until it ends.
func (m *Manager) maintain(l *link, c *connection) {
	changed := make(chan struct{}, 1)
	p, err := dial(m.ctx, l.server, m.options, changed)
	if err == nil {
		err = m.refresh(l, p)
		if err != nil {
			err = p.close(err)
		}
	}
	c.err = err
	if err != nil {
		m.lose(l, "did not start", err)
		close(c.ready)
		return
	}
	c.session = p.session
	close(c.ready)

	ended := make(chan struct{})
	m.work.Go(func() {
		defer close(ended)
		_ = p.session.Wait() // p.close reports why it ended
	})
	for {
		select {
		case <-changed:
			_ = m.refresh(l, p) // if it fails, the earlier list stays
		case <-ended:
			m.lose(l, "stopped", p.close(errHungUp))
			return
		case <-m.ctx.Done():
			_ = p.close(nil)
			return
		}
	}
}

func (m *Manager) lose(l *link, what string, cause error) {
	m.mu.Lock()
	l.current, l.err = nil, cause
	m.mu.Unlock()
	m.warn(l, fmt.Sprintf("%s: %v; check it with `rind mcp list`", what, cause))
}

func (m *Manager) refresh(l *link, p *peer) error {
	ctx, cancel := context.WithTimeout(m.ctx, startLimit)
	defer cancel()
	listed, more, err := p.list(ctx)
	if err != nil {
		return err
	}
	if more {
		m.warn(l, fmt.Sprintf("has over %d tools; the rest are left out", maxListed))
	}
	tools := m.adapt(l, listed)
	m.mu.Lock()
	defer m.mu.Unlock()
	l.tools, l.err = tools, nil
	return nil
}
