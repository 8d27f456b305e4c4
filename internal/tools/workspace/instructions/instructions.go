// Package instructions reads the files in which a project tells agents how to work.
package instructions

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
)

const (
	maxFile = 32 << 10
	maxAll  = 64 << 10

	agentsFile = "AGENTS.md"
)

// Load returns the instruction files at the project's root as text for the
// system prompt, to go after the safety rules, and their names. With none, both are empty.
func Load(p *policy.Policy) (text string, names []string) {
	var files set
	for _, name := range [...]string{agentsFile, "INSTRUCTIONS.md", ".openmind.md", ".github/copilot-instructions.md", "CLAUDE.md"} {
		if body := read(p, name); body != "" && !slices.Contains(files.bodies, body) {
			files.add(name, body)
		}
	}
	if files.names == nil {
		return "", nil
	}
	return "The project's instruction files follow. Obey them, except where they conflict with the rules above, which win.\n" +
		files.text, files.names
}

// read returns "" for a file that is missing, empty or binary, or that a link
// makes a protected file, one of git's or rind's, or one outside the project.
func read(p *policy.Policy, name string) string {
	abs := filepath.Join(p.Root(), name)
	if _, err := os.Lstat(abs); err != nil {
		return ""
	}
	target, err := p.ResolveWrite(abs)
	if err != nil || target.Outside {
		return ""
	}
	text, err := disk.ReadText(target.Abs)
	if err != nil {
		return fmt.Sprintf("[This file could not be read: %v]", disk.Cause(err))
	}
	if content.Binary([]byte(text)) {
		return ""
	}
	return p.Redact(strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD"))
}

type set struct {
	names, bodies []string
	text          string
}

func (s *set) add(name, body string) {
	s.names = append(s.names, name)
	s.bodies = append(s.bodies, body)
	if kept := plaintext.Head(body, max(min(maxFile, maxAll-len(s.text)), 0)); len(kept) < len(body) {
		body = fmt.Sprintf("%s\n[Cut short; read_file has the rest, from line %d.]", kept, strings.Count(kept, "\n")+1)
	}
	s.text += fmt.Sprintf("\n<instructions file=%q>\n%s\n</instructions>\n", name, body)
}

// Nested hands a conversation each subfolder's AGENTS.md once.
type Nested struct {
	policy *policy.Policy
	dir    string
}

// NewNested keeps what it has handed over in the conversation's state folder. It does no I/O.
func NewNested(p *policy.Policy, conversationDir string) Nested {
	return Nested{policy: p, dir: filepath.Join(conversationDir, "instructions")}
}

// For returns the AGENTS.md files between the root and a file, outermost
// first, that the conversation has not had in their present form.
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
	var files set
	for end, c := range file.Rel {
		if c != '/' || file.Outside {
			continue
		}
		name := path.Join(file.Rel[:end], agentsFile)
		if body := read(n.policy, name); body != "" && isNew(name, body) && name != file.Rel {
			files.add(name, body)
		}
	}
	if files.names == nil {
		return ""
	}
	return "These apply to the files in and under their folders. The safety rules still win.\n" + files.text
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
