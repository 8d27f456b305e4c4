package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/base/rpcline"
)

const (
	// startLimit leaves time for a package runner to fetch the server.
	startLimit = 2 * time.Minute
	// exitGrace is how long a server has to leave by itself.
	exitGrace = 500 * time.Millisecond
	maxListed = 1000
)

var errHungUp = errors.New("it hung up")

// A peer is a connected server.
type peer struct {
	session *mcp.ClientSession
	// end stops the program or the requests, and returns the server's own account of a failure, if any.
	end func() string
}

// dial connects to a server, which signals changed when its tools have.
func dial(ctx context.Context, server Server, options Options, changed chan<- struct{}) (*peer, error) {
	server, err := server.expand()
	if err == nil {
		err = server.Check()
	}
	if err != nil {
		return nil, err
	}
	// Left to itself the SDK opens with a newer request, on which some servers
	// exit. Nearly all take the older handshake, and the rest say that they don't.
	p, err := connect(ctx, server, options, changed, "2025-11-25")
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused && ctx.Err() == nil {
		return connect(ctx, server, options, changed, "")
	}
	return p, err
}

func connect(ctx context.Context, server Server, options Options, changed chan<- struct{}, version string) (*peer, error) {
	open := openProgram
	if server.URL != "" {
		open = openAddress
	}
	transport, end, err := open(server, options)
	if err != nil {
		return nil, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "rind", Version: options.Version}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{}, // no roots, sampling or elicitation
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {
			select {
			case changed <- struct{}{}:
			default:
			}
		},
	})
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	p := &peer{end: end}
	p.session, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return nil, p.close(err)
	}
	return p, nil
}

// close ends the peer, and returns cause in the words that help most.
func (p *peer) close(cause error) error {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		if p.session != nil {
			_ = p.session.Close() // it is being dropped either way
		}
	}()
	// The SDK waits for calls in progress, which only ending the server cuts short.
	select {
	case <-closed:
	case <-time.After(exitGrace):
	}
	said := p.end()
	<-closed
	if request, ok := errors.AsType[*url.Error](cause); ok {
		cause = request.Err // the address may hold a key
	}
	switch {
	case errors.Is(cause, context.DeadlineExceeded):
		return fmt.Errorf("no answer in %s", startLimit)
	case said != "":
		return errors.New(said)
	}
	return cause
}

// list returns the server's tools, and whether it has more than rind takes.
func (p *peer) list(ctx context.Context) (tools []*mcp.Tool, more bool, err error) {
	if can := p.session.InitializeResult().Capabilities; can != nil && can.Tools == nil {
		return nil, false, nil
	}
	for tool, err := range p.session.Tools(ctx, nil) {
		if err != nil || len(tools) == maxListed {
			return tools, err == nil, err
		}
		tools = append(tools, tool)
	}
	return tools, false, nil
}

func openProgram(server Server, options Options) (mcp.Transport, func() string, error) {
	cmd := child.Command(context.Background(), server.Command, server.Args...)
	cmd.Dir, cmd.Env = options.Dir, append([]string{}, options.Env...) // nil would inherit everything
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output, pipe := io.Pipe()
	stderr := child.NewTail(keptStderr)
	cmd.Stdout, cmd.Stderr = pipe, stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		if len(server.Args) == 0 && strings.Contains(server.Command, " ") {
			err = fmt.Errorf(`%w; "command" is only the program, and the rest goes in "args"`, err)
		}
		return nil, nil, err
	}
	input := &programInput{pipe: stdin}
	exited := make(chan *os.ProcessState, 1)
	go func() {
		_ = cmd.Wait()      // the state says how it ended
		_ = child.Kill(cmd) // whatever it left running
		input.noteGone()
		pipe.Close()
		exited <- cmd.ProcessState
	}()
	conn := rpcline.New(output, input)
	conn.SkipNoise = true
	end := func() string {
		input.Close()
		defer output.Close()
		select {
		case state := <-exited:
			if !state.Success() || input.leftFirst.Load() {
				redact := func(text string) string { return options.Redact(server.hideValues(text)) }
				return describeExit(state, stderr.String(), redact)
			}
		case <-time.After(exitGrace):
			_ = child.Kill(cmd) // it may have just ended
			output.Close()
			<-exited
		}
		return ""
	}
	return &mcp.IOTransport{Reader: io.NopCloser(conn), Writer: conn}, end, nil
}

func openAddress(server Server, _ Options) (mcp.Transport, func() string, error) {
	address, err := url.Parse(server.URL)
	if err != nil {
		return nil, nil, errors.New(`the "url" is not an address`)
	}
	ctx, cancel := context.WithCancel(context.Background())
	site := &site{ctx: ctx, origin: address, headers: server.Headers, base: http.DefaultTransport.(*http.Transport).Clone()}
	end := func() string {
		cancel()
		site.base.CloseIdleConnections()
		return ""
	}
	return &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: site}}, end, nil
}

// A site sends a server's requests, with its headers, until ctx ends.
type site struct {
	ctx     context.Context
	origin  *url.URL
	headers map[string]string
	base    *http.Transport
}

func (s *site) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != s.origin.Scheme || request.URL.Host != s.origin.Host {
		return nil, fmt.Errorf(`it redirects to %s://%s, where its headers must not go; put that address in "url" if you trust it`,
			request.URL.Scheme, request.URL.Host)
	}
	ctx, cancel := context.WithCancel(request.Context())
	stop := context.AfterFunc(s.ctx, cancel)
	context.AfterFunc(ctx, func() { stop() })
	request = request.Clone(ctx)
	for name, value := range s.headers {
		request.Header.Set(name, value)
	}
	return s.base.RoundTrip(request)
}
