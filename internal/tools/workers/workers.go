// Package workers defines the agents that a manager can hand tasks to: the
// built-in ones, and those that users write as Markdown files.
package workers

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/policy"
)

const (
	maxFiles = 500
	// Every request carries the descriptions, so those of a crowd are cut shorter.
	crowd              = 50
	crowdedDescription = 120
)

var (
	//go:embed explorer.md
	explorerPrompt string
	//go:embed illustrator.md
	illustratorPrompt string
)

// A Definition describes a worker.
type Definition struct {
	Name string
	// Description tells the manager when to pick the worker.
	Description string
	Prompt      string
	// Tools are names, which may hold *. Nil means all of the manager's.
	Tools []string
	// Model is as the user wrote it; empty means the manager's.
	Model string
	// MaxSteps caps its model calls for one task; zero means no cap of its own.
	MaxSteps int
	// denied are like Tools, and win over them.
	denied    []string
	onlyLooks bool
	// withheld are the file's limits on tools that cost the worker the whole tool.
	withheld []string
	// unrun are the events, other than PreToolUse, for which the file has hooks.
	unrun []string
	// picks chooses a built-in worker's tools by their traits, in place of Tools.
	picks func(agent.Traits) bool
}

// BuiltIn reports whether the worker is one of rind's own.
func (d Definition) BuiltIn() bool { return d.picks != nil }

// Uses reports whether the worker gets a tool, if its manager has it.
func (d Definition) Uses(tool agent.Tool) bool {
	if d.picks != nil {
		return d.picks(tool.Traits)
	}
	if matchesAny(d.denied, tool.Name) || d.onlyLooks && !tool.Traits.OnlyLooks() {
		return false
	}
	return d.Tools == nil || matchesAny(d.Tools, tool.Name)
}

// builtin returns the explorer and, where there is an image model, the illustrator.
func builtin(canDraw bool) []Definition {
	workers := []Definition{{
		Name:        "explorer",
		Description: "Read-only. Searches the project and reports what it found, with paths.",
		Prompt:      explorerPrompt,
		picks:       agent.Traits.OnlyLooks,
	}}
	if canDraw {
		workers = append(workers, Definition{
			Name:        "illustrator",
			Description: "Draws one picture that keeps to the cast and canon, and reports its path.",
			Prompt:      illustratorPrompt,
			picks:       func(traits agent.Traits) bool { return slices.Contains(traits.Tags, policy.ForDrawing) },
		})
	}
	return workers
}

// Load returns the built-in workers and those of the folders' *.md files, in
// the order of their names. A later folder's worker replaces an earlier or
// built-in one. A file that can't be used costs a warning, and is left out.
// So is one that check refuses.
func Load(canDraw bool, check func(file string) error, dirs ...string) (workers []Definition, warnings []string) {
	workers = builtin(canDraw)
	for _, dir := range dirs {
		found, problems := read(dir, check)
		for _, worker := range found {
			workers = append(slices.DeleteFunc(workers, func(d Definition) bool { return d.Name == worker.Name }), worker)
		}
		warnings = append(warnings, problems...)
	}
	if len(workers) > crowd {
		for i := range workers {
			workers[i].Description = plaintext.Line(workers[i].Description, crowdedDescription)
		}
	}
	sorting.Stable(workers, func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
	return workers, warnings
}

func read(dir string, check func(file string) error) (workers []Definition, warnings []string) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []string{err.Error()}
	}
	for _, entry := range entries {
		stem, isMarkdown := strings.CutSuffix(strings.ToLower(entry.Name()), ".md")
		if !isMarkdown || stem == "readme" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if len(workers) == maxFiles {
			tooMany := fmt.Sprintf("%s has over %d workers; those from %s on are left out", dir, maxFiles, entry.Name())
			return workers, append(warnings, tooMany)
		}
		file := filepath.Join(dir, entry.Name())
		worker, err := readFile(file, stem, check)
		if err == nil && slices.ContainsFunc(workers, func(d Definition) bool { return d.Name == worker.Name }) {
			err = fmt.Errorf("another file there is already named %s; change its name line", worker.Name)
		}
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("the worker in %s is left out: %v", file, err))
			continue
		}
		if worker.withheld != nil {
			slices.Sort(worker.withheld)
			warnings = append(warnings, fmt.Sprintf("the worker in %s goes without the tools that it limits (%s); "+
				"name them plainly there, and put the limits in the project's policy", file, strings.Join(worker.withheld, ", ")))
		}
		if worker.unrun != nil {
			warnings = append(warnings, fmt.Sprintf("the worker in %s runs without its hooks (%s); "+
				"move them to settings.hooks in .rind/project.json", file, strings.Join(worker.unrun, ", ")))
		}
		workers = append(workers, worker)
	}
	return workers, warnings
}

func readFile(file, stem string, check func(file string) error) (Definition, error) {
	if err := check(file); err != nil {
		return Definition{}, err
	}
	text, err := disk.ReadText(file)
	if err != nil {
		return Definition{}, err
	}
	return parse(stem, text)
}
