// Package provider turns a project's settings into models.
package provider

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/comfy"
	"github.com/rind/rind/internal/studio/comfy/workflow"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/anthropic"
	"github.com/rind/rind/llm/gemini"
	"github.com/rind/rind/llm/openai"
)

// A service is an account with the provider's presets filled in.
type service struct {
	project.Account
	config llm.Config
}

func resolve(account project.Account, model string) (service, error) {
	preset := catalog.Named(account.Provider)
	s := service{account, llm.Config{
		Provider: account.Provider,
		Model:    model,
		APIKey:   account.Key,
		BaseURL:  cmp.Or(account.BaseURL, preset.BaseURL),
	}}
	switch {
	case s.config.BaseURL == "":
		return s, fmt.Errorf("the provider %q has no address; set providers.%s.base_url", account.Provider, account.Provider)
	case host(s.config.BaseURL) == "":
		return s, fmt.Errorf("the base URL of %s (%s) is not an address; it should start with http:// or https://",
			account.Provider, cmp.Or(account.BaseURLSource, "as given"))
	case account.Key == "" && preset.NeedsKey && !keyInHeaders(account):
		return s, fmt.Errorf("no API key for %s; set %s, or run `rind project set-key %s`",
			account.Provider, preset.KeyVariable(), account.Provider)
	}
	header, err := account.Header()
	if err != nil {
		return s, err
	}
	s.config.Header = &header
	if err := s.route(); err != nil {
		return s, err
	}
	s.API = cmp.Or(s.API, preset.API, "chat")
	if strings.HasPrefix(s.config.BaseURL, "https:") {
		go func() { _, _ = x509.SystemCertPool() }() // slow, cached, and needed for the first request
	}
	return s, nil
}

func keyInHeaders(account project.Account) bool {
	headers := account.Headers
	return cmp.Or(headers["authorization"], headers["api-key"], headers["x-api-key"], headers["x-goog-api-key"]) != ""
}

func host(address string) string {
	if u, err := url.Parse(address); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		return u.Host
	}
	return ""
}

// lookUp resolves a model's provider. baseURL, if given, beats the project's.
func lookUp(p *project.Project, ref project.ModelRef, baseURL string) (service, error) {
	if ref.Provider == "" {
		return service{}, fmt.Errorf("no API key is set, and %q names no provider; run `rind setup`, or write it as PROVIDER:MODEL",
			ref.Model)
	}
	if err := p.CheckProvider(ref.Provider); err != nil {
		return service{}, err
	}
	account := p.Account(ref.Provider)
	if baseURL != "" {
		account.BaseURL, account.BaseURLSource = baseURL, project.FromFlag
	}
	return resolve(account, ref.Model)
}

// Text returns a text model. It does no I/O. baseURL may be empty.
func Text(p *project.Project, ref project.ModelRef, baseURL string) (llm.Model, error) {
	switch {
	case ref.Model == "" && ref.Provider == "":
		return nil, errors.New("no API key or model is set; " +
			"run `rind setup`, or set a key such as OPENAI_API_KEY and pass --model PROVIDER:MODEL")
	case ref.Model == "":
		return nil, fmt.Errorf("no model is set; run `rind setup`, or pass --model %s:MODEL", ref.Provider)
	}
	s, err := lookUp(p, ref, baseURL)
	if err != nil {
		return nil, err
	}
	s.config.Effort = p.Get(project.Effort).Value
	switch s.API {
	case catalog.ComfyUI:
		return nil, fmt.Errorf("%s only draws; name it with --image-model, and a text model with --model", ref.Provider)
	case "responses":
		return advised{openai.NewResponses(s.config), s}, nil
	case "anthropic":
		return advised{anthropic.New(s.config), s}, nil
	case "gemini":
		return advised{gemini.New(s.config), s}, nil
	}
	if p.Account(ref.Provider).API == "" {
		return advised{openai.NewRemembering(s.config, newMoved(p.Home, s.config)), s}, nil
	}
	return advised{openai.NewChat(s.config), s}, nil
}

// Vision returns the model that looks at pictures, and its price or nil.
func Vision(p *project.Project, baseURL string) (llm.Model, *llm.Price, error) {
	ref := p.ParseModel(cmp.Or(p.Get(project.VisionModel).Value, p.Get(project.Model).Value))
	if ref.Provider != p.TextModel().Provider {
		baseURL = ""
	}
	model, err := Text(p, ref, baseURL)
	return model, Facts(p, ref.String()).Price, err
}

