// Package files provides the tools that read, write and edit a user's files.
package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/instructions"
)

type tools struct {
	policy *policy.Policy
	writer Writer
	seen   ledger
	nested instructions.Nested

	// changing lets one change, or one record of a read, finish before the next begins.
	changing sync.Mutex
}

func newTools(p *policy.Policy, writer Writer, conversationDir string) *tools {
	return &tools{
		policy: p, writer: writer,
		seen:   ledger{dir: filepath.Join(conversationDir, "read")},
		nested: instructions.NewNested(p, conversationDir),
	}
}

// Tools returns read_file, write_file and edit_file, in that order, for one
// conversation. What its model has read is kept in conversationDir, which is
// made when first needed and must be the same after a resume.
func Tools(p *policy.Policy, writer Writer, conversationDir string) []agent.Tool {
	t := newTools(p, writer, conversationDir)
	read := agent.NewPlannedTool("read_file",
		"Read a text file, as number, tab, line; or see an image. offset is the first line; limit counts lines.", t.planRead)
	read.Concurrent = true
	read.Traits = agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindRead, Tags: []string{policy.ForDrawing}}
	edits := agent.Traits{Writes: agent.WritesPaths, Kind: agent.KindEdit}
	return []agent.Tool{
		read,
		agent.NewPlannedTool("write_file",
			"Create a file, or replace all of one that you have read. Prefer edit_file for changes.", t.planWrite).With(edits),
		agent.NewPlannedTool("edit_file",
			"Replace old_text in a file. It must match exactly, indentation too, and only once unless replace_all is set.",
			t.planEdit).With(edits),
	}
}

// find resolves the path of a file, which unlike a folder has no default.
func find(resolve func(string) (policy.Path, error), name string) (policy.Path, error) {
	if strings.TrimSpace(name) == "" {
		return policy.Path{}, errors.New("path is empty; name a file")
	}
	return resolve(name)
}

func namesIn(dir string, wanted func(name string) bool) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if wanted(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// missing is the error for a file that isn't there.
func (t *tools) missing(path policy.Path) error {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))) }
	dir, want := filepath.Dir(path.Abs), stem(filepath.Base(path.Abs))
	similar := namesIn(dir, func(name string) bool {
		return want != "" && stem(name) == want && !t.policy.Protected(filepath.Join(dir, name))
	})
	if len(similar) > 0 && !path.Outside {
		return fmt.Errorf("%s does not exist, but its folder has %s", path.Rel, strings.Join(similar[:min(len(similar), 5)], ", "))
	}
	return fmt.Errorf("%s does not exist; list_files with a glob can find it", path.Rel)
}
