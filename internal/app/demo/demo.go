// Package demo is the tour for someone with no key: a scratch project, and
// stand-ins for the text and image models that follow a script. Everything
// between those two is the real agent.
package demo

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/storyboard"
)

// The stand-ins are named as a provider's model is, so that no record passes for a real one.
const (
	providerName = "demo"
	modelName    = "scripted"
)

// The code to mend is a shell script, which runs without a toolchain.
//
//go:embed stall
var stall embed.FS

// Create makes the scratch project in dir, which must not hold one yet.
func Create(dir string) (*project.Project, error) {
	files, err := fs.Sub(stall, "stall")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return nil, err
	}
	p, err := project.Init(dir, project.Info{Name: "Mei's Noodles", Description: "A night-market stall: its till, and its comic."})
	if err != nil {
		return nil, err
	}
	if err := addMei(p); err != nil {
		return nil, err
	}
	return p.With(project.Values{
		project.Provider: providerName, project.Model: modelName, project.ImageProvider: providerName, project.ImageModel: modelName,
	})
}

// PostPage returns the page that shows the episode, once it has been exported.
func PostPage(p *project.Project) string {
	return filepath.Join(p.Root, "exports", spaceID, episodeID, "index.html")
}

// Storyboard returns the file that has the episode's words.
func Storyboard(p *project.Project) string {
	return storyboard.Store{Home: shelf.Home{Root: p.Root, Dir: p.Dir}}.Path(spaceID, episodeID)
}

func addMei(p *project.Project) error {
	data, err := portrait().png()
	if err != nil {
		return err
	}
	file := filepath.Join(p.Root, "mei.png")
	if err := os.WriteFile(file, data, 0o644); err != nil {
		return err
	}
	_, err = library.Open(p.Root, p.Dir).Add(library.Character, "mei", library.Change{
		Name: new("Mei"), Description: new("A noodle cook in her sixties."), Identity: new("silver bob, round glasses, red apron"),
		Tags: []string{"cook"}, Images: []string{file},
	})
	return err
}
