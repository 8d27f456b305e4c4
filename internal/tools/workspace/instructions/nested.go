package instructions

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
)

// Nested hands a conversation each subfolder's instruction files, and each rule for certain files, once.
type Nested struct {
	policy *policy.Policy
	dir    string
	// start is what the system prompt holds, and the rules that wait for a file.
	start func() *set
}

// NewNested keeps what it has handed over in the conversation's state folder. It does no I/O.
func NewNested(p *policy.Policy, conversationDir string) Nested {
	start := sync.OnceValue(func() *set { return gather(p) })
	return Nested{policy: p, dir: filepath.Join(conversationDir, "instructions"), start: start}
}

// For returns the instruction files between the root and a file, outermost first,
// and the rules that match it, that the conversation has not had in their present form.
func (n Nested) For(file policy.Path) string { return n.collect(file, n.claim) }

// Peek returns what [Nested.For] would, and doesn't count it as had.
func (n Nested) Peek(file policy.Path) string {
	return n.collect(file, func(name, body string) bool { return !disk.Exists(n.mark(name, body)) })
}

func (n Nested) mark(name, body string) string {
	sum := sha256.Sum256([]byte(name + "\x00" + body))
	return filepath.Join(n.dir, hex.EncodeToString(sum[:16]))
}

func (n Nested) collect(file policy.Path, isNew func(name, body string) bool) string {
	start := n.start()
	files := newSet(n.policy)
	files.had = maps.Clone(start.had)
	files.wants = func(name, body string) bool { return isNew(name, body) && name != file.Rel }
	for end, c := range file.Rel {
		if c != '/' || file.Outside {
			continue
		}
		for _, name := range [...]string{"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"} {
			files.addFile(places.Place{Path: filepath.Join(n.policy.Root(), file.Rel[:end], name)})
		}
	}
	for _, r := range start.waiting {
		if r.matches(file.Abs) {
			files.add(r.file, "For "+strings.Join(r.globs, ", ")+":\n"+r.body, 0)
		}
	}
	if files.names == nil {
		return ""
	}
	return "These apply to the files that they name, or else to those in and under their folders. The safety rules still win.\n" +
		files.text
}

// claim reports whether the text is new. If that can't be stored, it always is.
func (n Nested) claim(name, body string) bool {
	mark := n.mark(name, body)
	if _, err := os.Lstat(mark); err == nil {
		return false
	}
	_ = os.MkdirAll(n.dir, 0o755)
	return !os.IsExist(os.Mkdir(mark, 0o755))
}

// Forget makes every file new again, as after a compaction has dropped them.
func (n Nested) Forget() error { return os.RemoveAll(n.dir) }
