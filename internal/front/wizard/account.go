package wizard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
)

// tryTimeout bounds the request that tries a key or an address.
const tryTimeout = 20 * time.Second

// errBack says that the user backed out of a question, to the list of providers.
var errBack = errors.New("back")

// answered turns an empty answer into errBack.
func answered(answer string, err error) (string, error) {
	if err == nil && answer == "" {
		err = errBack
	}
	return answer, err
}

func (w *Wizard) pickProvider(ctx context.Context) (catalog.Provider, error) {
	providers := catalog.Providers()
	for _, name := range w.Project.ProviderNames() {
		if !slices.ContainsFunc(providers, func(p catalog.Provider) bool { return p.Name == name }) {
			providers = append(providers, catalog.Provider{Name: name, Label: "defined in your settings"})
		}
	}
	providers = slices.DeleteFunc(providers, func(p catalog.Provider) bool {
		return cmp.Or(w.Project.Account(p.Name).API, p.API) == catalog.ComfyUI // it only draws
	})
	choices := control.Choices{Title: "Provider"}
	usual := cmp.Or(w.Project.TextModel().Provider, providers[0].Name)
	for _, p := range providers {
		detail := p.Label
		if account := w.Project.Account(p.Name); account.Key != "" {
			detail += ", key found in " + w.source(account)
		}
		choices.Options = append(choices.Options, control.Choice{Value: p.Name, Detail: detail, Current: p.Name == usual})
	}
	name, err := w.Choose(ctx, choices)
	at := slices.IndexFunc(providers, func(p catalog.Provider) bool { return p.Name == name })
	if err == nil && at >= 0 {
		return providers[at], nil
	}
	return catalog.Provider{}, cmp.Or(err, ErrStopped)
}

func (w *Wizard) source(account project.Account) string {
	if rest, ok := strings.CutPrefix(account.KeySource, w.Project.Home); ok {
		return "your " + strings.TrimLeft(rest, `/\`)
	}
	return w.Project.Short(account.KeySource)
}

// connect gets a key or an address that works, saves it, and returns the models served.
func (w *Wizard) connect(ctx context.Context, provider catalog.Provider) ([]string, error) {
	found := w.Project.Account(provider.Name)
	for offer := found.Key != ""; ; offer = false {
		account, err := w.askAccount(ctx, provider, found, offer)
		if err != nil {
			return nil, err
		}
		served, err := w.try(ctx, account)
		for err != nil && strings.Contains(err.Error(), project.WorkspaceHeader) {
			id, stopped := answered(w.Ask(ctx, "Workspace id (Claude Console, Settings, Workspaces)", ""))
			if stopped != nil {
				return nil, stopped
			}
			account.Headers = maps.Clone(account.Headers)
			account.Headers[project.WorkspaceHeader] = id
			served, err = w.try(ctx, account)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			if keep, err := w.keepAnyway(ctx, err); err != nil {
				return nil, err
			} else if !keep {
				continue
			}
		} else {
			w.Say("✓ Connected to " + provider.Name)
		}
		return served, w.save(found, account)
	}
}

func (w *Wizard) askAccount(ctx context.Context, provider catalog.Provider, account project.Account, offer bool) (project.Account, error) {
	if !provider.NeedsKey {
		address, err := answered(w.Ask(ctx, "Address of the server", cmp.Or(account.BaseURL, provider.BaseURL)))
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		if account.BaseURL != "" || address != provider.BaseURL {
			account.BaseURL = address
		}
		return account, err
	}
	if provider.BaseURL == "" {
		address, err := answered(w.Ask(ctx, "Endpoint, as the portal shows it", account.BaseURL))
		if err != nil {
			return account, err
		}
		if !strings.Contains(address, "://") {
			address = "https://" + address
		}
		account.BaseURL = address
	}
	if offer {
		choice, err := answered(w.Choose(ctx, control.Choices{Title: provider.Label + " API key", Options: []control.Choice{
			{Value: "use", Detail: project.Mask(account.Key) + " from " + w.source(account), Current: true},
			{Value: "new", Detail: "enter another"},
		}}))
		if err != nil || choice == "use" {
			return account, err
		}
	}
	key, err := answered(w.Secret(ctx, provider.Label+" API key"))
	account.Key = strings.Trim(key, `"' `)
	return account, err
}

// try reports a failure to the user, with no key in it.
func (w *Wizard) try(ctx context.Context, account project.Account) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, tryTimeout)
	defer cancel()
	var served []string
	var err error
	if strings.ContainsFunc(account.Key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		err = &llm.Error{
			Kind: llm.BadKey, Model: account.Provider, Message: "a key holds no spaces or unusual characters", Advice: "copy it again",
		}
	} else {
		served, err = w.Models(ctx, account)
	}
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		text := err.Error()
		if account.Key != "" {
			text = strings.ReplaceAll(text, account.Key, project.Mask(account.Key))
		}
		w.Say("✗ " + text)
	}
	return served, err
}

// keepAnyway lets a user who is offline go on, but never with a key that was rejected.
func (w *Wizard) keepAnyway(ctx context.Context, failure error) (bool, error) {
	if llm.KindOf(failure) == llm.BadKey {
		return false, nil
	}
	choice, err := answered(w.Choose(ctx, control.Choices{Title: "That couldn't be checked", Options: []control.Choice{
		{Value: "retry", Detail: "enter it again", Current: true},
		{Value: "keep", Detail: "save it unchecked"},
	}}))
	return choice == "keep", err
}

// save stores what was typed. A key that was found stays where it is.
func (w *Wizard) save(found, account project.Account) error {
	if account.Key != found.Key {
		if err := project.SetKey(w.Project.Home, account.Provider, account.Key); err != nil {
			return err
		}
	}
	if account.BaseURL != found.BaseURL {
		if err := w.Project.SetBaseURL(account.Provider, account.BaseURL); err != nil {
			return err
		}
	}
	if id := account.Headers[project.WorkspaceHeader]; id != found.Headers[project.WorkspaceHeader] {
		if err := w.Project.SetHeader(account.Provider, project.WorkspaceHeader, id); err != nil {
			return err
		}
	}
	if err := w.reload(); err != nil {
		return err
	}
	switch now := w.Project.Account(account.Provider); {
	case now.Key != account.Key:
		w.Say(fmt.Sprintf("! The key is saved, but the one in %s comes first; remove that one to use it", w.source(now)))
	case now.BaseURL != account.BaseURL:
		source := w.Project.Short(now.BaseURLSource)
		w.Say(fmt.Sprintf("! The address is saved, but the one in %s comes first; remove that one to use it", source))
	}
	return nil
}
