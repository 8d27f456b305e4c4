package walk

import (
	"strings"
	"testing"
)

func FuzzGitConfig(f *testing.F) {
	f.Add("[user]\nname = A\n[core] ignorecase\n", "my ignore")
	f.Add("[core]\n\texcludesfile = \"a;b\" # c\n[", "~/x")
	f.Fuzz(func(t *testing.T, before, path string) {
		if strings.ContainsAny(path, "\"\\\n") {
			return
		}
		var s coreSettings
		s.read(before + "\n[core]\n\texcludesFile = \"" + path + "\"\n[other]\nexcludesfile = no\n")
		if s.excludesFile != strings.TrimSpace(path) {
			t.Fatalf("got %q", s.excludesFile)
		}
	})
}
