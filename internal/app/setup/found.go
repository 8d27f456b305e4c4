package setup

import (
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/prompts"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/workers"
	"github.com/rind/rind/internal/tools/workspace/instructions"
)

// readFiles reads what the project and its user wrote for agents.
func (s *Setup) readFiles(guard *policy.Policy) {
	s.Instructions, s.InstructionFiles, s.InstructionNotes = instructions.Load(guard)
	s.Prompts, s.PromptNotes = prompts.Load(guard)
	s.Workers, s.WorkerProblems = workers.Load(s.CanDraw(), workerCheck(guard), workerFolders(s.Project, guard.Places())...)
	s.Problems = slices.Concat(places.Warnings(s.InstructionNotes), places.Warnings(s.PromptNotes), s.WorkerProblems)
}

// workerCheck holds a worker's file to the rules for instruction files.
func workerCheck(guard *policy.Policy) func(file string) error {
	where := guard.Places()
	return func(file string) error {
		inUserFolder := disk.Within(filepath.Join(where.User, "agents"), file) || disk.Within(filepath.Join(where.Home, ".claude"), file)
		own := inUserFolder || !disk.Within(where.Folders[0], file)
		_, err := guard.ResolveSetup(places.Place{Path: file, Own: own})
		return err
	}
}

// workerFolders lists the weakest first: the user's before the project's, and Claude Code's before rind's.
func workerFolders(p *project.Project, where places.Places) []string {
	var users, projects []string
	for _, place := range where.Claude("agents") {
		files, _ := place.Files(".md") // workers.Load reports a folder that can't be read
		dirs := []string{place.Path}
		for _, file := range files {
			if dir := filepath.Dir(file.Path); !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
		if place.Own {
			users = append(users, dirs...)
		} else {
			projects = append(projects, dirs...)
		}
	}
	return slices.Concat(users, []string{filepath.Join(p.Home, "agents")}, projects, p.TeamPaths("agents"))
}

// OwnCommands describes the Prompts.
func (s *Setup) OwnCommands() []control.Command {
	var commands []control.Command
	for _, prompt := range s.Prompts {
		commands = append(commands, prompt.Command)
	}
	return commands
}
