// Package llmtest is a scripted stand-in for model services, for tests and demos.
//
// One [Server] speaks Chat Completions, Responses, Anthropic's Messages and
// Gemini, the image APIs of OpenAI, Gemini and OpenRouter, their speech
// routes, and their model lists.
// It is strict: it refuses what the real service is known to refuse,
// such as a call without a result or a changed signature, in that service's
// words. Text APIs answer only as streams.
//
// The server plays OpenRouter when the path starts with /api/ or the request
// carries OpenRouter's X-Title header, and Gemini's OpenAI-style layer under
// /v1beta/openai/. A model's id picks the rules of its generation where they
// differ, as for claude-haiku-4-5, gemini-2.5-pro, gpt-5.6 or deepseek; any
// other id gets the newest.
package llmtest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rind/rind/llm"
)

// A Server is a running fake. It is safe for concurrent use.
type Server struct {
	// URL is the base URL for every API, such as "http://127.0.0.1:41234".
	URL string

	http *http.Server

	mu       sync.Mutex
	script   Script
	requests []Request
	serial   int
}

// Start starts a server on a free loopback port. Close it when done.
func Start(script Script) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("llmtest: %w", err)
	}
	script.Steps, script.Images = slices.Clone(script.Steps), slices.Clone(script.Images)
	script.Speech = slices.Clone(script.Speech)
	s := &Server{URL: "http://" + listener.Addr().String(), script: script}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go s.http.Serve(listener) //nolint:errcheck // It ends only through Close.
	return s, nil
}

// Close stops the server and drops its connections.
func (s *Server) Close() { s.http.Close() }

// Add appends steps for text requests.
func (s *Server) Add(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script.Steps = append(s.script.Steps, steps...)
}

// AddImages appends steps for image requests.
func (s *Server) AddImages(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script.Images = append(s.script.Images, steps...)
}

// Requests returns the text requests so far, refused ones included.
func (s *Server) Requests() []Request {
	return s.recorded(func(r Request) bool { return !r.IsImage() && !r.isSpeech() })
}

// ImageRequests returns the image requests so far, refused ones included.
func (s *Server) ImageRequests() []Request { return s.recorded(Request.IsImage) }

func (s *Server) recorded(wanted func(Request) bool) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !wanted(r) })
}

// Forget drops the recorded requests, which add up in a long run.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
}

// Err reports each request that was refused, and steps that were never used.
func (s *Server) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for i, r := range s.requests {
		if r.Refusal != "" {
			errs = append(errs, fmt.Errorf("request %d (%s) was refused: %s", i+1, r.API, r.Refusal))
		}
	}
	left := slices.DeleteFunc(slices.Concat(s.script.Steps, s.script.Images, s.script.Speech), func(step Step) bool { return step.Times < 0 })
	if len(left) > 0 {
		errs = append(errs, fmt.Errorf("%d steps of the script were not used", len(left)))
	}
	return errors.Join(errs...)
}

func (s *Server) serve(w http.ResponseWriter, hr *http.Request) {
	body, err := io.ReadAll(hr.Body)
	if err != nil {
		return
	}
	r := Request{Path: hr.URL.RequestURI(), Header: hr.Header, Body: body}
	path, underAPI := strings.CutPrefix(hr.URL.Path, "/api")
	r.openRouter = underAPI || hr.Header.Get("X-Title") != ""
	if s.script.Cloud != "" {
		r.cloud = routeCloud(s.script.Cloud, hr.URL)
		path = r.cloud.path
	}
	if r.cloud.vertex && strings.HasSuffix(path, ":countTokens") && hr.Method == http.MethodPost {
		s.countTokens(w, &r)
		return
	}
	if hr.Method == http.MethodGet {
		s.list(w, &r, path)
		return
	}
	err = decode(&r, path)
	if r.API == "" {
		http.NotFound(w, hr)
		return
	}
	step, refusal := s.admit(&r, err)
	if refusal != nil {
		refusal.write(w, &r)
		return
	}
	if step.Func != nil {
		step = step.Func(r)
	}
	s.answer(hr.Context(), w, &r, step)
}

