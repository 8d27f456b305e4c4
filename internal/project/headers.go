package project

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/base/envvar"
)

// WorkspaceHeader is what Anthropic demands with a key that isn't tied to a workspace.
const WorkspaceHeader = "anthropic-workspace-id"

// Header returns the account's headers with ${NAME} and ${NAME:-default} filled
// in. A header that comes out empty has no values, so that it isn't sent.
func (a Account) Header() (http.Header, error) {
	header := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(a.Headers)) {
		value, _, missing := envvar.Expand(a.Headers[name])
		value = strings.TrimSpace(value)
		setting := "providers." + a.Provider + ".headers"
		switch {
		case name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~") != "":
			return nil, fmt.Errorf("%s has a name that no header can have; write each as \"Name\": \"value\"", setting)
		case missing != "":
			return nil, fmt.Errorf("%s.%s needs the variable %s; set it and start rind again", setting, name, missing)
		case strings.ContainsFunc(value, unicode.IsControl):
			return nil, fmt.Errorf("%s.%s holds a line break or another control character; remove it", setting, name)
		case value == "":
			header[http.CanonicalHeaderKey(name)] = nil
		default:
			header.Set(name, value)
		}
	}
	return header, nil
}

// headerSecrets lists each header's value, and the parts that may turn up alone.
func (a Account) headerSecrets() []string {
	var secrets []string
	for _, written := range a.Headers {
		value, variables, _ := envvar.Expand(written)
		value = strings.TrimSpace(value)
		secrets = append(secrets, value, strings.TrimPrefix(value, "Bearer "))
		secrets = slices.AppendSeq(secrets, maps.Values(variables))
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return secret == "" })
}

// SetHeader stores one of a provider's headers in the user's config.json.
func (p *Project) SetHeader(provider, name, value string) error {
	return p.editProvider(provider, func(entry *providerEntry) {
		if entry.Headers == nil {
			entry.Headers = map[string]string{}
		}
		maps.DeleteFunc(entry.Headers, func(other, _ string) bool { return strings.EqualFold(other, name) })
		entry.Headers[name] = value
	})
}
