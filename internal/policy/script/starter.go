package script

import (
	"slices"
	"strings"
)

// starter classes a program that runs what its arguments say, and reports
// whether name is one.
func (a *analyzer) starter(part *Part, name string, args []word) bool {
	family := strings.TrimRight(name, "0123456789.-")
	switch {
	case oneOf(family, "sh bash dash ash zsh ksh mksh fish csh tcsh rbash"):
		a.shell(part, args)
	case oneOf(name, "eval watch trap"):
		a.evaluate(part, args, name)
	case oneOf(name, "cmd powershell pwsh"):
		if i := slices.IndexFunc(args, func(w word) bool { return oneOf(strings.ToLower(w.value), "/c //c /k -c -command") }); i >= 0 {
			a.evaluate(part, args[i+1:], name)
		}
	case oneOf(family, `python pypy ipython node nodejs deno bun ruby irb perl php lua luajit tclsh wish rscript r julia java groovy scala
		awk gawk mawk nawk ed ex expect osascript gdb guile racket sbcl erl elixir ghci runghc
		m dc npx bunx uvx tsx ts-node source ssh`) || name == ".":
		// An interpreter: its code can't be analysed, so it gets the class below.
	case name == "command" && len(args) > 0 && oneOf(args[0].value, "-v -V"):
		return false
	default:
		return a.wrapper(part, name, args)
	}
	part.raise(Code, name+" runs code that rind can't see into")
	part.Family = ""
	a.mentions(part, args)
	return true
}

func (a *analyzer) shell(part *Part, args []word) {
	inline, source := false, a.input
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case oneOf(arg.value, "--rcfile --init-file"):
			i++
		case strings.HasPrefix(arg.value, "--"):
			// Other long options take no value.
		case arg.isOption() || strings.HasPrefix(arg.value, "+"):
			inline = inline || strings.Contains(arg.value, "c")
			i += strings.Count(strings.ToLower(arg.value), "o")
		case inline:
			a.evaluate(part, args[i:i+1], "sh")
			return
		case source == "" && arg.value != "-" && !isStream(arg.value):
			return // a script in a file
		}
	}
	part.Opaque = part.Opaque || source == ""
	part.Inner = append(part.Inner, a.nested(func() { a.parse(source) })...)
}

// evaluate analyses arguments that a program joins and reads as a command.
func (a *analyzer) evaluate(part *Part, args []word, name string) {
	for name == "watch" && len(args) > 0 && (args[0].isOption() || strings.Trim(args[0].value, "0123456789.") == "") {
		args = args[1:]
	}
	texts := values(args)
	for i, arg := range args {
		if arg.dynamic {
			part.Opaque = true
			texts[i] = strings.Trim(arg.source, `"`)
		}
	}
	part.Inner = append(part.Inner, a.nested(func() { a.parse(strings.Join(texts, " ")) })...)
}

// wrapperSyntax gives a wrapper's options that take a value, and the number of
// operands before the command.
func wrapperSyntax(name string) (valued string, operands int, ok bool) {
	switch name {
	case "env":
		return "-u -C -a --unset --chdir --argv0", 0, true
	case "xargs", "parallel":
		return "-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --max-chars", 0, true
	case "timeout":
		return "-s -k --signal --kill-after", 1, true
	case "nice", "ionice":
		return "-n -c --adjustment --class", 0, true
	case "stdbuf", "time", "strace", "ltrace":
		return "-i -o -e -f --output --format", 0, true
	case "exec":
		return "-a", 0, true
	case "flock", "taskset", "chrt":
		return "-w -E --timeout", 1, true
	case "command", "builtin", "nohup", "setsid", "busybox", "toybox", "unshare",
		"setpriv", "fakeroot", "caffeinate", "unbuffer", "valgrind", "xvfb-run", "script", "wsl":
		return "", 0, true
	}
	return "", 0, false
}

func (a *analyzer) wrapper(part *Part, name string, args []word) bool {
	valued, operands, ok := wrapperSyntax(name)
	if !ok {
		return false
	}
	part.Family = ""
	rest, bare := args, true
	for len(rest) > 0 {
		arg, skip := rest[0], 1
		if line, ok := commandOption(name, rest); ok {
			a.evaluate(part, line, name)
			rest = nil
			break
		}
		if arg.isOption() || name == "env" && (arg.value == "-" || strings.Contains(arg.value, "=")) {
			bare = false
			if oneOf(arg.value, valued) && (name != "strace" || arg.value != "-f") {
				skip = 2
			}
		} else {
			operands--
			if operands < 0 {
				break
			}
		}
		bare = bare && !arg.dynamic
		rest = rest[min(skip, len(rest)):]
	}
	inner := a.start(part, rest)
	// These change when a command ends, not what it does.
	if oneOf(name, "timeout nice") && bare && len(rest) > 0 && part.Class == Neutral && inner.Class != Unknown {
		part.raise(max(inner.Class, ReadOnly), inner.Reason)
		part.Forms = append(part.Forms, inner.Forms...)
		part.Beyond, part.Outside = inner.Beyond, inner.Outside
		return true
	}
	part.raise(Code, name+" runs another command")
	a.mentions(part, args)
	return true
}

// commandOption returns the command line that a wrapper's next option holds.
func commandOption(name string, args []word) ([]word, bool) {
	options := []string{"-c", "--command="}
	if name == "env" {
		options = []string{"-S", "--split-string=", "--split-string"}
	} else if !oneOf(name, "flock script") {
		return nil, false
	}
	for _, option := range options {
		if rest, ok := strings.CutPrefix(args[0].value, option); ok {
			return append([]word{args[0].with(rest)}, args[1:]...), true
		}
	}
	return nil, false
}

// start adds a command that the part starts, and returns it.
func (a *analyzer) start(part *Part, words []word) (inner Part) {
	if len(words) == 0 {
		return inner
	}
	part.Inner = append(part.Inner, a.nested(func() {
		if a.step() {
			a.program(&inner, words)
			a.add(inner)
		}
	})...)
	part.Opaque = part.Opaque || inner.Opaque
	return inner
}
