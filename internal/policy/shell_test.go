package policy

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestWindowsPrefersGitsBashToWSL(t *testing.T) {
	const wsl, gits = "C:/Windows/System32/bash.exe", "C:/Git/bin/bash.exe"
	for _, c := range []struct{ git, bash, want string }{
		{"C:/Git/cmd/git.exe", wsl, gits},
		{"C:/Git/bin/git.exe", "", gits},
		{"C:/Git/mingw64/bin/git.exe", wsl, gits},
		{"C:/scoop/shims/git.exe", "C:/msys64/usr/bin/bash.exe", "C:/msys64/usr/bin/bash.exe"},
		{"", wsl, "sh"},
		{"", "C:/Users/a/AppData/Local/Microsoft/WindowsApps/bash.exe", "sh"},
		{"", "", "sh"},
	} {
		programs := map[string]string{"git": c.git, "bash": c.bash, gits: gits}
		got := windowsShell(func(name string) (string, error) {
			if path := programs[filepath.ToSlash(name)]; path != "" {
				return path, nil
			}
			return "", exec.ErrNotFound
		})
		if got != c.want {
			t.Errorf("with %q and %q: %q, want %q", c.git, c.bash, got, c.want)
		}
	}
}
