package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
)

const (
	// maxBody counts bytes after decompression.
	maxBody      = 5 << 20
	maxRedirects = 10
	timeLimit    = 30 * time.Second
)

// A movedError is a redirect that needs consent. A call can't ask once it has
// started, so the model makes another, which passes the gate and the hooks.
type movedError struct{ to *url.URL }

func (e *movedError) Error() string {
	return "The page redirects to another host, which needs the user's consent. To go on, call web_fetch with " + e.to.String()
}

func (f *fetcher) fetch(ctx context.Context, call *agent.Call, address *url.URL) (*page, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	found, err := f.follow(ctx, call, address)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s took too long (the limit is %s); try later, or another page", address.Host, timeLimit)
	}
	return found, err
}

func (f *fetcher) follow(ctx context.Context, call *agent.Call, asked *url.URL) (*page, error) {
	address := asked
	for range maxRedirects + 1 {
		text, next, err := f.get(ctx, address)
		if err != nil {
			return nil, err
		}
		if next == nil {
			return &page{asked: asked.String(), found: address.String(), text: text}, nil
		}
		if err := f.mayFollow(ctx, call, address, next); err != nil {
			return nil, err
		}
		address = next
	}
	return nil, fmt.Errorf("%s redirects more than %d times; it may need cookies, so try another page", asked, maxRedirects)
}

func (f *fetcher) mayFollow(ctx context.Context, call *agent.Call, from, to *url.URL) error {
	if to.Hostname() == from.Hostname() {
		return nil
	}
	// Consent to a dev server is not consent for any site to send requests there.
	if isLocal(to.Hostname()) && !isLocal(from.Hostname()) {
		return fmt.Errorf("refused: %s redirects to this machine; try another page", from.Hostname())
	}
	switch verdict := f.gate(ctx, call, actionFor(to)); verdict.Ruling {
	case agent.Allow:
		return nil
	case agent.Block:
		return fmt.Errorf("blocked: the page redirects to %s, and %s", to.Hostname(), verdict.Reason)
	}
	return &movedError{to}
}

// get makes one request, and returns the text or else where it redirects to.
func (f *fetcher) get(ctx context.Context, address *url.URL) (text string, next *url.URL, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", nil, err
	}
	request.Header.Set("User-Agent", "rind")
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, text/plain;q=0.8, application/json;q=0.8, */*;q=0.1")
	// There is no proxy: it would resolve the name itself, out of reach of the check.
	transport := &http.Transport{DialContext: f.network.dialChecked, DisableKeepAlives: true, MaxResponseHeaderBytes: 256 << 10}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return "", nil, fmt.Errorf("can't fetch %s: %w", address, err)
	}
	defer response.Body.Close()
	if location, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		next, err = parseAddress(location.String())
		if err != nil {
			return "", nil, fmt.Errorf("the page's redirect can't be followed: %w", err)
		}
		return "", next, nil
	}
	text, err = readText(ctx, response, address)
	if response.StatusCode/100 != 2 {
		const format = "%s answered %d %s; check the address, or try another page\n%s"
		return "", nil, fmt.Errorf(format, address, response.StatusCode, http.StatusText(response.StatusCode), plaintext.Head(text, 500))
	}
	return text, nil, err
}

func readText(ctx context.Context, response *http.Response, address *url.URL) (string, error) {
	contentType := response.Header.Get("Content-Type")
	if contentType != "" && formatOf(contentType) == unreadable {
		return "", errType(contentType)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	if err != nil {
		return "", fmt.Errorf("the page broke off: %w; try again", err)
	}
	if len(body) > maxBody {
		return "", fmt.Errorf("the page is larger than %d MB; look for a smaller one", maxBody>>20)
	}
	return toText(ctx, body, contentType, address)
}
