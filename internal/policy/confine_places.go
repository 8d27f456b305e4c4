package policy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rind/rind/internal/policy/sandbox"
)

// The home folder is closed but for these. A list of what to hide would always miss some tool's token.
const (
	homeToolchains = `go sdk .rustup .pyenv .nvm .volta .fnm .asdf .rbenv .rvm .nodenv .goenv .sdkman/candidates .ghcup .opam .dotnet/tools
		.bun/install/global .deno/bin .gem/ruby .m2/repository .nuget/packages .pub-cache/hosted .virtualenvs .conda/envs .nix-profile
		miniconda3 anaconda3 miniforge3 .local/lib .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools
		.local/share/mise .local/share/fnm .local/share/pnpm .local/share/virtualenvs .local/share/gem .cache/pypoetry/virtualenvs
		.cache/ms-playwright .cache/node/corepack .tool-versions .python-version .config/go/env Library/Python Library/pnpm`
	gitSettings        = `.gitconfig .gitignore .gitignore_global .config/git/config .config/git/ignore .config/git/attributes`
	toolchainVariables = `GOROOT GOMODCACHE GOENV RUSTUP_HOME PYENV_ROOT NVM_DIR VOLTA_HOME ASDF_DATA_DIR JAVA_HOME VIRTUAL_ENV
		CONDA_PREFIX GEM_HOME ANDROID_HOME DOTNET_ROOT NODE_PATH PLAYWRIGHT_BROWSERS_PATH GIT_CONFIG_GLOBAL`
	cacheVariables = `GOCACHE GOLANGCI_LINT_CACHE STATICCHECK_CACHE npm_config_cache NPM_CONFIG_CACHE YARN_CACHE_FOLDER PIP_CACHE_DIR
		UV_CACHE_DIR RUFF_CACHE_DIR MYPY_CACHE_DIR PYTHONPYCACHEPREFIX CARGO_TARGET_DIR CCACHE_DIR SCCACHE_DIR DENO_DIR ZIG_GLOBAL_CACHE_DIR`
	// userCaches lie in the user's cache folder, which also holds browsers' pages and some tools' tokens.
	userCaches = `go-build golangci-lint staticcheck pip uv yarn ccache sccache zig deno node-gyp typescript composer`
	homeCaches = `.npm/_cacache .gradle/caches .ccache .bun/install/cache`
)

// A viewer collects what a command sees of the machine, outside the project.
type viewer struct {
	*Policy
	scratch string
	places  []sandbox.Place
}

func (p *Policy) places(shell, scratch string, repo repository) []sandbox.Place {
	v := &viewer{Policy: p, scratch: scratch}
	for _, dir := range sandbox.System() {
		v.places = append(v.places, sandbox.Show(sandbox.Readable, dir)...)
	}
	v.standIn("/tmp")
	v.standIn("/var/tmp")
	if p.home != "" && p.home != separator && p.home != "/tmp" {
		v.places = append(v.places, sandbox.Place{Kind: sandbox.Empty, Path: p.home})
		v.places = append(v.places, sandbox.Place{Kind: sandbox.Link, Path: filepath.Clean(os.Getenv("HOME")), Source: p.home})
	}
	v.showToolchains()
	v.showCaches()
	for _, path := range []string{shell, repo.top, repo.common, repo.dir} {
		v.show(sandbox.Readable, path)
	}
	for path := range p.attached.Range {
		v.show(sandbox.Readable, path.(string))
	}
	return v.places
}

// show opens a path. A variable that names too much, such as the home folder, opens nothing.
func (v *viewer) show(kind sandbox.Kind, path string) {
	if !filepath.IsAbs(path) || within(v.root, filepath.Clean(path)) {
		return // in the project, a command could make the path a link to anywhere
	}
	places := sandbox.Show(kind, filepath.Clean(path))
	if len(places) == 0 {
		return
	}
	real := places[0].Path
	tooWide := within(real, v.home) || within(real, v.scratch) || kind == sandbox.Writable && within(real, v.root)
	if tooWide || v.Protected(real) || v.inWritablePlace(path) {
		return
	}
	if within(v.root, real) || kind == sandbox.Readable && v.shows(real) {
		places = places[1:]
	}
	v.places = append(v.places, places...)
}

// shows reports whether path can already be read, in the deepest place that holds it.
func (v *viewer) shows(path string) bool {
	var deepest sandbox.Place
	for _, place := range v.places {
		if place.Kind != sandbox.Link && within(place.Path, path) && len(place.Path) >= len(deepest.Path) {
			deepest = place
		}
	}
	return deepest.Path != "" && deepest.Source == deepest.Path
}

func (v *viewer) inWritablePlace(path string) bool {
	return slices.ContainsFunc(v.places, func(place sandbox.Place) bool {
		return place.Kind == sandbox.Writable && within(place.Source, path)
	})
}

// standIn puts a folder of the scratch space at path.
func (v *viewer) standIn(path string) {
	if !filepath.IsAbs(path) {
		return
	}
	path, err := follow(path)
	if err != nil || within(v.root, path) || path == v.home || v.shows(path) && path != "/tmp" {
		return
	}
	dir := filepath.Join(v.scratch, fmt.Sprintf("%.4x", sha256.Sum256([]byte(path))))
	if os.MkdirAll(dir, 0o700) == nil {
		v.places = append(v.places, sandbox.Place{Kind: sandbox.Writable, Path: path, Source: dir})
	}
}

