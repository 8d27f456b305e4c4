package script

import (
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// reader classes a program that reads, and reports whether name is one.
func (a *analyzer) reader(part *Part, name string, args []word) bool {
	switch name {
	case ":", "true", "false", "exit":
		return true
	case "set":
		if len(args) == 0 || slices.ContainsFunc(args, func(w word) bool {
			return w.value != "pipefail" && (!w.isOption() || strings.Trim(w.value, "-euo") != "")
		}) {
			part.raise(Other, "it changes how later programs run")
		}
		return true
	case "echo", "sleep", "seq", "yes", "tr", "basename", "dirname", "pwd",
		"whoami", "id", "uname", "nproc", "which", "type", "command", "expr":
		// Their arguments are not files to read.
	case "printf":
		if printfMayAssign(args) {
			part.exceed(args[0].source, "printf can set a variable")
		}
	case "test", "[":
		for _, arg := range args {
			a.names(part, arg)
			if oneOf(arg.value, "-v -R") {
				part.exceed(arg.source, "testing a variable's name can run a command")
			}
		}
	case "find":
		a.find(part, args)
	case "grep", "egrep", "fgrep", "rg":
		a.grep(part, name, args)
	case "sed":
		a.sed(part, args)
	default:
		u, ok := fileReader(name)
		if !ok {
			return false
		}
		a.operands(part, name, a.scan(part, u, args))
		if i := slices.IndexFunc(args, func(w word) bool { return strings.HasPrefix(w.value, "@") }); i >= 0 && name == "strings" {
			part.exceed(args[i].source, "it reads options from "+args[i].value[1:])
		}
	}
	part.raise(ReadOnly, "")
	return true
}

// asksVersion reports whether a well-known tool is only asked for its version.
// One in the home folder may be a version manager's, which the project can steer.
func (a *analyzer) asksVersion(name string, args []word) bool {
	asks := len(args) == 1 && (name == "go" && args[0].value == "version" || name == "java" && args[0].value == "-version" ||
		args[0].value == "--version" &&
			oneOf(name, "bash node python python3 ruby perl java gcc g++ clang make cmake rg jq grep sed tar curl"))
	if !asks {
		return false
	}
	found, _ := a.lookPath(name)
	return !disk.Within(a.Home, found)
}

// printfMayAssign reports whether printf's arguments could set a variable: by
// an option such as -v, or by a format that has %n or isn't known yet.
func printfMayAssign(args []word) bool {
	if len(args) == 0 {
		return false
	}
	first := args[0]
	if first.dynamic || setsVariable(first.value) {
		return true
	}
	if first.value != "--" {
		return first.isOption()
	}
	return len(args) > 1 && (args[1].dynamic || setsVariable(args[1].value))
}

// setsVariable looks for %n in a format.
func setsVariable(format string) bool {
	for _, verb := range strings.Split(format, "%")[1:] {
		if strings.HasPrefix(strings.TrimLeft(verb, "0123456789.*-+ #'hjlLtz"), "n") {
			return true
		}
	}
	return false
}

func fileReader(name string) (u usage, ok bool) {
	switch name {
	case "cat":
		u = usage{short: "AbeEnstTuv", long: "number number-nonblank squeeze-blank show-all show-ends show-tabs"}
	case "head", "tail":
		u = usage{short: "c:n:qvzfF", long: "bytes: lines: quiet verbose follow"}
	case "wc":
		u = usage{short: "clmwL", long: "bytes chars lines words max-line-length"}
	case "ls":
		u = usage{
			short: "aAbBcCdfFgGhHiklmnNopqQrRsStuUvxX",
			long: "all almost-all color classify directory human-readable " +
				"recursive reverse sort: time-style: group-directories-first full-time",
		}
	case "tree":
		u = usage{short: "adfFhipsCDnL:I:P:", long: "dirsfirst noreport gitignore prune du charset:", apart: true}
	case "du":
		u = usage{short: "abchkmsxd:", long: "all apparent-size human-readable summarize total max-depth: exclude:"}
	case "stat":
		u = usage{short: "Ltfc:", long: "format: printf: dereference terse"}
	case "file":
		u = usage{short: "bhiIkL", long: "brief mime mime-type mime-encoding"}
	case "realpath", "readlink":
		u = usage{short: "efmnqs", long: "canonicalize relative-to<"}
	case "sort":
		u = usage{
			short: "bcCdfghiMnrRsuVzk:t:",
			long:  "reverse unique numeric-sort human-numeric-sort version-sort ignore-case stable key: field-separator:",
		}
	case "uniq":
		u = usage{short: "cdDiuf:s:w:", long: "count repeated unique ignore-case"}
	case "cut":
		u = usage{short: "snb:c:d:f:", long: "bytes: characters: delimiter: fields: complement only-delimited output-delimiter:"}
	case "paste", "column":
		u = usage{short: "tsxd:", long: "serial table"}
		if name == "column" {
			u.short = "txs:"
		}
	case "nl":
		u = usage{short: "b:n:s:v:w:"}
	case "tac", "rev", "comm", "cksum", "md5sum", "sha1sum", "sha256sum", "sha512sum":
		// These take files, and no option of theirs is known.
	case "shasum":
		u = usage{short: "a:"}
	case "fold":
		u = usage{short: "sw:"}
	case "strings":
		u = usage{short: "an:"}
	case "base64":
		u = usage{short: "dw:", long: "decode wrap:"}
	case "od":
		u = usage{short: "abcdovxA:j:N:t:"}
	case "hexdump", "xxd":
		u = usage{short: "Cpn:s:l:", apart: true}
	case "cmp":
		u = usage{short: "bls", long: "silent quiet"}
	case "diff":
		u = usage{
			short: "abBciNpqrsuwyU:",
			long:  "brief recursive unified color new-file side-by-side ignore-all-space ignore-case strip-trailing-cr",
		}
	case "date":
		u = usage{short: "uRI?", long: "utc iso-8601 rfc-3339: date:"}
	case "jq":
		u = usage{
			short:    "acCeMnrRjsS",
			long:     "raw-output raw-input compact-output slurp sort-keys null-input exit-status tab indent:",
			permutes: true,
		}
	default:
		return u, false
	}
	return u, true
}

// operands checks the files of a program that [fileReader] knows.
func (a *analyzer) operands(part *Part, name string, args arguments) {
	for i, operand := range args.operands {
		switch {
		case name == "date":
			if !strings.HasPrefix(operand.value, "+") {
				part.exceed(operand.source, "it sets the clock")
			}
		case name == "jq" && i == 0:
			separates := func(r rune) bool { return r != '.' && (r|0x20 < 'a' || r|0x20 > 'z') }
			for piece := range strings.FieldsFuncSeq(operand.value, separates) {
				if first, _, _ := strings.Cut(piece, "."); oneOf(first, "env ENV import include modulemeta") {
					part.exceed(operand.source, "the filter reads more than its input")
				}
			}
		case oneOf(name, "uniq xxd") && i > 0:
			part.exceed(operand.source, "it writes "+operand.value)
		case oneOf(name, "ls tree du stat realpath readlink"):
			a.names(part, operand)
		case name == "diff":
			a.readsTree(part, operand, search{followLinks: true})
		default:
			a.reads(part, operand)
		}
	}
	if len(args.operands) == 0 && oneOf(name, "ls tree du") {
		a.names(part, word{value: ".", source: "."})
	}
}

func (a *analyzer) grep(part *Part, name string, words []word) {
	const shared = `ignore-case invert-match word-regexp line-regexp fixed-strings count
		files-with-matches files-without-match only-matching
		quiet line-number with-filename no-filename no-messages text null byte-offset
		regexp: file< max-count: after-context: before-context: `
	u := usage{permutes: true, short: "abcEFGhHiIlLnoPqrRsvwxzZA:B:C:e:f<m:",
		long: shared +
			"context= color colour recursive extended-regexp perl-regexp line-buffered binary-files: include: exclude: exclude-dir:"}
	if name == "rg" {
		u.short = "abcFHiIlLnNopPqsSuUvwx0.A:B:C:e:f<g:m:M:r:t:T:d:"
		u.long = shared + `context: color: smart-case case-sensitive hidden no-ignore follow heading no-heading
			no-line-number column vimgrep json files
			multiline pcre2 stats trim count-matches glob: iglob: type: type-not: max-depth: max-columns: sort: replace:`
	}
	args := a.scan(part, u, words)
	files := args.operands
	if !args.has("e f regexp file files") && len(files) > 0 {
		if files[0].dynamic {
			a.names(part, files[0])
		}
		files = files[1:]
	}
	recursive := name == "rg" || args.has("r R recursive")
	if len(files) == 0 && recursive && (name != "rg" || !a.piped || args.has("f file")) {
		files = []word{{value: ".", source: "."}}
	}
	s := search{followLinks: args.has("R") || name == "rg" && args.has("L follow"),
		include: args.all("include"), exclude: args.all("exclude"), skipDir: args.all("exclude-dir")}
	for _, file := range files {
		switch {
		case args.has("files"):
			a.names(part, file)
			if s.followLinks {
				part.exceed(file.source, "it follows links")
			}
		case name == "rg" && !s.followLinks:
			a.ripgrepReads(part, file, args)
		case recursive:
			a.readsTree(part, file, s)
		default:
			a.reads(part, file)
		}
	}
}

func (a *analyzer) find(part *Part, args []word) {
	paths := 0
	for ; paths < len(args) && !args[paths].isOption() && !oneOf(args[paths].value, "( !"); paths++ {
		a.names(part, args[paths])
	}
	if paths == 0 {
		a.names(part, word{value: ".", source: "."})
	}
	for i := paths; i < len(args); i++ {
		switch arg := args[i]; {
		case oneOf(arg.value, `( ) ! , -not -a -and -o -or -print -print0 -ls -prune
			-quit -empty -depth -xdev -readable -writable -executable -true -false`):
			// These are harmless and take no value.
		case oneOf(arg.value, `-name -iname -path -ipath -wholename -regex -iregex -regextype -type
			-maxdepth -mindepth -size -perm -user -group
			-mtime -mmin -atime -amin -ctime -cmin -newermt -links -printf -newer`):
			i++
			if i < len(args) && (args[i].dynamic || arg.value == "-newer") {
				a.names(part, args[i])
			}
		case oneOf(arg.value, "-exec -execdir -ok -okdir"):
			part.exceed(arg.source, "it runs another command")
			length := slices.IndexFunc(args[i+1:], func(w word) bool { return oneOf(w.value, "; +") })
			if length < 0 {
				length = len(args) - i - 1
			}
			a.start(part, args[i+1:i+1+length])
			i += length + 1
		default:
			part.exceed(arg.source, "find's "+arg.value+" may do more than read")
		}
	}
}
