package app

import (
	"fmt"
	"strings"

	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/space"
)

func (a *App) spaces() space.Store { return space.Open(a.project.Root, a.project.ContentDir()) }

// openSpace turns the space that was asked for into its id.
func (a *App) openSpace() error {
	switch strings.ToLower(a.options.Space) {
	case "":
		return nil
	case space.None, "off":
		a.options.Space = space.None
		return nil
	}
	found, err := a.spaces().Called(a.options.Space)
	if err != nil {
		return fmt.Errorf("--space: %w", err)
	}
	a.options.Space = found.ID
	return nil
}

// studio returns the project's studio, with tools that know this conversation's space.
func (t *thread) studio() continuity.Studio {
	studio := t.app.studio
	studio.InUse = t.space
	return studio
}
