package skill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/policy"
)

// Prepare is called for each message from the user, with the skill that they
// picked or "". It returns the text that is attached to the message, and changes
// nothing: begin ends the last message's skill and puts this one in force.
func (s *Set) Prepare(ctx context.Context, picked, message string) (text string, begin func(), err error) {
	next := &Set{Project: s.Project, Profile: s.Profile, ImageModel: s.ImageModel, Environ: s.Environ}
	next.chinese = mostlyChinese(message)
	begin = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.loaded = next.loaded
		s.chinese = next.chinese
		s.picked = picked
	}
	if picked != "" {
		text, err = next.pick(ctx, picked)
	}
	return text, begin, err
}

func (s *Set) pick(ctx context.Context, picked string) (string, error) {
	compiled, err := s.use(ctx, picked, Options{})
	if errors.Is(err, errNeedsVariable) {
		return fmt.Sprintf("The user picked the skill %q for this message. Load it with compile_skill and follow it. Note: %v.",
			picked, err), nil
	} else if err != nil {
		return "", err
	}
	text := fmt.Sprintf("The user picked the skill %s for this message. It is loaded: follow it.\n<skill>\n%s\n",
		compiled.Name(), compiled.Prompt)
	if compiled.raw != nil {
		text += fmt.Sprintf("runtime_vars: %v\n", compiled.Vars)
	}
	if compiled.output != nil {
		text += "output_schema: " + words.Line(string(compiled.Schema)) + "\n"
	}
	if compiled.Dir != "" {
		text += "Its files are in " + s.Project.Short(compiled.Dir) + "\n"
	}
	return text + "</skill>", nil
}

func (s *Set) use(ctx context.Context, spec string, options Options) (*Compiled, error) {
	compiled, err := s.Compile(ctx, spec, options)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.loaded = append(s.loaded, compiled)
	}
	return compiled, err
}

func (s *Set) isPicked(spec string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.EqualFold(s.picked, spec)
}

// ForImage returns the skill that a picture made now follows, or nil.
func (s *Set) ForImage() *Compiled { return s.inUse(anImage) }

// ForText returns the skill that a text saved now follows, or nil.
func (s *Set) ForText() *Compiled { return s.inUse(aText) }

// inUse returns this message's newest skill that makes the product, or else
// the newest that doesn't say what it makes.
func (s *Set) inUse(wanted product) *Compiled {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, kind := range []product{wanted, ""} {
		for _, compiled := range slices.Backward(s.loaded) {
			if compiled.makes() == kind {
				return compiled
			}
		}
	}
	return nil
}

type compileArgs struct {
	Skill   string            `json:"skill"`
	Locale  string            `json:"locale,omitempty"`
	Profile string            `json:"model_profile,omitempty"`
	Vars    map[string]string `json:"vars,omitempty"`
}

// Tool returns compile_skill.
func (s *Set) Tool() agent.Tool {
	return agent.NewPlannedTool("compile_skill", "Load a skill's instructions.",
		func(_ context.Context, _ *agent.Call, args compileArgs) (agent.Action, error) {
			action := agent.Action{Summary: "Load the skill " + args.Skill}
			if dir, ok := s.folder(args.Skill); ok {
				action.Effect, action.Paths = policy.Read, []string{dir}
			}
			action.Do = func(ctx context.Context) (agent.Result, error) {
				options := Options{Locale: args.Locale, Profile: args.Profile, Vars: args.Vars, unpicked: !s.isPicked(args.Skill)}
				compiled, err := s.use(ctx, args.Skill, options)
				if err != nil {
					return agent.Result{}, err
				}
				return agent.JSON(compiled, "Loaded the skill "+compiled.Name())
			}
			return action, nil
		}).With(agent.Traits{Writes: agent.WritesAnything, Tags: []string{policy.ForDrawing}}) // a skill's compiler is another program
}
