package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/front/webapp"
)

const (
	tokenVariable = "RIND_TOKEN"
	// serveGrace is how long runs may go on after a signal to stop.
	serveGrace = 5 * time.Second
)

func (e *env) serveCommand() *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use: "serve", Short: "Use the agent and the studio in a browser, or over HTTP",
		Long: "Serve the browser app and its API. Requests need the token in the printed link,\n" +
			"or the one in " + tokenVariable + " if that is set.",
		Example: `  rind serve
  rind serve --addr 127.0.0.1:8080 --mode auto`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return e.serve(cmd.Context(), addr) },
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:7463", "listen on `HOST:PORT`; a port alone is on loopback, and 0 is any free one")
	e.addAgentFlags(cmd)
	return cmd
}

func (e *env) serve(ctx context.Context, addr string) error {
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return usagef("--addr must be HOST:PORT or a port, such as 127.0.0.1:8080")
	}
	host = cmp.Or(host, "127.0.0.1")
	// A command that inherited the token could answer its own approvals.
	given := strings.TrimSpace(os.Getenv(tokenVariable))
	if err := os.Unsetenv(tokenVariable); err != nil {
		return err
	}
	p, err := e.project()
	if err != nil {
		return err
	}
	a, err := e.openApp(p, func(o *app.Options) { o.ShowUI = true })
	if err != nil {
		return err
	}
	defer a.Close()
	token := cmp.Or(given, rand.Text())
	fragment := url.Values{}
	if given == "" {
		fragment.Set("token", token)
	}
	if e.flags.resume != "" {
		thread, err := e.thread(a, false)
		if err != nil {
			return err
		}
		fragment.Set("thread", thread)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("%w; pick another address with --addr", err)
	}
	site := webapp.New(webapp.Config{Project: p, Agent: a, Token: token, Host: host, Log: slog.New(slog.NewTextHandler(e.err, nil))})
	if err := a.Ready(); err != nil {
		e.warnf("%v", err)
	}
	e.announce(listener.Addr().(*net.TCPAddr), host, fragment, p.Root)
	return serveUntilDone(ctx, listener, site)
}

// announce puts the link alone on stdout. What follows its # never leaves the browser.
func (e *env) announce(bound *net.TCPAddr, host string, fragment url.Values, root string) {
	if !bound.IP.IsLoopback() {
		e.warnf("other machines can reach %s, and plain HTTP hides neither the token nor the work; prefer an SSH tunnel", bound)
	}
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	hint := "Open this link"
	if !fragment.Has("token") {
		hint += " and enter the token in " + tokenVariable
	}
	e.warnf("serving %s until Ctrl+C. %s:", root, hint)
	link := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(bound.Port)), Path: "/", Fragment: fragment.Encode()}
	e.printf("%s\n", &link)
}

func serveUntilDone(ctx context.Context, listener net.Listener, site *webapp.Site) (err error) {
	server := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	// Runs that outlast the grace are cancelled and stored, and streams get a moment to say so.
	runs, cancel := context.WithTimeout(context.Background(), serveGrace)
	defer cancel()
	_ = site.Shutdown(runs)
	streams, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Shutdown(streams)
	return err
}
