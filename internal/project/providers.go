package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/catalog"
)

// An Account is how the files and the environment say to reach a provider.
type Account struct {
	Provider string
	// Key, BaseURL and API are empty unless the user gave them.
	Key, KeySource         string
	BaseURL, BaseURLSource string
	API                    string
	// Headers are as written, by lower-case name; [Account.Header] fills them in.
	Headers map[string]string
}

// ProviderNames lists the built-in providers, then those that the files define.
func (p *Project) ProviderNames() []string {
	var names []string
	for _, builtIn := range catalog.Providers() {
		names = append(names, builtIn.Name)
	}
	for _, defined := range []map[string]providerEntry{p.file.Providers, p.config.Providers} {
		for _, name := range slices.Sorted(maps.Keys(defined)) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// CheckProvider says what is wrong with a provider's name, if anything.
func (p *Project) CheckProvider(name string) error {
	if names := p.ProviderNames(); !slices.Contains(names, name) {
		return fmt.Errorf("unknown provider %q; use %s, or define it under \"providers\" in %s",
			name, strings.Join(names, ", "), p.ConfigPath())
	}
	return nil
}

// accounts lists what each source says about a provider, strongest first.
func (p *Project) accounts(name string) []Account {
	own, user := p.file.Providers[name], p.config.Providers[name]
	list := []Account{
		{name, own.APIKey, p.FilePath(), own.BaseURL, p.FilePath(), own.API, own.Headers},
		{name, user.APIKey, p.ConfigPath(), user.BaseURL, p.ConfigPath(), user.API, user.Headers},
		{Key: p.ownKeys.APIKeys[name], KeySource: filepath.Join(p.Dir, "credentials.json")},
		{Key: p.userKeys.APIKeys[name], KeySource: filepath.Join(p.Home, "credentials.json")},
	}
	if builtIn := catalog.Named(name); builtIn.NeedsKey || name == catalog.ComfyUI {
		key, url := builtIn.KeyVariable(), builtIn.URLVariable()
		list = append(list, Account{name, os.Getenv(key), "$" + key, os.Getenv(url), "$" + url, "", nil})
	}
	return list
}

// Account returns a provider's key, address, API and headers, each from its strongest source.
func (p *Project) Account(name string) Account {
	account := Account{Provider: name, Headers: map[string]string{}}
	for _, a := range p.accounts(name) {
		if key := strings.TrimSpace(a.Key); account.Key == "" && key != "" {
			account.Key, account.KeySource = key, a.KeySource
		}
		if url := strings.TrimSpace(a.BaseURL); account.BaseURL == "" && url != "" {
			account.BaseURL, account.BaseURLSource = url, a.BaseURLSource
		}
		account.API = cmp.Or(account.API, a.API)
		for header, value := range a.Headers {
			header = strings.ToLower(header)
			if _, set := account.Headers[header]; !set {
				account.Headers[header] = value
			}
		}
	}
	return account
}

// Secrets lists every key and header value from every source, in force or not.
func (p *Project) Secrets() []string {
	var keys []string
	for _, name := range p.ProviderNames() {
		for _, a := range p.accounts(name) {
			if key := strings.TrimSpace(a.Key); key != "" {
				keys = append(keys, key)
			}
			keys = append(keys, a.headerSecrets()...)
		}
	}
	return keys
}

// SetKey stores a provider's key in the credentials.json of dir, which is the
// project's folder or the user's. An empty key removes it.
func SetKey(dir, provider, key string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return errors.New("that is not an API key: it holds a space or an unusual character; copy it again")
	}
	return disk.UpdateJSON(filepath.Join(dir, "credentials.json"), 0o600, func(f *credentialsFile) error {
		if f.APIKeys == nil {
			f.APIKeys = map[string]string{}
		}
		f.APIKeys[provider] = key
		if key == "" {
			delete(f.APIKeys, provider)
		}
		return nil
	})
}

// SetBaseURL stores a provider's address in the user's config.json.
func (p *Project) SetBaseURL(provider, url string) error {
	return p.editProvider(provider, func(entry *providerEntry) { entry.BaseURL = url })
}

func (p *Project) editProvider(provider string, change func(*providerEntry)) error {
	return updateConfig(p.Home, func(f *configFile) error {
		if f.Providers == nil {
			f.Providers = map[string]providerEntry{}
		}
		entry := f.Providers[provider]
		change(&entry)
		f.Providers[provider] = entry
		return nil
	})
}

// Mask hides a key but for enough of its ends to tell it from another.
func Mask(key string) string {
	if len(key) < 16 {
		return "****"
	}
	return key[:4] + "…" + key[len(key)-4:]
}
