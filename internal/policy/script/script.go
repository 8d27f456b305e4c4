// Package script says what a shell command would do, from a parse of every part of it.
//
// It errs on the safe side: a part is read-only only when its program, options and
// files are all known.
package script

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Class is the worst that a part may do. Later classes are worse.
type Class int

// The classes.
const (
	// Neutral only steers the shell, as cd does inside the project.
	Neutral Class = iota
	// ReadOnly reads nothing but the project's unprotected files.
	ReadOnly
	// Unknown is an installed program that the parser doesn't know.
	Unknown
	// Code is a shell, an interpreter, a wrapper or a program of the project's.
	Code
	// Other changes something, uses the network, or reads what it shouldn't.
	Other
	// Destructive loses work beyond recovery.
	Destructive
	// System acts on the machine, not the project.
	System
)

// A Part is one program's run, or one thing that the shell does itself, such as a redirection.
type Part struct {
	Class Class
	// Reason says why the class is worse than ReadOnly.
	Reason string
	// Forms are the part as written, then in spellings that mean the same.
	Forms []string
	// Aliases are looser spellings, fit for denying but not for allowing.
	Aliases []string
	// Family is the program and subcommand. It is empty when consent can cover only this exact command.
	Family string
	// Beyond are the words that make this more than an ordinary use of the program.
	Beyond []string
	// Outside is set when an argument may name a place outside the project.
	Outside bool
	// Opaque is set when there is no telling which program runs.
	Opaque bool
	// Inner are the commands that this one starts.
	Inner []Part
}

func (p *Part) raise(class Class, reason string) {
	if class > p.Class {
		p.Class, p.Reason = class, reason
	}
}

func (p *Part) exceed(word, reason string) {
	p.raise(Other, reason)
	p.Beyond = append(p.Beyond, word)
}

// A Script is an analysed command.
type Script struct {
	Parts []Part
	// Files are the programs that it runs, and what they need to read outside the project.
	Files []string
}

// All yields every part, inner ones too.
func (s Script) All() iter.Seq[Part] {
	return func(yield func(Part) bool) { visit(s.Parts, yield) }
}

func visit(parts []Part, yield func(Part) bool) bool {
	for _, part := range parts {
		if !yield(part) || !visit(part.Inner, yield) {
			return false
		}
	}
	return true
}

// Worst returns the first part of the worst class.
func (s Script) Worst() Part {
	var worst Part
	for part := range s.All() {
		if part.Class > worst.Class {
			worst = part
		}
	}
	return worst
}

// A Place is where a path leads.
type Place struct {
	Abs                string
	Outside, Protected bool
	// Governs is set for the files that say what git and rind may run.
	Governs bool
}

func (p Place) isDir() bool {
	info, err := os.Stat(p.Abs)
	return err == nil && info.IsDir()
}

// A Project is where a command would run.
type Project struct {
	Root, Home string
	Env        []string
	// POSIX is set when the shell is not bash.
	POSIX bool
	// SkipSlowChecks leaves folders and repositories unchecked. Only the classes
	// Destructive and System can then be relied on.
	SkipSlowChecks bool
	// Locate resolves the links of an absolute path.
	Locate func(path string) Place
	// Protected judges a path by name.
	Protected func(abs string) bool
}

// The limits of an analysis.
const (
	MaxBytes   = 100_000
	maxDepth   = 16
	maxSteps   = 20_000
	maxDirs    = 16
	maxEntries = 200_000
)

type analyzer struct {
	ctx context.Context
	Project
	script Script
	source string
	// dirs are the folders that the shell may be in at this point.
	dirs []string
	// bound holds the variables of the enclosing for loops.
	bound map[string]string
	loops int
	// input is the text that the current statement is fed, if it is known.
	input string
	// piped is set when that statement follows a pipe.
	piped        bool
	afterPipe    *syntax.Stmt
	depth, steps int
	entries      int
	err          error
}

// Analyze classes a command. It reads the disk and runs git, but changes
// nothing. The error is for a command past the limits of size or nesting.
func Analyze(ctx context.Context, command string, project Project) (Script, error) {
	if len(command) > MaxBytes {
		return Script{}, fmt.Errorf("the command is longer than %d bytes; put it in a file and run that", MaxBytes)
	}
	a := &analyzer{ctx: ctx, Project: project, dirs: []string{project.Root}, bound: map[string]string{}}
	a.parse(command)
	return a.script, a.err
}

func (a *analyzer) parse(source string) {
	outer := a.source
	defer func() { a.source = outer }()
	err := a.statements(source)
	if err != nil {
		a.opaque(source, "it can't be parsed: "+err.Error())
		// The shell may accept what the parser didn't, so each line is looked at alone.
		for line := range strings.Lines(source) {
			_ = a.statements(line)
		}
	}
	if strings.ContainsFunc(source, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		a.opaque(source, "it holds a control character")
	}
}

func (a *analyzer) statements(source string) error {
	a.source = source
	variant := syntax.LangBash
	if a.POSIX {
		variant = syntax.LangPOSIX
	}
	file, err := syntax.NewParser(syntax.Variant(variant), syntax.KeepComments(true)).Parse(strings.NewReader(source), "")
	if err == nil {
		a.walk(file)
	}
	return err
}

func (a *analyzer) add(part Part) {
	part.Forms = slices.Compact(part.Forms)
	a.script.Parts = append(a.script.Parts, part)
}

func (a *analyzer) opaque(text, reason string) {
	a.add(Part{Class: Other, Reason: reason, Forms: []string{text}, Opaque: true})
}

// nested returns the parts that analyse adds, as those of a child process.
func (a *analyzer) nested(analyse func()) []Part {
	if a.depth >= maxDepth {
		a.err = fmt.Errorf("the command starts commands more than %d deep; simplify it", maxDepth)
		return nil
	}
	outer, dirs := a.script.Parts, a.dirs
	a.script.Parts = nil
	a.depth++
	analyse()
	a.depth--
	inner := a.script.Parts
	a.script.Parts, a.dirs = outer, dirs
	return inner
}

// step counts work, and reports whether there may be more.
func (a *analyzer) step() bool {
	a.steps++
	if a.steps > maxSteps && a.err == nil {
		a.err = fmt.Errorf("the command has more than %d parts; put it in a file and run that", maxSteps)
	}
	return a.err == nil
}

func (a *analyzer) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(a.source))
	return a.source[min(int(node.Pos().Offset()), end):end]
}

func (a *analyzer) getenv(name string) (string, bool) {
	for _, entry := range slices.Backward(a.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// oneOf reports whether word is in a list with spaces between its words.
func oneOf(word, list string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}
