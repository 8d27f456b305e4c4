package cli

import (
	"slices"
	"strings"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/setup"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/foreign"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/skill"
)

// descriptionWidth keeps a worker to one line of a terminal.
const descriptionWidth = 48

// checkSetup lists what rind takes of the files written for agents, what it doesn't, and why.
func checkSetup(p *project.Project) []finding {
	guard, err := app.NewPolicy(p)
	if err != nil {
		return nil // checkPolicy reports it
	}
	where := guard.Places()
	s := setup.New(p, guard, setup.Overrides{}).Current()
	findings := slices.Concat(
		noted("instructions", s.InstructionNotes), noted("command", s.PromptNotes),
		noted("permissions", foreign.Restrict(&policy.Config{Root: p.Root, Places: where})),
	)
	for _, worker := range s.Workers {
		if !worker.BuiltIn() {
			findings = append(findings, sound("worker", worker.Name+": "+plaintext.Line(worker.Description, descriptionWidth)))
		}
	}
	for _, problem := range s.WorkerProblems {
		findings = append(findings, doubtful("worker", problem))
	}
	skills, problems := (&skill.Set{Project: p}).Native()
	for _, info := range skills {
		if info.Dir != "" {
			findings = append(findings, sound("skill", where.Name(info.Dir)+": "+info.Name))
		}
	}
	for _, problem := range problems {
		findings = append(findings, doubtful("skill", problem.Error()))
	}
	return findings
}

func noted(check string, notes []places.Note) []finding {
	var findings []finding
	for _, note := range notes {
		f := doubtful(check, note.String())
		switch note.Outcome {
		case places.Taken:
			f = sound(check, note.String())
		case places.Skipped:
			f.Status = "skip"
		}
		findings = append(findings, f)
	}
	return findings
}

// doubtful splits a warning into what is wrong and what to try.
func doubtful(check, warning string) finding {
	detail, remedy, _ := strings.Cut(warning, "; ")
	return doubt(check, detail, remedy)
}
