package git

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/tools/workspace/content"
)

const (
	maxOutput = 40 << 10
	// maxSaved leaves room for redaction to lengthen the text, within what read_file takes.
	maxSaved = content.MaxFile - 1<<20
)

// SavingIn returns the tool set for a conversation, in whose folder it saves
// output that is too long to show. Tools may read that unasked, also after a resume.
func (g *Git) SavingIn(conversationDir string) *Git {
	dir := filepath.Join(conversationDir, "git")
	g.policy.Attach(dir)
	return &Git{policy: g.policy, savedDir: dir}
}

// fit returns the start of long output, and names a file that holds it all.
func (g *Git) fit(out *clipped) string {
	// All of it is redacted first, or the cut could fall inside a private key.
	whole := g.policy.Redact(plaintext.Clean(out.String()))
	if len(whole) <= maxOutput {
		return whole
	}
	head := whole[:strings.LastIndexByte(whole[:maxOutput], '\n')+1]
	advice := "name a path to see less at once"
	if path, saved := g.save(whole); saved {
		advice = fmt.Sprintf("read_file has the rest in %s, from offset %d", path, plaintext.CountLines(head)+1)
	}
	return fmt.Sprintf("%s[%d bytes left out; %s]\n", head, len(whole)-len(head), advice)
}

func (g *Git) save(text string) (name string, saved bool) {
	if g.savedDir == "" {
		return "", false
	}
	sum := sha256.Sum256([]byte(text))
	path, err := g.policy.Resolve(filepath.Join(g.savedDir, fmt.Sprintf("%x.txt", sum[:6])))
	if err != nil {
		return "", false
	}
	return path.Rel, disk.WriteFast(path.Abs, []byte(text), 0o600) == nil
}

func note(label string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("[%s: %s]\n", label, plaintext.Line(strings.Join(names, ", "), 500))
}

// clipped keeps the whole lines among the first bytes written to it.
type clipped struct {
	limit, total int
	kept         []byte
}

func (c *clipped) Write(p []byte) (int, error) {
	c.total += len(p)
	c.kept = append(c.kept, p[:min(len(p), c.limit-len(c.kept))]...)
	return len(p), nil
}

func (c *clipped) String() string {
	text := string(c.kept)
	if c.total <= c.limit {
		return text
	}
	text = text[:strings.LastIndexByte(text, '\n')+1]
	return fmt.Sprintf("%s[%d bytes left out; name a path to see less at once]\n", text, c.total-len(text))
}
