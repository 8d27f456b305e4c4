package disk

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Inside returns path relative to dir, if it is dir or under it, going by
// their names alone. Otherwise it returns path as it is.
func Inside(dir, path string) (rel string, inside bool) {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel, true
	}
	return path, false
}

// Within is [Inside] without the relative path.
func Within(dir, path string) bool {
	_, inside := Inside(dir, path)
	return inside
}

// Exists reports whether anything is at path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// TempPattern matches every [TempName].
const TempPattern = ".rind-*.tmp"

// TempName returns a fresh, hidden name for what is about to be renamed or removed.
func TempName() string { return strings.Replace(TempPattern, "*", rand.Text()[:12], 1) }

// IsTemp reports whether a name may have come from [TempName].
func IsTemp(name string) bool {
	prefix, suffix, _ := strings.Cut(TempPattern, "*")
	return strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
}

// Cause strips the operation and path from an error of package os.
func Cause(err error) error {
	switch e := err.(type) { //nolint:errorlint // a wrapped error already reads well
	case *fs.PathError:
		return e.Err
	case *os.LinkError:
		return e.Err
	}
	return err
}
