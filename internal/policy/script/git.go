package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy/safegit"
)

func (a *analyzer) git(part *Part, args []word) {
	dirs := a.dirs
	defer func() { a.dirs = dirs }()
	plain := true
	for len(args) > 0 && args[0].isOption() {
		skip := 1
		switch option := args[0]; {
		case oneOf(option.value, "--no-pager -P --no-optional-locks"):
			// These options are harmless.
		case option.value == "--version" && len(args) == 1:
			part.raise(ReadOnly, "")
			part.Family = ""
			return
		case option.value == "-C" && len(args) > 1:
			a.names(part, args[1])
			var moved []string
			for _, place := range a.places(args[1].value) {
				moved = append(moved, place.Abs)
			}
			a.dirs, skip = moved, 2
		default:
			plain = false
			part.exceed(option.source, "git's "+option.value+" can start a program")
			if oneOf(option.value, "-c --git-dir --work-tree --namespace --config-env") {
				skip = 2
			}
		}
		args = args[min(skip, len(args)):]
	}
	if len(args) == 0 || args[0].dynamic {
		part.raise(Other, "git's subcommand is not known")
		part.Family, part.Opaque = "", len(args) > 0
		return
	}
	short := part.Family + " " + spell(args)
	part.Aliases = append(part.Aliases, "git "+spell(args))
	if plain && part.Class == Neutral {
		part.Forms = append(part.Forms, short)
	}
	part.Family = a.family(part.Family, "git", args)
	if !a.gitReader(part, args[0].value, args[1:]) {
		part.raise(Other, "git "+args[0].value+" can change the repository")
		a.mentions(part, args[1:])
	}
	a.gitDanger(part, args[0], args[1:])
	i := slices.IndexFunc(args, func(w word) bool { return oneOf(w.value, "foreach run") })
	if i > 0 && oneOf(args[0].value, "submodule bisect") {
		part.exceed(args[i].source, "it runs another command")
		rest := args[i+1:]
		for len(rest) > 0 && rest[0].isOption() {
			rest = rest[1:]
		}
		a.evaluate(part, rest, "git")
	}
}

const (
	gitPatchOptions = "patch unified word-diff color-words function-context check "
	gitNameOptions  = "stat numstat shortstat name-only name-status summary compact-summary dirstat no-patch quiet "
	gitDiffOptions  = gitPatchOptions + gitNameOptions + `cached staged color no-color no-ext-diff no-textconv
		exit-code diff-filter find-renames no-renames
		ignore-all-space ignore-space-change ignore-blank-lines minimal patience histogram merge-base `
	gitLogOptions = `oneline graph decorate no-decorate all branches tags remotes format pretty abbrev abbrev-commit
		reverse first-parent merges no-merges
		follow left-right count topo-order date-order date: max-count: skip: since: until: after: before: author: committer: grep: `
	gitListOptions = "list all remotes verbose show-current merged no-merged contains points-at color no-color sort: format:"
)

// gitUsage gives the reading options of a subcommand. With operands or other
// options, those marked as listing change things instead.
func gitUsage(sub string) (u usage, listing, ok bool) {
	switch sub {
	case "status":
		u = usage{short: "sbzu?", long: "short branch porcelain long untracked-files ignored show-stash"}
	case "diff":
		u = usage{short: "pubwzsU?M?", long: gitDiffOptions}
	case "log", "show", "rev-list", "shortlog":
		u = usage{short: "pubwzsiEU?M?n:S:G:", long: gitDiffOptions + gitLogOptions}
		if sub == "shortlog" {
			u.short = "sne"
		}
	case "blame":
		u = usage{short: "wselL:", long: "porcelain line-porcelain date:"}
	case "grep":
		u = usage{
			short: "nilLcwvEFPIhHoqA:B:C:e:",
			long:  "line-number ignore-case count cached name-only files-with-matches fixed-strings extended-regexp word-regexp",
		}
	case "ls-files", "ls-tree":
		u = usage{
			short: "cdmoistrlz",
			long:  "cached deleted modified others ignored stage exclude-standard name-only full-name error-unmatch",
		}
	case "rev-parse", "merge-base", "describe", "show-ref", "check-ignore":
		u = usage{
			short: "qv",
			long: "abbrev-ref short verify quiet show-toplevel show-prefix " +
				"git-dir is-inside-work-tree is-ancestor tags heads always long abbrev",
		}
	case "branch", "tag":
		u, listing = usage{short: "arvl", long: gitListOptions}, true
		if sub == "tag" {
			u.short = "ln?"
		}
	case "remote", "stash", "worktree", "reflog":
		u, listing = usage{short: "v", long: "verbose porcelain oneline"}, true
	default:
		return u, false, false
	}
	u.permutes = true
	return u, listing, true
}

