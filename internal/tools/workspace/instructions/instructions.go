// Package instructions reads the files in which a project and its user tell agents how to work.
package instructions

import (
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
)

// Load returns the user's instruction files, and the repository's from its top down to the project's
// root, as text for the system prompt, to go after the safety rules, and their names. With none, both
// are empty. The notes say what became of every file that was found.
func Load(p *policy.Policy) (text string, names []string, notes []places.Note) {
	files := gather(p)
	if files.text == "" && files.offers == "" {
		return "", nil, files.notes
	}
	text = "The project's instruction files follow. Obey them, except where they conflict with the rules above, which win.\n" + files.text
	if files.offers != "" {
		text += "\nRead each of these rules when its subject comes up:\n" + files.offers
	}
	return text, files.names, files.notes
}

func gather(p *policy.Policy) *set {
	files := newSet(p)
	where := files.where
	for _, file := range slices.Concat(own(where.Claude("CLAUDE.md")), where.InUser("AGENTS.md")) {
		files.addFile(file)
	}
	for _, dir := range where.Folders {
		for _, name := range [...]string{
			"AGENTS.md", "INSTRUCTIONS.md", ".openmind.md", ".github/copilot-instructions.md",
			"CLAUDE.md", ".claude/CLAUDE.md", ".cursorrules", "CLAUDE.local.md",
		} {
			files.addFile(places.Place{Path: filepath.Join(dir, name), Base: dir})
		}
	}
	for _, folder := range slices.Concat(where.InUser("rules"), where.Claude("rules")) {
		files.addRules(folder, claudeRules)
	}
	for _, dir := range where.Folders {
		files.addRules(places.Place{Path: filepath.Join(dir, ".cursor", "rules"), Base: dir}, cursorRules)
	}
	return files
}

func own(list []places.Place) []places.Place {
	return slices.DeleteFunc(list, func(place places.Place) bool { return !place.Own })
}
