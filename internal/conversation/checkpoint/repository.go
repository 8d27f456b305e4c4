package checkpoint

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy/safegit"
	"github.com/rind/rind/internal/tools/workspace/content"
)

const maxIndexBytes = 256 << 20

// A repository is one that holds files of the project. It is only read.
type repository struct {
	top, gitDir, commonDir string
	indexStat, configStat  stat
	index                  gitIndex
	sha256                 bool
	// lender is set for the project's own repository, if git can read it.
	lender *lender
}

// A lender is a repository whose blobs stand in for copies of clean files.
type lender struct {
	git *safegit.Repo
	// autoCRLF says that git may change line endings in any file.
	autoCRLF       bool
	attributeFiles []string
}

// repositories remembers each repository by its top, to read its index only when that changes.
type repositories struct {
	mu    sync.Mutex
	byTop map[string]*repository
}

// at returns the repository whose .git is in top.
func (all *repositories) at(top string) *repository {
	all.mu.Lock()
	defer all.mu.Unlock()
	gitDir, commonDir := gitDirs(top)
	config := filepath.Join(commonDir, "config")
	configStat, _ := lstat(config)
	repo := all.byTop[top]
	if repo == nil || repo.gitDir != gitDir || repo.configStat != configStat {
		repo = &repository{top: top, gitDir: gitDir, commonDir: commonDir, configStat: configStat}
		repo.sha256 = strings.Contains(strings.ToLower(readText(config)), "objectformat = sha256")
		if all.byTop == nil {
			all.byTop = map[string]*repository{}
		}
		all.byTop[top] = repo
	}
	repo.refreshIndex()
	return repo
}

func gitDirs(top string) (gitDir, commonDir string) {
	from := func(dir, path string) string {
		path = strings.TrimSpace(path)
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	gitDir = filepath.Join(top, ".git")
	if target, linked := strings.CutPrefix(readText(gitDir), "gitdir:"); linked {
		gitDir = from(top, target)
	}
	return gitDir, from(gitDir, readText(filepath.Join(gitDir, "commondir")))
}

func readText(path string) string {
	text, _ := disk.ReadText(path) // git too goes on without a file that it can't read
	return text
}

func (r *repository) refreshIndex() {
	path := filepath.Join(r.gitDir, "index")
	now, _ := lstat(path)
	if now == r.indexStat {
		return
	}
	idSize := sha1.Size
	if r.sha256 {
		idSize = sha256.Size
	}
	data, _ := disk.ReadFile(path, maxIndexBytes) // without it, every file counts as untracked
	r.indexStat = now
	r.index = parseIndex(data, idSize)
}

// key returns a path as the index has it.
func (r *repository) key(abs string) string {
	return strings.TrimPrefix(filepath.ToSlash(abs[len(r.top):]), "/")
}

// ownRepository returns the repository that holds the project's root, or nil.
func (s *Store) ownRepository(ctx context.Context) *repository {
	top := s.policy.Root()
	for !disk.Exists(filepath.Join(top, ".git")) {
		if top == filepath.Dir(top) {
			return nil
		}
		top = filepath.Dir(top)
	}
	repo := s.repos.at(top)
	if repo.lender == nil && !repo.sha256 && len(repo.index.files) > 0 {
		repo.lender = openLender(ctx, repo, s.policy.Root(), s.policy.Environ())
	}
	return repo
}

// openLender returns nil if git is missing, or won't read the repository.
func openLender(ctx context.Context, repo *repository, root string, env []string) *lender {
	env = slices.DeleteFunc(env, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	git, err := safegit.Open(ctx, repo.top, append(env, "GIT_NO_REPLACE_OBJECTS=1"))
	if err != nil || git.Top != repo.top {
		return nil
	}
	config, err := git.Output(ctx, "config", "--list", "--null")
	if err != nil {
		return nil
	}
	home, _ := os.UserHomeDir()
	l := &lender{git: git, attributeFiles: []string{
		filepath.Join(repo.commonDir, "info", "attributes"), "/etc/gitattributes",
		filepath.Join(home, ".config", "git", "attributes"), filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "git", "attributes"),
	}}
	for dir := root; dir != repo.top; {
		dir = filepath.Dir(dir)
		l.attributeFiles = append(l.attributeFiles, filepath.Join(dir, attributesName))
	}
	for setting := range strings.SplitSeq(config, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		switch key {
		case "core.autocrlf":
			l.autoCRLF = value != "false"
		case "core.attributesfile":
			l.attributeFiles = append(l.attributeFiles, strings.Replace(value, "~/", home+"/", 1))
		}
	}
	return l
}

const attributesName = ".gitattributes"

// mayConvert reports whether a setting from outside the project may make a clean file differ from its blob.
func (l *lender) mayConvert() bool {
	return l.autoCRLF || slices.ContainsFunc(l.attributeFiles, attributesConvert)
}

func attributesConvert(path string) bool {
	for word := range strings.FieldsSeq(readText(path)) {
		name, _, _ := strings.Cut(word, "=")
		switch name {
		case "text", "eol", "crlf", "filter", "ident", "working-tree-encoding":
			return true
		}
	}
	return false
}

// copyBlobs copies blobs to the store. The caller finds out which are still missing.
func (l *lender) copyBlobs(ctx context.Context, ids []string, to objects) {
	reader, writer := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		input := strings.NewReader(strings.Join(ids, "\n") + "\n")
		writer.CloseWithError(l.git.Feed(ctx, input, writer, "cat-file", "--batch"))
	})
	defer running.Wait()
	defer reader.Close()
	output := bufio.NewReader(reader)
	for range ids {
		header, err := output.ReadString('\n')
		if err != nil {
			return
		}
		var id, kind string
		var size int
		if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
			continue // "missing"
		}
		if size > content.MaxFile {
			_, _ = output.Discard(size + 1) // an error comes again with the next header
			continue
		}
		data := make([]byte, size+1)
		if _, err := io.ReadFull(output, data); err != nil {
			return
		}
		_ = to.put(identify(data[:size]).String(), data[:size])
	}
}
