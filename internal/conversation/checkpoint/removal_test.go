package checkpoint

import (
	"path/filepath"
	"testing"
)

func FuzzRemovalTargets(f *testing.F) {
	for _, command := range []string{"rm a 'b c' {d,e}.txt", "cd x && /bin/rm -rf *", "rm $(a) <(b) ~/c $((1/0))", "rm {1..99999999}"} {
		f.Add(command)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, command string) {
		for _, target := range removalTargets(command, root) {
			if !filepath.IsAbs(target) {
				t.Fatalf("%q is not absolute", target)
			}
		}
	})
}
