// Package wire is what the adapters share: the watched connection, the classing
// of errors, event streams, the assembly of replies and the shapes of pictures.
package wire

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rind/rind/llm"
)

const (
	defaultIdle = 5 * time.Minute
	// longIdle is for work during which services send nothing: drawing, and hard thinking.
	longIdle = 15 * time.Minute
	// drainWait is how long it is worth waiting for a body's end, to keep its connection.
	drainWait    = 250 * time.Millisecond
	maxErrorBody = 1 << 20
	maxBody      = 128 << 20
)

// An Endpoint is the way to one model. As the [http.RoundTripper] under a
// [Client] it ends silent requests and turns every failure, an error status
// included, into an [*llm.Error].
type Endpoint struct {
	llm.Config
	// billed is set if a request that broke off may still be charged for.
	billed bool
	// reached is set once the server has answered a request.
	reached atomic.Bool
}

// NewEndpoint returns the endpoint of a text model.
func NewEndpoint(config llm.Config) *Endpoint {
	if config.Effort == "high" || config.Effort == "xhigh" || config.Effort == "max" {
		config.IdleTimeout = cmp.Or(config.IdleTimeout, longIdle)
	}
	config.IdleTimeout = cmp.Or(config.IdleTimeout, defaultIdle)
	config.APIKey = strings.TrimSpace(config.APIKey)
	return &Endpoint{Config: config}
}

// NewImageEndpoint returns the endpoint of an image model.
func NewImageEndpoint(config llm.Config) *Endpoint {
	config.IdleTimeout = cmp.Or(config.IdleTimeout, longIdle)
	e := NewEndpoint(config)
	e.billed = true
	return e
}

// Name is "provider:model".
func (e *Endpoint) Name() string { return strings.TrimSuffix(e.Provider+":"+e.Model, ":") }

// ownHeader returns the headers that the caller configured.
func (e *Endpoint) ownHeader() http.Header {
	if e.Header == nil {
		return nil
	}
	return *e.Header
}

// Errorf returns a failure of this model.
func (e *Endpoint) Errorf(kind llm.ErrorKind, format string, args ...any) *llm.Error {
	return &llm.Error{Kind: kind, Model: e.Name(), Message: e.oneLine(fmt.Sprintf(format, args...))}
}

// Failure returns what a caller should see of err, which net/http may have wrapped.
func (e *Endpoint) Failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return failure
	}
	failure := e.Errorf(llm.Invalid, "%v", err)
	failure.Advice = checkURL
	return failure
}

// RoundTrip sends one request. It follows no redirect, which could carry the key elsewhere.
func (e *Endpoint) RoundTrip(req *http.Request) (*http.Response, error) {
	transport := http.DefaultTransport
	if e.HTTPClient != nil && e.HTTPClient.Transport != nil {
		transport = e.HTTPClient.Transport
	}
	ctx, cancel := context.WithCancel(req.Context())
	body := &watchedBody{endpoint: e, cancel: cancel}
	body.timer = time.AfterFunc(e.IdleTimeout, func() {
		body.idle.Store(true)
		cancel()
	})
	req = req.Clone(ctx)
	if !e.billed {
		// Servers close kept connections unannounced; llama.cpp does after each stream.
		// This header, empty and so never sent, lets net/http try a new one at once.
		req.Header["Idempotency-Key"] = nil
	}
	res, err := transport.RoundTrip(req)
	if cutWhileWriting(err) && req.GetBody != nil {
		req = req.Clone(ctx)
		req.Body, _ = req.GetBody() // it is in memory
		res, err = transport.RoundTrip(req)
	}
	body.timer.Stop()
	if err != nil {
		cancel()
		return nil, e.transportFailure(req.URL, err, body)
	}
	e.reached.Store(true)
	body.ReadCloser = res.Body
	res.Body = body
	if res.StatusCode < http.StatusMultipleChoices {
		return res, nil
	}
	defer body.Close()
	text, _ := io.ReadAll(io.LimitReader(body, maxErrorBody))
	return nil, e.Classify(res.StatusCode, res.Header, text)
}

