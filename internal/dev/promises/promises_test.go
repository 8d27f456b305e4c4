package promises_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rind/rind/internal/cli"
)

var add = flag.Bool("add", false, "add what is new to the lists in testdata; nothing is ever taken out")

// keep compares what there is now with a list of what has been promised.
func keep(t *testing.T, list string, now []string) {
	keepIf(t, list, now, func(promise string) bool { return slices.Contains(now, promise) })
}

// keepIf is keep for a list in which a promise may be kept by a line that differs from it.
func keepIf(t *testing.T, list string, now []string, kept func(promise string) bool) {
	path := filepath.Join("testdata", list)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !kept(line) {
			t.Errorf("gone or changed, which breaks programs that use it: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(promised, line) && !*add {
			t.Errorf("new, and so a promise for good; if that is meant, run this test with -add: %s", line)
		}
	}
	if *add {
		all := slices.Compact(slices.Sorted(slices.Values(append(promised, now...))))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCommandsAndFlags(t *testing.T) {
	var now []string
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		now = append(now, cmd.CommandPath())
		for _, alias := range cmd.Aliases {
			now = append(now, cmd.Parent().CommandPath()+" "+alias)
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			now = append(now, fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				now = append(now, fmt.Sprintf("%s -%s --%s", cmd.CommandPath(), f.Shorthand, f.Name))
			}
		})
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(cli.Commands())
	keep(t, "commands.txt", now)
}

func TestExportedNames(t *testing.T) {
	public := []string{".", "agent", "llm", "llm/anthropic", "llm/gemini", "llm/llmtest", "llm/openai", "server", "server/pgstore", "ui"}
	keep(t, "api.txt", exportedIn(t, public...))
}

// exportedIn describes the API of the packages in folders, which are named from the module's root.
func exportedIn(t *testing.T, dirs ...string) (lines []string) {
	for _, dir := range dirs {
		paths, _ := filepath.Glob(filepath.Join("..", "..", "..", dir, "*.go")) // the pattern is sound
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range exported(file) {
				lines = append(lines, file.Name.Name+" "+line)
			}
		}
	}
	return lines
}

// exported describes a file's API, without the names of parameters.
func exported(file *ast.File) (lines []string) {
	for node := range ast.Preorder(file) {
		if signature, ok := node.(*ast.FuncType); ok {
			unname(signature.Params)
			unname(signature.Results)
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if decl.Recv != nil {
				receiver = types.ExprString(decl.Recv.List[0].Type) + "."
			}
			if decl.Name.IsExported() && (receiver == "" || token.IsExported(strings.TrimPrefix(receiver, "*"))) {
				lines = append(lines, receiver+decl.Name.Name+" "+types.ExprString(decl.Type))
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				lines = append(lines, declared(decl.Tok, spec)...)
			}
		}
	}
	return lines
}

func unname(list *ast.FieldList) {
	if list == nil {
		return
	}
	var bare []*ast.Field
	for _, field := range list.List {
		bare = append(bare, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
	}
	list.List = bare
}

func declared(kind token.Token, spec ast.Spec) (lines []string) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for i, name := range spec.Names {
			line := name.Name + " " + kind.String()
			if kind == token.CONST && i < len(spec.Values) {
				line += " = " + types.ExprString(spec.Values[i])
			}
			if name.IsExported() {
				lines = append(lines, line)
			}
		}
	case *ast.TypeSpec:
		structure, ok := spec.Type.(*ast.StructType)
		switch {
		case !spec.Name.IsExported():
		case ok: // a struct may gain fields; an interface can't gain methods
			lines = append(fields(spec.Name.Name, structure), spec.Name.Name+" struct")
		default:
			lines = append(lines, spec.Name.Name+" "+types.ExprString(spec.Type))
		}
	}
	return lines
}

// fields includes the JSON names, which are those of events and stored files.
func fields(owner string, structure *ast.StructType) (lines []string) {
	for _, field := range structure.Fields.List {
		about := types.ExprString(field.Type)
		if field.Tag != nil {
			if _, rest, ok := strings.Cut(field.Tag.Value, `json:"`); ok {
				about += " json:" + rest[:strings.IndexAny(rest, `,"`)]
			}
		}
		if field.Names == nil {
			lines = append(lines, owner+" embeds "+about)
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, owner+"."+name.Name+" "+about)
			}
		}
	}
	return lines
}
