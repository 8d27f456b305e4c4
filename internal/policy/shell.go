package policy

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Shell returns the shell that commands are judged for: bash, or else sh.
func Shell() string {
	if runtime.GOOS == "windows" {
		return windowsShell(exec.LookPath)
	}
	if path, err := exec.LookPath("bash"); err == nil {
		return path
	}
	return "sh"
}

// windowsShell prefers Git's bash. The first on PATH is often WSL's launcher,
// which runs commands in another system, with other paths.
func windowsShell(lookPath func(string) (string, error)) string {
	if git, err := lookPath("git"); err == nil {
		// git.exe is in cmd, bin or mingw64\bin of Git's folder.
		for _, up := range []string{"..", "../.."} {
			if path, err := lookPath(filepath.Join(filepath.Dir(git), up, "bin", "bash.exe")); err == nil {
				return path
			}
		}
	}
	path, err := lookPath("bash")
	folder := strings.ToLower(filepath.Base(filepath.Dir(path)))
	if err != nil || folder == "system32" || folder == "sysnative" || folder == "windowsapps" {
		return "sh"
	}
	return path
}
