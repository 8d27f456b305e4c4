package provider

import (
	"cmp"
	"context"

	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/comfy"
)

// IsComfy reports whether an account is for a ComfyUI, which has no list of models.
func IsComfy(account project.Account) bool {
	return cmp.Or(account.API, catalog.Named(account.Provider).API) == catalog.ComfyUI
}

// DescribeComfy asks an account's ComfyUI for its version and device.
func DescribeComfy(ctx context.Context, account project.Account) (string, error) {
	s, err := resolve(account, "")
	if err != nil {
		return "", err
	}
	return comfy.Describe(ctx, s.config)
}
