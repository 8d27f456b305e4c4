package files_test

import (
	"testing"

	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/search"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

const decomposed = "cafe\u0301/re\u0301sume\u0301.txt"

func TestEveryToolFindsADecomposedName(t *testing.T) {
	c := converse(t, treetest.Files{decomposed: "one\n"})
	for _, args := range [][]string{{"glob", "résumé.*"}, {"glob", "café/*"}, {"path", "café"}, {"path", "café", "glob", "café/r?sum?.txt"}} {
		result, err := search.Tools(c.Policy)[0].Call(t.Context(), treetest.Args(args...))
		c.Must(err)
		c.holds(result.Content, decomposed)
	}
	c.holds(c.edit("café/résumé.txt", "one", "two"), "Edited")
	c.Expect(decomposed, "two\n")
	c.holds(c.write("café/new.txt", "x"), "Created")
	c.Expect("cafe\u0301/new.txt", "x")
}

func TestAComposedRuleProtectsADecomposedName(t *testing.T) {
	c := converse(t, treetest.Files{decomposed: "one\n"})
	var err error
	c.Policy, err = policy.New(policy.Config{Root: c.Root, Protect: []string{"café/"}})
	c.Must(err)
	c.holds(c.call(readFile, "path", decomposed), "error: ", "protected")
}
