package policy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
)

// agentSettings are the names under which git, rind and other agents keep what they will run or obey.
const agentSettings = `.git .rind .openmelon .mcp.json .openmind.json .claude .claude.json .cursor .cursorrules .codex .gemini
	.windsurf .continue .roo .kiro .opencode opencode.json .aider.conf.yml`

// A census lists what the sandbox must guard in some folders.
type census struct {
	*Policy
	ctx      context.Context
	settings []string
	// unwritable are the rules that deny a path to the file tools. A command mustn't be the way round them.
	unwritable []rule
	entries    int
	err        error

	// hidden are protected, frozen are settings, and closed are folders that couldn't be searched.
	hidden, frozen, closed, sockets []string
	// linked are the places in the project that settings are links to.
	linked []string
}

func (p *Policy) takeCensus(ctx context.Context, paths ...string) *census {
	c := &census{Policy: p, ctx: ctx, settings: strings.Fields(agentSettings)}
	for _, r := range p.deny {
		if r.pattern == "" || r.tool == shellTool {
			continue
		}
		if traits, _ := p.config.Traits(r.tool); traits.Writes == agent.WritesPaths {
			c.unwritable = append(c.unwritable, r)
		}
	}
	for _, path := range paths {
		info, err := os.Lstat(path)
		switch {
		case err != nil:
		case path == p.root:
			c.search(path, false)
		default:
			c.visit(path, info.Mode(), false)
		}
	}
	return c
}

func (c *census) search(dir string, vendored bool) {
	if c.err == nil {
		c.err = c.ctx.Err()
	}
	if c.err == nil && c.entries > maxSurvey {
		c.err = fmt.Errorf("there are over %d files to search for secrets; start rind in a smaller folder, or run this unsandboxed", maxSurvey)
	}
	if c.err != nil {
		return
	}
	entries, err := os.ReadDir(dir)
	if err == nil && len(entries) > 0 {
		_, err = os.Lstat(dir + separator + ".") // a folder may be listed and yet not entered
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			c.closed = append(c.closed, dir)
		}
		return
	}
	c.entries += len(entries)
	for _, entry := range entries {
		c.visit(dir+separator+entry.Name(), entry.Type(), vendored)
	}
}

func (c *census) visit(path string, mode fs.FileMode, vendored bool) {
	name := canonicalName(filepath.Base(path))
	isSetting := slices.Contains(c.settings, name) || slices.Contains(c.ownDirs, path)
	if isSetting || c.isDenied(path, mode) && !c.isDenied(filepath.Dir(path), fs.ModeDir) {
		c.freeze(path, mode)
	}
	switch {
	case path == c.root || path == c.home || name == ".git":
	case mode&(fs.ModeSocket|fs.ModeNamedPipe) != 0 && !c.Protected(path):
		c.sockets = append(c.sockets, path)
	case !mode.IsDir():
		if c.Protected(path) && (!vendored || !isCertificate(name) || c.protectedFolder(filepath.Dir(path)) || c.named(path)) {
			c.hidden = append(c.hidden, path)
		}
	case c.protectedFolder(path):
		c.hidden = append(c.hidden, path)
	case !c.holdsDependencies(path, name):
		c.search(path, vendored || name == "vendor" || name == "pods" || name == ".venv" || name == "venv")
	}
}

// isDenied reports whether a deny rule covers a file, or all that a folder holds.
func (c *census) isDenied(path string, mode fs.FileMode) bool {
	if len(c.unwritable) == 0 {
		return false
	}
	if mode.IsDir() {
		path += separator + "\x01"
	}
	return slices.ContainsFunc(c.unwritable, func(r rule) bool { return r.covers(c.locate(path), true) })
}

func (c *census) freeze(path string, mode fs.FileMode) {
	c.frozen = append(c.frozen, path)
	if mode&fs.ModeSymlink == 0 {
		return
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && target != c.root && within(c.root, target) {
		c.linked = append(c.linked, target)
	}
}

// protectedFolder reports whether all in dir is protected. A virtual environment called .env isn't.
func (c *census) protectedFolder(dir string) bool { return c.Protected(dir + separator + "\x01") }

// named reports whether one of the user's own patterns protects a path.
func (c *census) named(path string) bool {
	rel := strings.ToLower(c.locate(path).Rel)
	abs := strings.ToLower(filepath.ToSlash(path))
	return slices.ContainsFunc(c.protect, func(t pathPattern) bool { return t.matches(rel) || t.matches("/"+rel) || t.matches(abs) })
}

// holdsDependencies reports whether a folder is left unsearched: it is large, and its keys are public.
// It goes by the folder's name, since a command could forge any other sign to uncover a secret.
func (c *census) holdsDependencies(path, name string) bool {
	switch name {
	case "node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__", ".tox", ".nox", ".pnpm-store":
	case "target":
		if _, err := os.Lstat(filepath.Join(path, ".rustc_info.json")); err != nil {
			return false
		}
	case "certs", "ca-certificates", "ca-trust":
		return !within(c.root, path) && (within("/etc", path) || within("/private/etc", path))
	default:
		return false
	}
	return !slices.ContainsFunc(c.protect, func(t pathPattern) bool { return strings.Contains(t.glob, name) })
}

func isCertificate(name string) bool {
	return slices.Contains([]string{".pem", ".key", ".crt", ".cer", ".der", ".p12", ".pfx"}, filepath.Ext(name))
}
