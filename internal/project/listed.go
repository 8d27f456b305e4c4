package project

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// listedFile holds what services have said of their models, by [Project.serviceID] and the model's id.
type listedFile map[string]map[string]ModelFacts

func (p *Project) listedPath() string { return filepath.Join(p.Home, "state", "models.json") }

// serviceID tells apart two servers that projects call by one name. It is hashed, since an address may hold a password.
func (p *Project) serviceID(provider string) string {
	sum := sha256.Sum256([]byte(p.Account(provider).BaseURL))
	return provider + "-" + hex.EncodeToString(sum[:8])
}

func (p *Project) listedFacts(name string) ModelFacts {
	provider, model, _ := strings.Cut(name, ":")
	return p.listed[p.serviceID(provider)][model]
}

// SetListed replaces what a provider has said of its models, by their ids.
func (p *Project) SetListed(provider string, models map[string]ModelFacts) error {
	return disk.UpdateJSON(p.listedPath(), 0o600, func(f *listedFile) error {
		if *f == nil {
			*f = listedFile{}
		}
		(*f)[p.serviceID(provider)] = models
		return nil
	})
}