// Image returns an image model, and its price or nil. It does no I/O.
func Image(p *project.Project, ref project.ModelRef, baseURL string) (llm.ImageModel, *llm.Price, error) {
	if ref.Model == "" {
		return nil, nil, errors.New("no image model is set; run `rind setup`, or pass --image-model PROVIDER:MODEL")
	}
	s, err := lookUp(p, ref, baseURL)
	if err != nil {
		return nil, nil, err
	}
	price, _ := catalog.ImageCost(ref.Provider, ref.Model)
	price = cmp.Or(givenPrice(p, ref.String()), price)
	switch {
	case s.API == catalog.ComfyUI:
		return comfy.New(s.config, workflow.Open(p)), &llm.Price{}, nil
	case s.API == "anthropic":
		return nil, nil, fmt.Errorf("%s has no image models; use openai, gemini, openrouter or comfyui for --image-model", ref.Provider)
	case s.API == "gemini":
		return gemini.NewImage(s.config), price, nil
	case ref.Provider == "openrouter":
		return openai.NewOpenRouterImage(s.config), price, nil
	}
	return openai.NewImage(s.config), price, nil
}

// Models lists a provider's models, which also tries its key.
func Models(ctx context.Context, account project.Account) ([]string, error) {
	return listModels(ctx, account, nil)
}

// listModels takes a client, which may be nil.
func listModels(ctx context.Context, account project.Account, client *http.Client) ([]string, error) {
	model := ""
	if account.Provider == "vertex" {
		model = catalog.Named("vertex").TextModels[0] // it has no list, so the key is tried on a model
	}
	s, err := resolve(account, model)
	s.config.HTTPClient = client
	switch {
	case err != nil:
		return nil, err
	case s.API == "anthropic":
		return anthropic.Models(ctx, s.config)
	case s.API == "gemini":
		return gemini.Models(ctx, s.config)
	}
	return openai.Models(ctx, s.config)
}

// Facts describes a "provider:model" from the project's files, else the catalog.
func Facts(p *project.Project, name string) agent.Facts {
	provider, model, _ := strings.Cut(name, ":")
	info, known := catalog.Lookup(provider, model)
	return agent.Facts{
		Price: cmp.Or(givenPrice(p, name), info.Price), Window: cmp.Or(Window(p, name), catalog.LikelyWindow(model)),
		TextOnly: known && !info.Vision,
	}
}

// Window returns the context window of a "provider:model", or zero where [Facts] has to guess it.
func Window(p *project.Project, name string) int {
	provider, model, _ := strings.Cut(name, ":")
	info, _ := catalog.Lookup(provider, model)
	return cmp.Or(p.Facts(name).ContextWindow, info.Window)
}

func givenPrice(p *project.Project, name string) *llm.Price {
	if price := p.Facts(name).Price; price != nil {
		return fullPrice(price)
	}
	return nil
}

func fullPrice(p *project.Price) *llm.Price {
	return &llm.Price{Input: p.Input, CacheRead: p.CacheRead, CacheWrite: p.CacheWrite, Output: p.Output, Long: llm.Tier(p.Long)}
}

// advised adds to a model's errors the remedy in rind's own commands.
type advised struct {
	llm.Model
	service service
}

func (a advised) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	reply, err := a.Model.Generate(ctx, req, onDelta)
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Advice == "" {
		switch failure.Kind {
		case llm.BadKey:
			failure.Advice = fmt.Sprintf("the API key from %s was rejected: run `rind project set-key %s`",
				cmp.Or(a.service.KeySource, "nowhere"), a.service.Provider)
		case llm.Invalid:
			if strings.Contains(failure.Message, project.WorkspaceHeader) {
				failure.Advice = fmt.Sprintf("run `rind setup`, or set it under providers.%s.headers", a.service.Provider)
			}
		case llm.UnknownModel:
			failure.Advice = "unknown model: pick another with --model, /model or `rind setup`"
		case llm.ContextFull:
			failure.Advice = "the context is full: use /compact or /clear, a shorter message, or a larger model"
		}
	}
	return reply, err
}
