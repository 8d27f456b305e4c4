// Package web provides the tool that reads a page from the web.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
)

const (
	partBytes = 30 << 10
	maxURL    = 4 << 10
)

type arguments struct {
	URL    string `json:"url"`
	Offset int    `json:"offset,omitempty"`
}

// A fetcher serves one conversation.
type fetcher struct {
	gate    agent.Gate
	network Network
	// last lets a page's later parts come from the same copy as its first.
	last atomic.Pointer[page]
}

// A page is the text that was found by asking for one address, perhaps at another.
type page struct {
	asked, found string
	text         string
}

// Tool returns web_fetch. The gate says whether a redirect to another host may be followed.
func Tool(gate agent.Gate, network Network) agent.Tool {
	f := &fetcher{gate: gate, network: network}
	tool := agent.NewPlannedTool("web_fetch", "Read a web page as Markdown, in parts.", f.plan)
	// It isn't concurrent, so that one answer covers a step's later calls to the same host.
	return tool.With(agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindFetch})
}

func (f *fetcher) plan(_ context.Context, call *agent.Call, args arguments) (agent.Action, error) {
	if args.Offset < 0 {
		return agent.Action{}, errors.New("offset can't be negative; leave it out to start at the top")
	}
	address, err := parseAddress(args.URL)
	if err != nil {
		return agent.Action{}, err
	}
	action := actionFor(address)
	action.Do = func(ctx context.Context) (agent.Result, error) { return f.read(ctx, call, address, args.Offset) }
	return action, nil
}

func actionFor(address *url.URL) agent.Action {
	return agent.Action{Effect: policy.Fetch, Host: address.Hostname(), Summary: "Fetch " + address.String()}
}

// parseAddress returns the address as it will be shown and asked for: with no
// credentials, and with its host spelled as the policy judges it.
func parseAddress(text string) (*url.URL, error) {
	if len(text) > maxURL {
		return nil, fmt.Errorf("the URL is longer than %d KB; shorten its query", maxURL>>10)
	}
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, errors.New("only http and https can be fetched; give a whole URL, such as https://docs.example.com/page")
	}
	host, err := policy.Host(address.Hostname())
	if err != nil {
		return nil, err
	}
	if err := checkLiteral(host); err != nil {
		return nil, err
	}
	address.Host = strings.TrimSuffix(net.JoinHostPort(host, address.Port()), ":")
	address.User, address.Fragment, address.RawFragment = nil, "", ""
	return address, nil
}

func (f *fetcher) read(ctx context.Context, call *agent.Call, address *url.URL, offset int) (agent.Result, error) {
	if last := f.last.Load(); offset > 0 && last != nil && last.asked == address.String() {
		return last.part(offset)
	}
	found, err := f.fetch(ctx, call, address)
	if moved, ok := errors.AsType[*movedError](err); ok {
		return agent.Result{Content: moved.Error(), Summary: "Redirects to " + moved.to.String()}, nil
	}
	if err != nil {
		return agent.Result{}, err
	}
	f.last.Store(found)
	return found.part(offset)
}

// part returns the text from a byte offset on, up to the end of a line if one is near.
func (p *page) part(offset int) (agent.Result, error) {
	size := len(p.text)
	if size == 0 {
		return agent.Result{Content: p.found + " has no text; it may need JavaScript, which is not run.", Summary: "No text"}, nil
	}
	if offset >= size {
		return agent.Result{}, fmt.Errorf("the page ends at offset %d; give a smaller one", size)
	}
	start := p.runeStart(offset)
	end := p.runeStart(min(start+partBytes, size))
	if line := strings.LastIndexByte(p.text[start:end], '\n'); end < size && line > partBytes/2 {
		end = start + line + 1
	}
	result := agent.Result{Content: p.text[start:end], Summary: fmt.Sprintf("Read %d of %d bytes", end-start, size)}
	if p.found != p.asked {
		result.Content = "[Redirected to " + p.found + "]\n" + result.Content
	}
	if end < size {
		result.Content += fmt.Sprintf("\n[%d bytes remain; go on with offset %d]", size-end, end)
	}
	return result, nil
}

func (p *page) runeStart(at int) int {
	for at > 0 && at < len(p.text) && !utf8.RuneStart(p.text[at]) {
		at--
	}
	return at
}
