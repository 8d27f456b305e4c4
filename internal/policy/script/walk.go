package script

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walk adds a part for everything under node that does something.
func (a *analyzer) walk(node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			a.statement(node)
			return false
		case *syntax.Comment:
			a.comment(*node)
		case *syntax.CmdSubst:
			if node.TempFile || node.ReplyVar || node.Backquotes && strings.ContainsAny(a.text(node), `\#`) {
				a.opaque(a.text(node), "shells read this substitution in different ways")
			}
		case *syntax.ParamExp:
			a.parameter(node)
		case *syntax.ExtGlob:
			a.opaque(a.text(node), "an extended pattern can hide a command")
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
			// Arithmetic evaluates a variable's text, and any substitution in it.
			if strings.Trim(strings.TrimPrefix(a.text(node), "$"), "0123456789+-*/%()<>= ") != "" {
				a.shellPart(node, "arithmetic on a variable can run a command")
			}
		case *syntax.UnaryTest:
			a.unaryTest(node)
		case *syntax.BinaryTest:
			if strings.HasPrefix(node.Op.String(), "-") {
				a.shellPart(node, "arithmetic on a variable can run a command")
			}
		case *syntax.FuncDecl:
			a.shellPart(node, "a function can stand in for any program")
		case *syntax.DeclClause, *syntax.CoprocClause:
			a.shellPart(node, "it changes how later programs run")
		}
		return a.err == nil
	})
}

func (a *analyzer) shellPart(node syntax.Node, reason string) {
	a.add(Part{Class: Other, Reason: reason, Forms: []string{a.text(node)}})
}

func (a *analyzer) comment(comment syntax.Comment) {
	if strings.HasSuffix(strings.TrimSuffix(comment.Text, "\n"), `\`) {
		a.opaque("#"+comment.Text, "shells end this comment in different places")
	}
}

// statement returns the folders that the shell may be in if the statement succeeds.
func (a *analyzer) statement(s *syntax.Stmt) (onSuccess []string) {
	if !a.step() {
		return a.dirs
	}
	for _, comment := range s.Comments {
		a.comment(comment)
	}
	onlyStderrRedirected := !slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool { return r.N == nil || r.N.Value != "2" })
	piped := s == a.afterPipe && onlyStderrRedirected
	input := ""
	for _, redirect := range s.Redirs {
		input += a.redirect(redirect)
	}
	switch command := s.Cmd.(type) {
	case nil:
		// The statement has only redirections.
	case *syntax.CallExpr:
		onSuccess = a.call(command, input, piped)
	case *syntax.BinaryCmd:
		onSuccess = a.binary(command)
	case *syntax.Subshell:
		dirs := a.dirs
		a.walk(command)
		a.dirs = dirs
	case *syntax.ForClause:
		a.loop(command)
	case *syntax.WhileClause:
		a.loops++
		a.walk(command)
		a.loops--
	default:
		a.walk(command)
	}
	if onSuccess == nil || s.Negated || s.Background {
		return a.dirs
	}
	return onSuccess
}

func (a *analyzer) binary(command *syntax.BinaryCmd) (onSuccess []string) {
	first := a.statement(command.X)
	either := a.dirs
	switch command.Op {
	case syntax.AndStmt:
		a.dirs = first
		onSuccess = a.statement(command.Y)
	case syntax.OrStmt:
		a.statement(command.Y)
	default:
		a.afterPipe = command.Y
		a.statement(command.Y)
	}
	a.dirs = a.union(either, a.dirs)
	return onSuccess
}

// union merges lists of folders. If there are more than a few, the top of the disk stands for them all.
func (a *analyzer) union(x, y []string) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(x, y))))
	if len(all) > maxDirs {
		return a.anywhere()
	}
	return all
}

func (a *analyzer) anywhere() []string {
	return []string{filepath.VolumeName(a.Root) + string(filepath.Separator)}
}

// loop analyses the body once for each item, when the items are few and known.
func (a *analyzer) loop(loop *syntax.ForClause) {
	a.loops++
	defer func() { a.loops-- }()
	items, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		a.walk(loop)
		return
	}
	name := items.Name.Value
	part := Part{Forms: []string{"for " + a.text(items)}}
	if !a.harmlessVariable(name) || loop.Select {
		part.raise(Other, "setting "+name+" changes how programs run")
	}
	values := a.words(&part, items.Items)
	a.add(part)
	if len(values) == 0 || len(values) > 200 || len(a.bound) > 0 || slices.ContainsFunc(values, word.unknown) {
		values = []word{{dynamic: true}}
	}
	for _, value := range values {
		if !value.dynamic {
			a.bound[name] = value.value
		}
		for _, s := range loop.Do {
			a.statement(s)
		}
		delete(a.bound, name)
	}
}

// harmlessVariable reports whether setting a variable leaves programs as they were.
func (a *analyzer) harmlessVariable(name string) bool {
	_, exported := a.getenv(name)
	_, bound := a.bound[name]
	return !exported && !bound && name == strings.ToLower(name) && name != "_" && !oneOf(name, "histchars auto_resume")
}

// harmlessSetting reports whether a variable only changes a program's output or target.
func harmlessSetting(name string, value word) bool {
	return !value.dynamic && !strings.ContainsAny(value.value, `/\$`) && oneOf(name,
		`LANG LC_ALL LC_COLLATE TZ TERM COLUMNS NO_COLOR FORCE_COLOR CI CGO_ENABLED GOOS GOARCH NODE_ENV
		RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE`)
}

func (a *analyzer) parameter(p *syntax.ParamExp) {
	plain := p.Param != nil && !p.Excl && p.Index == nil && p.Slice == nil && p.Repl == nil
	if plain && p.Exp != nil {
		plain = oneOf(p.Exp.Op.String(), ":- - :+ + # ## % %%") && !strings.ContainsAny(a.text(p)[1:], "$`'\"\\(")
	}
	if !plain {
		a.shellPart(p, "this expansion can set a variable or run a command")
		return
	}
	name := strings.ToUpper(p.Param.Value)
	if _, exported := a.getenv(p.Param.Value); exported && slices.ContainsFunc(
		[]string{"KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH", "URL", "DSN"},
		func(hint string) bool { return strings.Contains(name, hint) }) {
		a.shellPart(p, "$"+p.Param.Value+" may hold a secret")
	}
}

