package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// listedFile holds what services have said of their models, by [Project.serviceID] and the model's id.
type listedFile map[string]map[string]ModelFacts

// tableKey stands in a [listedFile] for a list of many providers' models, which are keyed by "provider:model".
const tableKey = "table"

func (p *Project) listedPath() string { return filepath.Join(p.Home, "state", "models.json") }

// serviceID tells apart two servers that projects call by one name. It is hashed, since an address may hold a password.
func (p *Project) serviceID(provider string) string {
	sum := sha256.Sum256([]byte(p.Account(provider).BaseURL))
	return provider + "-" + hex.EncodeToString(sum[:8])
}

func (p *Project) listedFacts(name string) ModelFacts {
	provider, model, _ := strings.Cut(name, ":")
	own, table := p.listed[p.serviceID(provider)][model], p.listed[tableKey][name]
	return ModelFacts{cmp.Or(own.ContextWindow, table.ContextWindow), cmp.Or(own.Price, table.Price)}
}

// SetListed replaces what a provider has said of its models, by their ids.
func (p *Project) SetListed(provider string, models map[string]ModelFacts) error {
	return p.setListed(p.serviceID(provider), models)
}

// SetTable replaces what a list of many providers' models has said, by "provider:model".
func (p *Project) SetTable(models map[string]ModelFacts) error { return p.setListed(tableKey, models) }

func (p *Project) setListed(key string, models map[string]ModelFacts) error {
	return disk.UpdateJSON(p.listedPath(), 0o600, func(f *listedFile) error {
		if *f == nil {
			*f = listedFile{}
		}
		(*f)[key] = models
		return nil
	})
}
