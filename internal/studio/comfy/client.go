package comfy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/comfy/workflow"
	"github.com/rind/rind/llm"
)

// requestTimeout is long, since a server that is loading a model can be slow to answer.
const requestTimeout = 2 * time.Minute

// A client makes single requests. None of its failures is transient: sending a job again would draw twice.
type client struct{ config llm.Config }

func (c client) name() string {
	if c.config.Model == "" {
		return c.config.Provider
	}
	return c.config.Provider + ":" + c.config.Model
}

func (c client) failure(message, advice string) *llm.Error {
	return &llm.Error{Kind: llm.Invalid, Model: c.name(), Message: plaintext.Line(message, 2000), Advice: advice}
}

func (c client) address(route string, query url.Values) (*url.URL, error) {
	base, err := url.Parse(c.config.BaseURL)
	if err != nil {
		return nil, err
	}
	address, all := base.JoinPath(route), base.Query()
	maps.Copy(all, query)
	address.RawQuery, address.Fragment = all.Encode(), "" // the editor's address ends in a workflow's id
	return address, nil
}

func (c client) header() http.Header {
	header := http.Header{}
	if c.config.APIKey != "" {
		header.Set("Authorization", "Bearer "+c.config.APIKey)
	}
	if c.config.Header != nil {
		maps.Copy(header, *c.config.Header)
	}
	return header
}

// A request with a body is a POST.
type request struct {
	route       string
	query       url.Values
	contentType string
	body        []byte
}

func post[T any](route string, value T) request {
	body, _ := json.Marshal(value) // rind's own values encode
	return request{route: route, contentType: "application/json", body: body}
}

// send returns the reply's body, with a refusal too.
func (c client) send(ctx context.Context, r request) ([]byte, error) {
	address, err := c.address(r.route, r.query)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	method, header := http.MethodGet, c.header()
	if r.body != nil {
		method = http.MethodPost
		header.Set("Content-Type", r.contentType)
	}
	req, err := http.NewRequestWithContext(limited, method, address.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.Header = header
	// A redirect would take the user's headers elsewhere.
	web := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	reply, err := web.Do(req)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), c.unreachable(address, err))
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, picture.MaxBytes+1))
	switch {
	case err != nil:
		return nil, cmp.Or(ctx.Err(), c.unreachable(address, err))
	case len(body) > picture.MaxBytes:
		return nil, c.failure(fmt.Sprintf("the reply to /%s is over %d MB", r.route, picture.MaxBytes>>20), "draw a smaller picture")
	case reply.StatusCode != http.StatusOK:
		return body, c.refused(r.route, reply, body)
	}
	return body, nil
}

func (c client) checkAddress() string {
	return fmt.Sprintf("check that providers.%s.base_url is ComfyUI's address", c.config.Provider)
}

func (c client) unreachable(address *url.URL, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its text has the whole address, where a token may be
	}
	return c.failure(fmt.Sprintf("can't reach ComfyUI at %s: %v", address.Host, err), "start it, or "+c.checkAddress())
}

func (c client) refused(route string, reply *http.Response, body []byte) error {
	failure := c.failure(fmt.Sprintf("/%s answered %s: %.200s", route, reply.Status, body), c.checkAddress())
	failure.Status = reply.StatusCode
	switch {
	case reply.StatusCode == http.StatusUnauthorized:
		failure.Kind, failure.Advice = llm.BadKey, ""
	case reply.StatusCode >= http.StatusInternalServerError:
		failure.Advice = "see ComfyUI's log"
	}
	return failure
}

func fetch[T any](ctx context.Context, c client, r request) (value T, err error) {
	body, err := c.send(ctx, r)
	if err == nil && json.Unmarshal(withoutNaN(body), &value) != nil {
		err = c.failure(fmt.Sprintf("the reply to /%s is not ComfyUI's: %.100s", r.route, body), c.checkAddress())
	}
	return value, err
}

// withoutNaN makes JSON of what Python writes. A node that always runs again is marked with NaN in the queue and the history.
func withoutNaN(body []byte) []byte {
	if json.Valid(body) {
		return body
	}
	var out []byte
	quoted := false
	for i := 0; i < len(body); i++ {
		switch {
		case quoted && body[i] == '\\' && i+1 < len(body):
			out = append(out, body[i])
			i++
		case body[i] == '"':
			quoted = !quoted
		case !quoted && bytes.HasPrefix(body[i:], []byte("NaN")):
			out, i = append(out, '0'), i+len("NaN")-1
			continue
		case !quoted && bytes.HasPrefix(body[i:], []byte("Infinity")):
			out, i = append(out, '0'), i+len("Infinity")-1
			continue
		}
		out = append(out, body[i])
	}
	return out
}

// upload returns the name that the server gave the file.
func (c client) upload(ctx context.Context, name string, data []byte) (string, error) {
	var body bytes.Buffer // writes to it can't fail
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("image", name)
	_, _ = part.Write(data)
	_ = form.Close()
	stored, err := fetch[file](ctx, c, request{route: "upload/image", contentType: form.FormDataContentType(), body: body.Bytes()})
	return path.Join(stored.Subfolder, stored.Name), err
}

// A file is on the server. An upload's reply says Name, and an output says Filename.
type file struct{ Name, Filename, Subfolder, Type string }

type classInfo struct {
	Input struct{ Required, Optional map[string][]json.RawMessage }
	// Output has a type's name, or a list of choices, for each output.
	Output     []json.RawMessage
	OutputName []string `json:"output_name"`
}

// class describes a kind of node. One that the server lacks is reported when the job is sent.
func (c client) class(ctx context.Context, name string) (workflow.Class, error) {
	known, err := fetch[map[string]classInfo](ctx, c, request{route: "object_info/" + url.PathEscape(name)})
	info := known[name]
	class := workflow.Class{Types: map[string]string{}}
	for _, inputs := range []map[string][]json.RawMessage{info.Input.Required, info.Input.Optional} {
		for input, spec := range inputs {
			if len(spec) > 0 {
				class.Types[input] = string(spec[0])
			}
		}
	}
	for input := range info.Input.Optional {
		class.Optional = append(class.Optional, input)
	}
	for i := range min(len(info.Output), len(info.OutputName)) {
		class.Outputs = append(class.Outputs, workflow.ClassOutput{Name: info.OutputName[i], Type: string(info.Output[i])})
	}
	return class, err
}

// Describe asks a server what it is, as in "ComfyUI 0.3.64 on cpu".
func Describe(ctx context.Context, config llm.Config) (string, error) {
	type stats struct {
		System *struct {
			Version string `json:"comfyui_version"`
		}
		Devices []struct{ Name string }
	}
	c := client{config}
	s, err := fetch[stats](ctx, c, request{route: "system_stats"})
	switch {
	case err != nil:
		return "", err
	case s.System == nil || len(s.Devices) == 0:
		return "", c.failure("the server there is not ComfyUI", c.checkAddress())
	}
	return plaintext.Line("ComfyUI "+s.System.Version+" on "+s.Devices[0].Name, 120), nil
}

// Lacks returns those kinds of node that the server doesn't have.
func (m *Model) Lacks(ctx context.Context, classes []string) (lacking []string, err error) {
	for _, class := range classes {
		known, err := fetch[map[string]json.RawMessage](ctx, m.client, request{route: "object_info/" + url.PathEscape(class)})
		if err != nil {
			return nil, err
		}
		if known[class] == nil {
			lacking = append(lacking, class)
		}
	}
	return lacking, nil
}
