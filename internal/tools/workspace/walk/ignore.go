package walk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/rind/rind/internal/base/disk"
)

const ignoreFile = ".gitignore"

// rules are the ignore files in force in a folder, weakest first.
type rules struct {
	lists []ignoreList
	// fold is git's core.ignoreCase.
	fold    bool
	tracked tracked
	// hidden is set inside an ignored folder, which is entered only for its tracked files.
	hidden bool
}

type ignoreList struct {
	// base is the length of the path of the list's folder, with its separator.
	base           int
	files, folders *gitignore.Matcher
}

// with adds the patterns in text, which apply under dir.
//
// A matcher also judges each parent of a path, though a stronger list may have
// let that parent in, and the walk has settled the matter. So a last pattern
// clears every parent, and a folder is asked about as if it were a file, of a
// second matcher whose patterns have lost their final slash.
func (r rules) with(dir, text string) rules {
	if text == "" {
		return r
	}
	if r.fold {
		text = strings.ToLower(text)
	}
	var forFolders strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		if bare, ok := strings.CutSuffix(strings.TrimRight(line, " "), "/"); ok {
			line = bare
		}
		forFolders.WriteString(line + "\n")
	}
	compile := func(text string) *gitignore.Matcher {
		matcher := gitignore.New("")
		matcher.AddPatterns([]byte(text+"\n!*/"), "")
		return matcher
	}
	list := ignoreList{base: len(Folder{Abs: dir}.Path("")), files: compile(text), folders: compile(forFolders.String())}
	r.lists = append(slices.Clip(r.lists), list)
	return r
}

// withFolder adds a folder's .gitignore. Like git, it doesn't follow a link there.
func (r rules) withFolder(dir string) rules {
	path := filepath.Join(dir, ignoreFile)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return r
	}
	return r.with(dir, readOrEmpty(path))
}

func (r rules) ignores(abs string, isFolder bool) bool {
	if r.hidden {
		return true
	}
	for _, list := range slices.Backward(r.lists) {
		matcher := list.files
		rel := filepath.ToSlash(abs[list.base:])
		if isFolder {
			matcher = list.folders
		}
		if r.fold {
			rel = strings.ToLower(rel)
		}
		if match := matcher.MatchDetail(rel); match.Matched {
			return match.Ignored
		}
	}
	return false
}

// ignoresAllIn reports whether the rules hide a folder's content whatever its names, as "build/*" does.
func (r rules) ignoresAllIn(dir string) bool {
	unnamed := Folder{Abs: dir}.Path("\x01")
	return r.ignores(unnamed, false) && r.ignores(unnamed, true)
}

// inherited returns the rules that reach start from above: from the top of its
// repository or, if there is none, from the project's root. What hides the
// project itself doesn't count, nor what hides a start that is named.
func inherited(root, start string, named bool) rules {
	var r rules
	top := ""
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			top = dir
			if top != start {
				r = repositoryRules(top)
			}
			break
		}
		if dir == root {
			top = root
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if top == "" || top == start {
		return r
	}
	dir := top
	for name := range strings.SplitSeq(start[len(Folder{Abs: top}.Path("")):], string(filepath.Separator)) {
		r = r.withFolder(dir)
		dir = filepath.Join(dir, name)
		switch {
		case !r.ignores(dir, true):
		case named || len(dir) <= len(root):
			r.lists = nil
		default:
			r.hidden = true
		}
	}
	return r
}

// repositoryRules returns the user's and the repository's exclude lists. It
// reads git's files, since starting git would cost more than a small walk.
func repositoryRules(top string) rules {
	gitDir := filepath.Join(top, ".git")
	ownDir := gitDir // a worktree has its own index, and shares the rest
	if target, linked := strings.CutPrefix(readOrEmpty(gitDir), "gitdir:"); linked {
		ownDir = from(top, strings.TrimSpace(target))
		gitDir = from(ownDir, strings.TrimSpace(readOrEmpty(filepath.Join(ownDir, "commondir"))))
	}
	home, _ := os.UserHomeDir()
	userDir := filepath.Join(home, ".config", "git")
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		userDir = filepath.Join(dir, "git")
	}
	configs := []string{filepath.Join(userDir, "config"), filepath.Join(home, ".gitconfig")}
	if path := os.Getenv("GIT_CONFIG_GLOBAL"); path != "" {
		configs = []string{path}
	}
	settings := coreSettings{excludesFile: filepath.Join(userDir, "ignore")}
	for _, path := range append(configs, filepath.Join(gitDir, "config")) {
		settings.read(readOrEmpty(path))
	}
	if rest, ok := strings.CutPrefix(settings.excludesFile, "~/"); ok {
		settings.excludesFile = filepath.Join(home, rest)
	}
	return rules{fold: settings.ignoreCase, tracked: trackedIn(top, ownDir, settings.objectFormat)}.
		with(top, readOrEmpty(from(top, settings.excludesFile))).
		with(top, readOrEmpty(filepath.Join(gitDir, "info", "exclude")))
}

type coreSettings struct {
	excludesFile string
	ignoreCase   bool
	objectFormat string
}

func (s *coreSettings) read(config string) {
	inCore := false
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			var section string
			section, line, _ = strings.Cut(line[1:], "]")
			inCore = strings.EqualFold(section, "core")
		}
		key, value, _ := strings.Cut(line, "=")
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(value), `"`); ok {
			value, _, _ = strings.Cut(quoted, `"`)
		} else if comment := strings.IndexAny(value, "#;"); comment >= 0 {
			value = value[:comment]
		}
		key = strings.ToLower(strings.TrimSpace(key))
		value = strings.TrimSpace(value)
		switch {
		case inCore && key == "excludesfile":
			s.excludesFile = strings.ReplaceAll(value, `\\`, `\`)
		case key == "objectformat":
			s.objectFormat = value
		case inCore && key == "ignorecase":
			s.ignoreCase = slices.Contains([]string{"", "true", "yes", "on", "1"}, strings.ToLower(value))
		}
	}
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func readOrEmpty(path string) string {
	text, _ := disk.ReadText(path) // git too goes on without a list that it can't read
	return text
}
