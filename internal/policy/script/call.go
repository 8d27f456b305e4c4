package script

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call adds a simple command. For cd, it returns the folders that it leads to.
func (a *analyzer) call(call *syntax.CallExpr, input string, piped bool) []string {
	var part Part
	var settings, written []string
	for _, assign := range call.Assigns {
		a.walk(assign)
		written = append(written, a.text(assign))
		if !a.harmlessAssignment(assign) {
			settings = append(settings, a.text(assign))
		}
	}
	for _, arg := range call.Args {
		written = append(written, a.text(arg))
	}
	part.Forms = []string{strings.Join(written, " ")}
	args := a.words(&part, call.Args)
	a.input, a.piped = input, piped
	var moved []string
	if len(args) > 0 {
		moved = a.program(&part, args)
	}
	if len(settings) > 0 {
		part.raise(Other, settings[0]+" changes how programs run")
		part.Aliases = append(part.Aliases, part.Forms[1:]...)
		part.Forms, part.Family = part.Forms[:1], ""
	}
	a.add(part)
	return moved
}

func (a *analyzer) harmlessAssignment(assign *syntax.Assign) bool {
	if assign.Name == nil || assign.Index != nil || assign.Array != nil {
		return false
	}
	value := word{}
	if assign.Value != nil {
		value = word{value: a.text(assign.Value), dynamic: !a.static(assign.Value.Parts)}
	}
	name := assign.Name.Value
	// A lower-case name reaches the program too when it is set for one command.
	return harmlessSetting(name, value) || a.harmlessVariable(name) && !strings.Contains(name, "proxy") && !strings.Contains(name, "config")
}

// commandName folds the ways to name one program.
func commandName(written string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(written, `\`, "/")))
	for _, extension := range []string{".exe", ".com", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// program sets the class of a part that runs a program.
func (a *analyzer) program(part *Part, words []word) (moved []string) {
	first, args := words[0], words[1:]
	name := commandName(first.value)
	part.Forms = append(part.Forms, spell(words))
	part.Aliases = append(part.Aliases, spell(append([]word{{value: name}}, args...)))
	if first.dynamic {
		part.raise(Other, "the program is only known when it runs")
		part.Opaque = true
	}
	part.Family = spell(words[:1])
	installed := !first.dynamic && a.installed(part, first.value)
	switch {
	case name == "cd" && first.value == name:
		return a.cd(part, args)
	case name == "git":
		a.git(part, args)
	case installed && a.asksVersion(first.value, args):
		part.raise(ReadOnly, "")
		part.Family = spell(words)
	case a.starter(part, name, args):
		// starter has set the class.
	case installed && a.reader(part, first.value[strings.LastIndexByte(first.value, '/')+1:], args):
		// reader has set the class.
	default:
		if changesThings(name) {
			part.raise(Other, name+" can change files or use the network")
			for _, arg := range args {
				a.changes(part, arg)
			}
		}
		part.raise(Unknown, "rind doesn't know "+name)
		a.mentions(part, args)
		part.Family = a.family(part.Family, name, args)
	}
	a.danger(part, name, args)
	return nil
}

// installed reports whether a name starts the machine's program of that name.
func (a *analyzer) installed(part *Part, name string) bool {
	if oneOf(name, ": true false echo printf test [ cd pwd type command set exit") {
		return true
	}
	found, ours := a.lookPath(path.Base(name))
	if strings.ContainsAny(name, `/\`) {
		if places := a.places(name); !filepath.IsAbs(name) || places[0].Abs != found || !a.Locate(filepath.Dir(name)).Outside {
			ours = true
		}
	}
	if ours {
		part.raise(Code, name+" is not one of the machine's own programs")
	} else if found != "" && !slices.Contains(a.script.Files, found) {
		a.script.Files = append(a.script.Files, found)
	}
	return !ours
}

func (a *analyzer) cd(part *Part, args []word) []string {
	moved := a.anywhere()
	if len(args) != 1 || args[0].dynamic || strings.HasPrefix(args[0].value, "-") || a.loops > 0 {
		part.raise(Other, "there is no telling where cd leads")
	} else {
		moved = nil
		a.reads(part, args[0])
		for i, place := range a.places(args[0].value) {
			plain := filepath.Clean(args[0].value)
			if !filepath.IsAbs(plain) {
				plain = filepath.Join(a.dirs[i], plain)
			}
			// After a link, the shell's ".." and a program's are different folders.
			moved = append(moved, place.Abs, a.Locate(plain).Abs)
			if plain != place.Abs && !filepath.IsAbs(args[0].value) || a.Locate(plain).Abs != place.Abs {
				part.raise(Other, "cd passes through a link")
			} else if plain != place.Abs {
				moved = append(moved, plain)
			}
		}
	}
	moved = a.union(moved, nil)
	a.dirs = a.union(a.dirs, moved)
	return moved
}

// family adds the subcommand to a program's name. It is empty when the
// subcommand can't be told, or runs whatever follows it.
func (a *analyzer) family(program, name string, args []word) string {
	isName := func(i int) bool {
		return i < len(args) && !args[i].dynamic && args[i].value != "" && args[i].value[0] != '-' &&
			strings.Trim(args[i].value, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
	}
	switch {
	case oneOf(name, plainTools):
		return program
	case !isName(0) && oneOf(name, subcommandTools):
		return ""
	case !isName(0):
		return program
	}
	depth := 1
	switch sub := args[0].value; {
	case sub == "run" && oneOf(name, "npm pnpm yarn"), oneOf(name, "gh aws az gcloud"),
		oneOf(sub, "compose container image volume mod tool"),
		name == "git" && oneOf(sub, "remote submodule worktree bisect") && len(args) > 1:
		depth = 2
	}
	if !isName(depth-1) || oneOf(args[depth-1].value, "run exec x dlx eval shell foreach config") {
		return ""
	}
	return program + " " + spell(args[:depth])
}

const (
	plainTools = `touch mkdir rmdir rm unlink cp mv ln install tee truncate chmod chown chgrp dd shred mkfifo mktemp patch
		tar zip unzip gzip gunzip xz bzip2 zstd split rsync scp sftp curl wget nc ncat socat telnet ftp ping dig nslookup host
		kill pkill killall ps top df printenv open xdg-open crontab pytest tox jest vitest tsc eslint prettier gofmt goimports
		rustc rustfmt black mypy gcc g++ cc clang javac cmake ninja vi vim nano less more sqlite3 psql mysql redis-cli
		read mapfile readarray unset alias shopt ulimit umask hash enable pushd popd getopts`
	subcommandTools = `git go cargo rustup npm pnpm yarn pip pip3 pipx uv poetry conda gem bundle composer mvn gradle dotnet swift make just
		docker podman kubectl helm terraform gh aws az gcloud brew apt apt-get dnf yum apk systemctl service launchctl
		hg svn jj rind openmelon ruff golangci-lint reg`
)

func changesThings(name string) bool { return oneOf(name, plainTools) || oneOf(name, subcommandTools) }
