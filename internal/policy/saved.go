package policy

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/rind/rind/internal/base/disk"
)

// savedGrants is the file of what the user has answered "always" to for one project.
type savedGrants struct {
	// Project is for a person who reads the file.
	Project string   `json:"project"`
	Grants  []string `json:"grants"`
}

// Saved returns the grants that hold in every conversation of the project. It
// reads them each time, so that one which is withdrawn ends at once.
func (p *Policy) Saved() []string {
	if p.config.SavedGrants == "" {
		return nil
	}
	saved, _ := disk.ReadJSON[savedGrants](p.config.SavedGrants) // without them, rind asks
	return saved.Grants
}

// Save makes grants hold in every conversation of the project.
func (p *Policy) Save(grants []string) error {
	return disk.UpdateJSON(p.config.SavedGrants, 0o600, func(saved *savedGrants) error {
		saved.Project = p.root
		for _, grant := range grants {
			if !slices.Contains(saved.Grants, grant) {
				saved.Grants = append(saved.Grants, grant)
			}
		}
		return nil
	})
}

// ForgetSaved withdraws every saved grant.
func (p *Policy) ForgetSaved() error {
	if err := os.Remove(p.config.SavedGrants); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