// cutWhileWriting reports whether the server closed the connection before it had the whole request, and so
// did nothing. A long request on a kept connection can meet that, and net/http doesn't try it again.
func cutWhileWriting(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "write" || failure.Op == "readfrom")
}

// transportFailure explains a request that got no response.
func (e *Endpoint) transportFailure(to *url.URL, err error, body *watchedBody) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case to.Scheme != "http" && to.Scheme != "https" || to.Host == "":
		return e.Errorf(llm.Invalid, "the base URL must start with http:// or https://")
	case strings.Contains(err.Error(), "invalid header field value"):
		return e.Errorf(llm.BadKey, "the API key holds a line break or another control character")
	case untrusted || notTLS || op != nil && (op.Op == "dial" || op.Op == "proxyconnect"):
		// A server that has answered before is probably restarting; one that never has is a wrong address.
		failure := e.Errorf(llm.Invalid, "can't reach %s: %v", to.Host, err)
		failure.Advice = "check the network and the base URL, and that the server is running"
		if e.reached.Load() {
			failure.Kind = llm.Transient
		}
		return failure
	}
	return body.failure(err)
}

// BrokeOff returns the failure of a request that was sent and not answered in full.
func (e *Endpoint) BrokeOff(format string, args ...any) *llm.Error {
	failure := e.Errorf(llm.Transient, format, args...)
	e.noRetryIfBilled(failure)
	return failure
}

// noRetryIfBilled stops a request that may have been charged for from being sent again.
func (e *Endpoint) noRetryIfBilled(failure *llm.Error) {
	if e.billed && failure.Kind == llm.Transient {
		failure.Kind, failure.Advice = llm.Invalid, "it may have been billed, so it was not sent again"
	}
}

// A watchedBody fails once a read has waited too long. The time that its reader
// takes between reads doesn't count.
type watchedBody struct {
	io.ReadCloser
	endpoint *Endpoint
	timer    *time.Timer
	cancel   context.CancelFunc
	idle     atomic.Bool
	size     int
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.endpoint.IdleTimeout)
	n, err := b.ReadCloser.Read(p)
	b.timer.Stop()
	b.size += n
	if b.size > maxBody {
		return 0, b.endpoint.Errorf(llm.Invalid, "the reply is larger than %d MB", maxBody>>20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.failure(err)
	}
	return n, err
}

func (b *watchedBody) failure(err error) error {
	if b.idle.Load() {
		return b.endpoint.BrokeOff("the server sent nothing for %s", b.endpoint.IdleTimeout)
	}
	return b.endpoint.BrokeOff("the connection broke off: %v", err)
}

func (b *watchedBody) Close() error {
	defer b.cancel()
	defer b.timer.Stop()
	b.timer.Reset(drainWait)
	_, _ = io.CopyN(io.Discard, b.ReadCloser, maxErrorBody)
	return b.ReadCloser.Close()
}

// splitQuery also drops the fragment, which is never sent.
func splitQuery(address string) (base, query string) {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	base, query, _ = strings.Cut(address, "?")
	return base, query
}

// hideHeaders removes the values of the user's headers from a text, with or without a scheme such as "Bearer".
func (e *Endpoint) hideHeaders(text string) string {
	for _, values := range e.ownHeader() {
		for _, value := range values {
			if token := value[strings.LastIndexByte(value, ' ')+1:]; len(token) >= 12 {
				text = strings.ReplaceAll(text, token, "[header]")
			}
		}
	}
	return text
}

// TrimURL returns base, or fallback if it is empty, without the first of the
// suffixes that it ends in and without a final slash or a query.
func TrimURL(base, fallback string, suffixes ...string) string {
	base, _ = splitQuery(base)
	base = strings.TrimRight(cmp.Or(base, fallback), "/")
	for _, suffix := range suffixes {
		if trimmed, ok := strings.CutSuffix(base, suffix); ok {
			return trimmed
		}
	}
	return base
}
