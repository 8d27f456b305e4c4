package checkpoint

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
)

// section returns git's header for one change of a file, and its lines. Those are missing unless ok.
func (o objects) section(d delta, c change) (header string, body unidiff.Diff, ok bool) {
	from := cmp.Or(d.from, d.path)
	oldName, newName := quoteName("a/"+strings.TrimPrefix(from, "/")), quoteName("b/"+strings.TrimPrefix(d.path, "/"))
	header = fmt.Sprintf("diff --git %s %s\n", oldName, newName)
	switch {
	case !c.Before.exists():
		header += fmt.Sprintf("new file mode %s\n", gitMode(c.After))
		oldName = "/dev/null"
	case !c.After.exists():
		header += fmt.Sprintf("deleted file mode %s\n", gitMode(c.Before))
		newName = "/dev/null"
	case c.Before.Mode != c.After.Mode:
		header += fmt.Sprintf("old mode %s\nnew mode %s\n", gitMode(c.Before), gitMode(c.After))
	}
	if d.from != "" {
		header += fmt.Sprintf("similarity index %d%%\nrename from %s\nrename to %s\n", d.similarity, quoteName(from), quoteName(d.path))
	}
	if c.Before.ID == c.After.ID || c.Before.Size+c.After.Size == 0 {
		return header, body, true
	}
	before, beforeErr := o.read(c.Before)
	after, afterErr := o.read(c.After)
	switch {
	case beforeErr != nil || afterErr != nil:
		return header, body, false
	case isBinary(before) || isBinary(after):
		return header + fmt.Sprintf("Binary files %s and %s differ\n", oldName, newName), body, true
	}
	return header, unidiff.Make(endName(oldName), endName(newName), plaintext.SharedString(before), plaintext.SharedString(after)), true
}

// gitMode has all the permission bits, where git has only 644 and 755.
func gitMode(e entry) string {
	if e.isLink() {
		return "120000"
	}
	return fmt.Sprintf("100%03o", e.Mode.Perm())
}

// endName marks the end of a name with a space in it, as git does.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// quoteName quotes an odd name as git does.
func quoteName(name string) string {
	const special, letters = "\t\n\r\"\\", `tnr"\`
	if utf8.ValidString(name) && !strings.ContainsAny(name, special) && !strings.ContainsFunc(name, unicode.IsControl) {
		return name
	}
	quoted := []byte{'"'}
	for _, b := range []byte(name) {
		switch at := strings.IndexByte(special, b); {
		case at >= 0:
			quoted = append(quoted, '\\', letters[at])
		case b < ' ' || b > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
