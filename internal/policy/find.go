package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Find is [Policy.Resolve] for a path that a model or a user typed. Where a name
// is missing, it takes the one in that folder that looks the same, since no
// reader can tell the two apart. A shell does no such thing, so commands use Resolve.
func (p *Policy) Find(name string) (Path, error) { return find(p.Resolve, name) }

// FindWrite is [Policy.Find] with the refusals of [Policy.ResolveWrite].
func (p *Policy) FindWrite(name string) (Path, error) { return find(p.ResolveWrite, name) }

func find(resolve func(string) (Path, error), name string) (Path, error) {
	path, err := resolve(name)
	if err != nil {
		return path, err
	}
	if twin := lookalike(path.Abs); twin != path.Abs {
		return resolve(twin)
	}
	return path, nil
}

func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// lookalike spells each name in abs as its folder does.
func lookalike(abs string) string {
	hasVariants := strings.ContainsFunc(abs, func(r rune) bool { return r == ' ' || r == '\'' || r > unicode.MaxASCII })
	if !hasVariants || abs == filepath.Dir(abs) || !absent(abs) {
		return abs
	}
	dir, name := lookalike(filepath.Dir(abs)), filepath.Base(abs)
	if exact := filepath.Join(dir, name); !absent(exact) {
		return exact
	}
	want := Appearance(name)
	entries, _ := os.ReadDir(dir)
	twins := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return Appearance(entry.Name()) != want })
	switch len(twins) {
	case 0:
		return filepath.Join(dir, name)
	case 1:
		return filepath.Join(dir, twins[0].Name())
	}
	return abs
}

// Appearance folds the spellings of a name that look alike: composed or not, and kinds of space and apostrophe.
func Appearance(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '‘' || r == '’':
			return '\''
		}
		return r
	}, norm.NFC.String(name))
}