// decode fills in r, whose API stays empty if the path is unknown.
func decode(r *Request, path string) error {
	switch path {
	case "/v1/chat/completions", "/v1beta/openai/chat/completions":
		r.geminiLayer = strings.HasPrefix(path, "/v1beta/")
		return decodeChat(r)
	case "/v1/responses":
		return decodeResponses(r)
	case "/v1/messages":
		return decodeAnthropic(r)
	case "/v1/images/generations", "/v1/images/edits":
		return decodeOpenAIImage(r, path == "/v1/images/edits")
	case "/v1/audio/speech":
		return decodeSpeech(r)
	case "/v1/images":
		return decodeOpenRouterImage(r)
	}
	if rest, ok := strings.CutPrefix(path, "/v1beta/models/"); ok {
		return decodeGemini(r, rest)
	}
	return nil
}

// admit records a request and finds its step, or the reason to refuse it.
func (s *Server) admit(r *Request, invalid error) (Step, *failure) {
	refusal := s.check(r, invalid)
	s.mu.Lock()
	defer s.mu.Unlock()
	var step Step
	if refusal == nil {
		step, refusal = s.nextStep(r)
	}
	if refusal != nil {
		r.Refusal = refusal.message
	}
	s.requests = append(s.requests, *r)
	return step, refusal
}

// nextStep takes the request's step from the script. The caller holds the lock.
func (s *Server) nextStep(r *Request) (Step, *failure) {
	if r.IsImage() {
		step, _ := take(&s.script.Images, r.Prompt)
		return step, nil
	}
	if r.isSpeech() {
		step, _ := take(&s.script.Speech, r.Prompt)
		return step, nil
	}
	step, found := take(&s.script.Steps, r.System+"\n"+r.Last().Content)
	switch {
	case found:
		return step, nil
	case s.script.Default != nil:
		return Step{Func: s.script.Default}, nil
	}
	return Step{}, badRequest(fmt.Sprintf("llmtest: the script has no step for this request, which ends in %.200q", r.Last().Content))
}

func (s *Server) check(r *Request, invalid error) *failure {
	switch {
	case !s.authorised(r):
		return failureOf(r, llm.BadKey, "")
	case s.checkWorkspace(r) != nil:
		return s.checkWorkspace(r)
	case invalid != nil:
		if f, ok := errors.AsType[*failure](invalid); ok {
			return f
		}
		return badRequest(invalid.Error())
	case r.Model == "":
		return badRequest("you must provide a model parameter")
	case s.script.Models != nil && !slices.Contains(s.script.Models, r.Model):
		return failureOf(r, llm.UnknownModel, "")
	case s.script.Window > 0 && !r.IsImage() && r.tokens() > s.script.Window:
		return overflow(r, s.script.Window)
	}
	return nil
}

func (s *Server) authorised(r *Request) bool {
	if s.script.Cloud != "" {
		key := r.cloud.key(r.Header)
		return key != "" && (s.script.Key == "" || key == s.script.Key)
	}
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	switch r.API {
	case Anthropic:
		key = r.Header.Get("X-Api-Key")
	case Gemini, GeminiImage, GeminiSpeech:
		key = r.Header.Get("X-Goog-Api-Key")
	}
	return s.script.Key == "" || key == s.script.Key
}

func (s *Server) checkWorkspace(r *Request) *failure {
	switch id := r.Header.Get("Anthropic-Workspace-Id"); {
	case r.API != Anthropic || s.script.Workspace == "" || id == s.script.Workspace:
		return nil
	case id == "":
		return badRequest("anthropic-workspace-id is required when authenticating with an identity-linked API key; " +
			"send the id of the workspace this request acts in.")
	}
	return badRequest("anthropic-workspace-id header must be a valid workspace ID.")
}

func take(steps *[]Step, text string) (Step, bool) {
	i := slices.IndexFunc(*steps, func(step Step) bool { return strings.Contains(text, step.Match) })
	if i < 0 {
		return Step{}, false
	}
	step := (*steps)[i]
	if step.Times > 1 {
		(*steps)[i].Times--
	} else if step.Times >= 0 {
		*steps = slices.Delete(*steps, i, i+1)
	}
	return step, true
}
