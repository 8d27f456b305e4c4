package script

import (
	"os"
	"slices"
	"strings"
)

func (a *analyzer) gitDanger(part *Part, sub word, args []word) {
	if reason := gitDestroys(sub.value, args); reason != "" {
		part.raise(Destructive, reason)
	}
	if oneOf(sub.value, "push reset clean rm checkout") {
		mayHideOptions(part, args)
	}
	// A rule with a wildcard covers what follows only if it names the word.
	restoresFiles := sub.value == "restore" && (!hasOption(args, "S", "staged") || hasOption(args, "W", "worktree"))
	if restoresFiles || oneOf(sub.value, "prune filter-branch filter-repo") {
		part.exceed(sub.source, "it discards work")
	}
	for i, arg := range args {
		one := []word{arg}
		namesBranch := i > 0 && oneOf(args[i-1].value, "-b -B --orphan")
		switch {
		case discardsWork(sub.value, arg), restoresFiles && arg.value == ".", sub.value == "checkout" && !namesBranch && a.namesFiles(arg):
			part.exceed(arg.source, "it discards work")
		case len(arg.value) > 4 && hasOption(one, "", "upload-pack", "receive-pack", "exec", "extcmd"),
			sub.value == "rebase" && hasOption(one, "x"):
			part.exceed(arg.source, arg.value+" runs another program")
		}
	}
}

// gitDestroys says how a subcommand loses work beyond recovery, if it does.
func gitDestroys(sub string, args []word) string {
	forced := hasOption(args, "f", "force")
	switch sub {
	case "push":
		marked := slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.value, "+") || strings.HasPrefix(w.value, ":") })
		if marked || hasOption(args, "fd", "force", "force-with-lease", "mirror", "delete", "prune") {
			return "it overwrites or deletes remote history"
		}
	case "reset":
		if hasOption(args, "", "hard") {
			return "it discards uncommitted work"
		}
	case "clean":
		dry := hasWord(args[:min(1, len(args))], "-n --dry-run -nd -fn -nf -fdn -ndf -nfd") && !hasOption(args, "", "no-dry-run")
		if forced && !dry {
			return "it is a forced delete of untracked files"
		}
	case "rm":
		if forced && (!hasWord(args, "--cached") || hasOption(args, "", "no-cached")) {
			return "it deletes files with their uncommitted changes"
		}
	case "worktree", "submodule":
		if forced && hasWord(args, "remove deinit") {
			return "it deletes a working tree with its uncommitted changes"
		}
	case "read-tree":
		if hasOption(args, "", "reset") && hasOption(args, "u") {
			return "it discards uncommitted work"
		}
	}
	return ""
}

// discardsWork reports whether a word makes a subcommand overwrite changes, or drop commits or the way back to them.
func discardsWork(sub string, arg word) bool {
	one := []word{arg}
	switch sub {
	case "checkout", "switch":
		return hasOption(one, "fBC", "force", "force-create", "discard-changes", "ours", "theirs", "pathspec-from-file") ||
			oneOf(arg.value, "-- .")
	case "branch":
		return hasOption(one, "DMCf", "force")
	case "mv", "checkout-index", "submodule":
		return hasOption(one, "f", "force")
	case "stash", "reflog":
		return oneOf(arg.value, "drop clear expire delete")
	case "reset":
		return hasOption(one, "", "merge")
	case "merge", "rebase", "cherry-pick", "revert", "am":
		return hasOption(one, "", "abort", "skip")
	case "gc":
		return hasOption(one, "", "prune")
	case "update-ref":
		return hasOption(one, "d", "stdin")
	}
	return false
}

// namesFiles reports whether git may take a word for paths, and not for a branch.
func (a *analyzer) namesFiles(arg word) bool {
	if arg.isOption() || arg.dynamic {
		return false
	}
	exists := func(place Place) bool {
		_, err := os.Lstat(place.Abs)
		return err == nil
	}
	return strings.ContainsAny(arg.value, "*?[:") || slices.ContainsFunc(a.places(arg.value), exists)
}
