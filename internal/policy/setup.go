package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/places"
)

// Places returns the folders that the project's set-up comes from.
func (p *Policy) Places() places.Places {
	if p.config.Places.Folders == nil {
		return places.Find(p.root, "", false)
	}
	return p.config.Places
}

// ReadSetup reads a file whose text goes to the model unasked, such as an instruction
// file or a command. Its error doesn't name the file, and says what to try.
func (p *Policy) ReadSetup(file places.Place) (string, error) {
	target, err := p.ResolveSetup(file)
	if err != nil {
		return "", err
	}
	text, err := disk.ReadText(target.Abs)
	if err != nil {
		return "", fmt.Errorf("%w: %w; check that it is a file you can read", ErrUnreadable, disk.Cause(err))
	}
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it is not text; save it as UTF-8")
	}
	return p.Redact(strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD")), nil
}

// ResolveSetup finds where a file of the set-up leads, or says why [Policy.ReadSetup] would refuse it.
func (p *Policy) ResolveSetup(file places.Place) (Path, error) {
	where := p.Places()
	target, err := p.Resolve(file.Path)
	switch {
	case errors.Is(err, ErrProtected):
		return Path{}, errors.New("it is protected, as it may hold secrets; put what the model needs in another file")
	case err != nil:
		return Path{}, fmt.Errorf("%w; check where it leads", disk.Cause(err))
	case holdsSettings(where, target.Abs):
		return Path{}, errors.New("it is a part of git's or an agent's settings; put what the model needs in a Markdown file")
	case !file.Own && !where.Admits(target.Abs):
		return Path{}, places.ErrOutside
	}
	for _, r := range p.deny {
		if r.pattern != "" && r.names("read_file") && r.covers(target, true) {
			return Path{}, fmt.Errorf("the policy denies %s; put what the model needs in another file", r.text)
		}
	}
	return target, nil
}

// ErrUnreadable is wrapped by the error for a file of the set-up that is allowed, but can't be read.
var ErrUnreadable = errors.New("it could not be read")

// holdsSettings reports whether a file is git's, or is anything but Markdown among an agent's files, where keys may be.
func holdsSettings(where places.Places, abs string) bool {
	rel, _ := disk.Inside(where.Folders[0], abs)
	names := strings.Split(strings.ToLower(filepath.ToSlash(rel)), "/")
	if slices.Contains(names, ".git") {
		return true
	}
	if extension := strings.ToLower(filepath.Ext(abs)); extension == ".md" || extension == ".mdc" {
		return false
	}
	return where.User != "" && disk.Within(where.User, abs) || slices.ContainsFunc(names, func(name string) bool {
		switch name {
		case ".rind", ".openmelon", ".mcp.json", ".openmind.json", ".claude.json", ".codex", "settings.local.json":
			return true
		}
		return name == ".claude" && strings.HasSuffix(abs, ".json")
	})
}
