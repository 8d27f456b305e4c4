package project

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

// homeFolder returns the user's folder, which may not exist yet.
func homeFolder() (string, error) {
	if dir := os.Getenv("RIND_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	user, err := os.UserHomeDir()
	own := filepath.Join(user, ownFolder)
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		own = filepath.Join(config, "rind")
	} else if err != nil {
		return "", fmt.Errorf("find the user's folder: %w; set RIND_HOME", err)
	}
	for _, dir := range []string{own, os.Getenv("OPENMELON_HOME"), filepath.Join(user, openMelonFolder)} {
		if dir != "" && disk.Exists(dir) {
			return filepath.Abs(dir)
		}
	}
	return filepath.Abs(own)
}

// locate looks upward from dir, no further than a repository's root, for a
// project. Without one, the root is the nearest folder with settings, or dir.
func locate(dir string) (root, own string) {
	var withPolicy, withSettings string
	for at := dir; ; at = filepath.Dir(at) {
		if own := folderIn(at); own != "" {
			return at, own
		}
		if withPolicy == "" && disk.Exists(filepath.Join(at, ownFolder, "policy.json")) {
			withPolicy = at
		}
		if withSettings == "" && disk.Exists(filepath.Join(at, openMindFile)) {
			withSettings = at
		}
		if disk.Exists(filepath.Join(at, ".git")) || filepath.Dir(at) == at {
			break
		}
	}
	for _, root := range []string{withPolicy, withSettings} {
		if root != "" {
			return root, ""
		}
	}
	return dir, ""
}

func folderIn(root string) string {
	for _, name := range []string{ownFolder, openMelonFolder} {
		if disk.Exists(filepath.Join(root, name, "project.json")) {
			return filepath.Join(root, name)
		}
	}
	return ""
}

func realFolder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", abs)
	}
	return filepath.EvalSymlinks(abs)
}