// gitReader classes a subcommand that reads, and reports whether it is one.
func (a *analyzer) gitReader(part *Part, sub string, words []word) bool {
	u, listing, ok := gitUsage(sub)
	if !ok {
		return false
	}
	var trial Part
	args := a.scan(&trial, u, words)
	if listing && (trial.Class > ReadOnly || !onlyLists(sub, words, args)) {
		return false
	}
	for _, word := range trial.Beyond {
		part.exceed(word, trial.Reason)
	}
	operands := args.operands
	if sub == "grep" && !args.has("e") && len(operands) > 0 {
		operands = operands[1:]
	}
	content := oneOf(sub, "blame grep") || oneOf(sub, "diff show log") && args.has("p u U S G "+gitPatchOptions) ||
		oneOf(sub, "diff show") && !args.has("s "+gitNameOptions)
	for _, operand := range operands {
		a.names(part, operand)
		if content || sub == "show" {
			a.secret(part, operand)
		}
	}
	part.raise(ReadOnly, "")
	if part.Class > ReadOnly || a.SkipSlowChecks {
		return true
	}
	for _, dir := range a.dirs {
		a.repository(part, dir, gitRead{sub, words, operands, content})
	}
	return true
}

func onlyLists(sub string, words []word, args arguments) bool {
	switch sub {
	case "branch", "tag":
		return len(args.operands) == 0 || args.has("l list merged no-merged contains points-at")
	case "remote", "reflog":
		return len(args.operands) == 0
	}
	return len(args.operands) == 1 && words[0].value == "list"
}

type gitRead struct {
	sub             string
	words, operands []word
	// content is set if the command shows what files hold.
	content bool
}

// probeTimeout is the time limit for a program that is asked what a command would read.
const probeTimeout = 10 * time.Second

// repository checks what a reading command would start or show there.
func (a *analyzer) repository(part *Part, dir string, read gitRead) {
	ctx, cancel := context.WithTimeout(a.ctx, probeTimeout)
	defer cancel()
	repo, err := safegit.Open(ctx, dir, a.Env)
	if err != nil {
		// With no repository git only complains, but its diff compares any two folders.
		if !strings.Contains(err.Error(), "not a git repository") || read.sub == "diff" && len(read.operands) > 0 {
			part.raise(Other, err.Error())
		}
		return
	}
	a.script.Files = append(a.script.Files, repo.Files...)
	if risk, err := repo.Risk(ctx); err != nil {
		part.raise(Other, err.Error())
	} else if risk != "" {
		part.raise(Other, "this repository can start a program through "+risk)
	}
	// In a monorepo's subfolder, history may be read, but not the other folders' files.
	inSubfolder := a.Locate(repo.Top).Outside
	if inSubfolder && oneOf(read.sub, "status diff grep ls-files") {
		part.raise(Other, "the repository reaches outside the project")
	}
	files, err := shownFiles(ctx, repo, dir, read)
	if err != nil {
		part.raise(Other, err.Error())
	}
	for _, file := range files {
		if a.Protected(file) {
			part.exceed(a.show(file), "it would show "+a.show(file)+", which is protected")
			return
		}
		if inSubfolder && !disk.Within(a.Root, file) {
			part.raise(Other, "it would show "+file+", which is outside the project")
		}
	}
}

// shownFiles asks git which files' content a command would show.
func shownFiles(ctx context.Context, repo *safegit.Repo, dir string, read gitRead) (files []string, err error) {
	if !read.content && read.sub != "show" {
		return nil, nil
	}
	var probe, paths []string
	for _, operand := range read.operands {
		if _, err := os.Lstat(filepath.Join(dir, operand.value)); err == nil && read.sub != "grep" {
			continue
		}
		if colon := strings.LastIndexByte(operand.value, ':'); colon >= 0 {
			name := operand.value[colon+1:]
			files = append(files, filepath.Join(repo.Top, name), filepath.Join(dir, name))
		} else if kind, _ := repo.Output(ctx, "cat-file", "-t", operand.value); kind == "blob\n" {
			return nil, errors.New("there is no telling which files it would show")
		} else if read.sub == "grep" && kind != "" {
			probe = append(probe, "--with-tree="+operand.value)
		} else {
			paths = append(paths, operand.value)
		}
	}
	switch {
	case !read.content || read.sub == "blame" || len(files) > 0 && len(files) == 2*len(read.operands) && read.sub == "show":
		return files, nil
	case read.sub == "grep" && len(probe) > 1:
		return nil, errors.New("there is no telling which files it would show")
	case read.sub == "grep":
		if len(files) > 0 { // a pathspec with a colon may widen the search
			paths = []string{":/"}
		}
		probe = slices.Concat([]string{"ls-files", "-z", "--full-name"}, probe, []string{"--"}, paths)
	default:
		words := slices.DeleteFunc(values(read.words), func(w string) bool {
			return oneOf(w, "--graph --check --exit-code --quiet --name-status --no-patch -s")
		})
		end := slices.IndexFunc(words, func(w string) bool { _, err := os.Lstat(filepath.Join(dir, w)); return w == "--" || err == nil })
		if end < 0 {
			end = len(words)
		}
		namesOnly := []string{"--format=", "--name-only", "--no-renames", "-z"}
		probe = slices.Concat([]string{read.sub}, words[:end], safegit.DiffOptions(), namesOnly, words[end:])
	}
	names, err := repo.Output(ctx, probe...)
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 || r == '\n' }) {
		files = append(files, filepath.Join(repo.Top, name))
	}
	return files, err
}
