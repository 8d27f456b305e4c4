package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

const jsonType = "application/json"

// A Client calls the routes of one service. A failure on the way, or an error
// status, is an [*llm.Error] in the chain of the error that a method returns.
type Client struct {
	endpoint *Endpoint
	baseURL  string
	header   http.Header
}

// NewClient returns a client for the routes under baseURL, which has no final slash.
// The header goes with every request.
func NewClient(e *Endpoint, baseURL string, header http.Header) *Client {
	return &Client{endpoint: e, baseURL: baseURL, header: header}
}

// Bearer returns a new header that holds the endpoint's key, if it has one, as a bearer token.
func (e *Endpoint) Bearer() http.Header {
	header := http.Header{}
	if e.APIKey != "" {
		header.Set("Authorization", "Bearer "+e.APIKey)
	}
	return header
}

// Streamer returns a [Dialect]'s Post for the route.
func (c *Client) Streamer(route string) func(context.Context, []byte) (*http.Response, error) {
	return func(ctx context.Context, body []byte) (*http.Response, error) {
		return c.send(ctx, http.MethodPost, route, jsonType, body)
	}
}

// Post sends a body of the content type, and returns the whole reply.
func (c *Client) Post(ctx context.Context, route, contentType string, body []byte) ([]byte, error) {
	return readAll(c.send(ctx, http.MethodPost, route, contentType, body))
}

// PostJSON is [Client.Post] for a JSON body.
func (c *Client) PostJSON(ctx context.Context, route string, body json.RawMessage) ([]byte, error) {
	return c.Post(ctx, route, jsonType, body)
}

// Get returns the whole reply.
func (c *Client) Get(ctx context.Context, route string) ([]byte, error) {
	return readAll(c.send(ctx, http.MethodGet, route, "", nil))
}

// GetJSON decodes the reply of a route.
func GetJSON[T any](ctx context.Context, c *Client, route string) (T, error) {
	var reply T
	body, err := c.Get(ctx, route)
	if err != nil {
		return reply, err
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return reply, fmt.Errorf("the reply is not the JSON of this API: %.100s", body)
	}
	return reply, nil
}

// ModelIDs returns the sorted ids in a list of models, as OpenAI and Anthropic give it.
func (c *Client) ModelIDs(ctx context.Context, route string) ([]string, error) {
	list, err := GetJSON[struct{ Data []struct{ ID string } }](ctx, c, route)
	if err != nil {
		return nil, c.endpoint.Failure(ctx, err)
	}
	var ids []string
	for _, model := range list.Data {
		ids = append(ids, model.ID)
	}
	slices.Sort(ids)
	return ids, nil
}

func (c *Client) send(ctx context.Context, method, route, contentType string, body []byte) (*http.Response, error) {
	target, err := c.resolve(route)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, c.header)
	req.Header.Set("Accept", jsonType)
	req.Header.Set("User-Agent", "rind")
	for name, values := range c.endpoint.ownHeader() {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	// An http.Client turns a name and password in the URL into a header, unless a key has taken it.
	client := http.Client{Transport: c.endpoint}
	return client.Do(req)
}

func (c *Client) resolve(route string) (string, error) {
	base, err := url.Parse(c.baseURL)
	if err != nil {
		// The parser's error quotes the URL, which may hold a password.
		failure := c.endpoint.Errorf(llm.Invalid, "the base URL is not a valid URL")
		failure.Advice = checkURL
		return "", failure
	}
	base.RawQuery, base.Fragment = "", ""
	target := base.String() + "/" + route
	_, query := splitQuery(c.endpoint.BaseURL)
	switch {
	case query == "":
		return target, nil
	case strings.Contains(route, "?"):
		return target + "&" + query, nil
	}
	return target + "?" + query, nil
}

func readAll(res *http.Response, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	return io.ReadAll(res.Body)
}