func (v *viewer) showToolchains() {
	for name := range strings.FieldsSeq(homeToolchains + " " + gitSettings) {
		v.show(sandbox.Readable, filepath.Join(v.home, name))
	}
	for name := range strings.FieldsSeq(toolchainVariables) {
		for _, path := range filepath.SplitList(os.Getenv(name)) {
			v.show(sandbox.Readable, path)
		}
	}
	for _, path := range filepath.SplitList(os.Getenv("GOPATH")) {
		v.show(sandbox.Readable, filepath.Join(path, "pkg"))
	}
	if config, err := os.UserConfigDir(); err == nil {
		for _, name := range []string{"go/env", "git/config", "git/ignore", "git/attributes"} {
			v.show(sandbox.Readable, filepath.Join(config, name))
		}
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		v.showPrograms(filepath.Clean(dir))
	}
}

// showPrograms opens a folder on the PATH and what its programs load. The rest of the folder above may hold a token.
func (v *viewer) showPrograms(dir string) {
	v.show(sandbox.Readable, dir)
	prefix := filepath.Dir(dir)
	if filepath.Base(dir) != "bin" || prefix == v.home || prefix == filepath.Join(v.home, ".local") {
		return
	}
	if _, err := os.Stat(filepath.Join(prefix, "pkg", "tool")); err == nil {
		v.show(sandbox.Readable, prefix) // Go
	}
	for _, name := range []string{"lib", "lib64", "libexec", "include", "share", "pyvenv.cfg"} {
		v.show(sandbox.Readable, filepath.Join(prefix, name))
	}
}

func (v *viewer) showCaches() {
	if cache, err := os.UserCacheDir(); err == nil {
		v.standIn(cache)
		for name := range strings.FieldsSeq(userCaches) {
			v.show(sandbox.Writable, filepath.Join(cache, name))
		}
	}
	// Tools keep locks and logs at the top of these folders, next to their tokens.
	cargo := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(v.home, ".cargo"))
	for _, dir := range []string{cargo, filepath.Join(v.home, ".npm"), filepath.Join(v.home, ".gradle")} {
		v.standIn(dir)
	}
	for _, name := range []string{"bin", "config.toml", "config", "env"} {
		v.show(sandbox.Readable, filepath.Join(cargo, name))
	}
	v.show(sandbox.Writable, filepath.Join(cargo, "registry"))
	v.show(sandbox.Writable, filepath.Join(cargo, "git"))
	for name := range strings.FieldsSeq(homeCaches) {
		v.show(sandbox.Writable, filepath.Join(v.home, name))
	}
	for name := range strings.FieldsSeq(cacheVariables) {
		if _, err := os.Lstat(os.Getenv(name)); err != nil {
			v.standIn(os.Getenv(name))
			continue
		}
		v.show(sandbox.Writable, os.Getenv(name))
	}
}

// surroundings returns where, outside the project, to look for protected files. Toolchains are too large to search.
func (p *Policy) surroundings(places []sandbox.Place, repo repository) []string {
	candidates := []string{"/etc", repo.top}
	for path := range p.attached.Range {
		candidates = append(candidates, path.(string))
	}
	for _, pattern := range p.protect {
		if base, _ := doublestar.SplitPattern(pattern.glob); pattern.absolute {
			candidates = append(candidates, placesUnder(places, base)...)
		}
	}
	var paths []string
	for _, path := range candidates {
		if real, err := filepath.EvalSymlinks(path); err == nil && path != "" && !within(p.root, real) {
			paths = append(paths, real)
		}
	}
	// A token may lie at the top of any place.
	for _, place := range places {
		if place.Kind == sandbox.Link || place.Source != place.Path {
			continue
		}
		for _, name := range []string{"credentials", "credentials.toml", "credentials.json", ".env"} {
			paths = append(paths, filepath.Join(place.Path, name))
		}
	}
	return paths
}

// placesUnder returns the parts of the places that lie in base, which is in lower case.
func placesUnder(places []sandbox.Place, base string) (paths []string) {
	for _, place := range places {
		lower := strings.ToLower(place.Path)
		if place.Kind == sandbox.Link || place.Source != place.Path {
			continue
		}
		if within(base, lower) {
			paths = append(paths, place.Path)
		} else if rest, inside := relative(lower, base); inside {
			matches, _ := doublestar.Glob(os.DirFS(place.Path), anyCase(rest))
			for _, match := range matches {
				paths = append(paths, filepath.Join(place.Path, match))
			}
		}
	}
	return paths
}

// anyCase returns a glob for a path in lower case that matches it in any case.
func anyCase(path string) string {
	var glob strings.Builder
	for _, r := range path {
		if upper := strings.ToUpper(string(r)); upper != string(r) {
			glob.WriteString("[" + string(r) + upper + "]")
		} else {
			glob.WriteString(escapeGlob(string(r)))
		}
	}
	return glob.String()
}