func (a *analyzer) unaryTest(test *syntax.UnaryTest) {
	operand, isWord := test.X.(*syntax.Word)
	if !isWord || oneOf(test.Op.String(), "-n -z !") {
		return
	}
	part := Part{Class: ReadOnly, Forms: []string{"[[ " + a.text(test) + " ]]"}}
	if oneOf(test.Op.String(), "-v -R") {
		part.raise(Other, "testing a variable's name can run a command")
	}
	for _, w := range a.expand(&part, operand) {
		a.names(&part, w)
	}
	a.add(part)
}

// redirect adds a part for a redirection that touches a file, and returns the
// text of one that feeds the command.
func (a *analyzer) redirect(r *syntax.Redirect) (input string) {
	op := r.Op.String()
	if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
		a.shellPart(r.N, "the redirection sets a variable")
	}
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		if r.Hdoc == nil {
			return ""
		}
		a.walk(r.Hdoc)
		body := a.text(r.Hdoc)
		if !strings.ContainsAny(a.text(r.Word), `'"\`) && strings.Contains(body, "\\\n") || strings.Contains(a.text(r.Word), "$") {
			a.opaque(body, "shells end this here-document in different places")
		}
		return body[:max(strings.LastIndexByte(body, '\n'), 0)]
	}
	part := Part{Forms: []string{op + " " + a.text(r.Word)}}
	for _, target := range a.words(&part, []*syntax.Word{r.Word}) {
		switch {
		case r.Op == syntax.WordHdoc:
			input = target.value
		case target.dynamic:
			part.exceed(target.source, "it redirects to a file that is only known when it runs")
		case isStream(target.value):
			// A stream is not a file to check.
		case (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && (target.value == "-" || isNumber(target.value)):
			// This copies or closes a descriptor.
		case r.Op == syntax.RdrIn:
			a.reads(&part, target)
			if slices.ContainsFunc(a.places(target.value), Place.isDir) {
				part.exceed(target.source, "it opens a folder as its input")
			}
		case isDisk(target.value):
			part.raise(System, "it writes to a disk device")
		default:
			a.reads(&part, target)
			a.changes(&part, target)
			part.raise(Other, "it writes "+target.value)
		}
	}
	if part.Class > Neutral {
		a.add(part)
	}
	return input
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isStream(path string) bool { return oneOf(path, "/dev/null /dev/stdin /dev/stdout /dev/stderr") }

func isDisk(path string) bool {
	device, ok := strings.CutPrefix(filepath.ToSlash(filepath.Clean(path)), "/dev/")
	return ok && slices.ContainsFunc([]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "md", "dm-", "mem"},
		func(prefix string) bool { return strings.HasPrefix(device, prefix) })
}
