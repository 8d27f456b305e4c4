package skill

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"time"

	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/plaintext"
)

const (
	program       = "skillplus"
	packagePrefix = "skillplus:"
	programWait   = time.Minute
	maxOutput     = 1 << 20
)

func hasSkillplus() bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func (s *Set) run(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, programWait, fmt.Errorf("no answer within %s", programWait))
	defer cancel()
	stdout := child.NewTail(maxOutput)
	stderr := child.NewTail(2000)
	cmd := child.Command(ctx, program, args...)
	cmd.Dir = s.Project.Root
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	if s.Environ != nil {
		cmd.Env = s.Environ()
	}
	err := cmd.Run()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%s: %w", program, context.Cause(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s", program, cmp.Or(plaintext.Line(stderr.String(), 500), err.Error()))
	}
	return bytes.TrimSpace([]byte(stdout.String())), nil
}

func (s *Set) packages(ctx context.Context) ([]Info, error) {
	if !hasSkillplus() {
		return nil, nil
	}
	out, err := s.run(ctx, "list", "--json")
	if err != nil {
		return nil, err
	}
	var listed []struct{ ID, Name, Description, Path string }
	if err := json.Unmarshal(out, &listed); err != nil {
		return nil, fmt.Errorf("`%s list --json` printed no list of packages: %w", program, err)
	}
	skills := make([]Info, len(listed))
	for i, p := range listed {
		skills[i] = Info{Name: packagePrefix + p.ID, Description: cmp.Or(p.Description, p.Name), Source: FromSkillplus, Dir: p.Path}
	}
	return skills, nil
}

// compilePackage takes an id or an absolute folder, so the argument never looks like a flag.
func (s *Set) compilePackage(ctx context.Context, target string, options Options) (*Compiled, error) {
	args := []string{
		target, "--target", "openmelon",
		"--model-profile", cmp.Or(options.Profile, gptProfile),
		"--locale", normaliseLocale(options.Locale),
	}
	for _, name := range slices.Sorted(maps.Keys(options.Vars)) {
		args = append(args, "--var", name+"="+options.Vars[name])
	}
	out, err := s.run(ctx, args...)
	if err != nil {
		return nil, err
	}
	compiled := &Compiled{raw: out}
	if err := json.Unmarshal(out, compiled); err != nil || compiled.Prompt == "" {
		return nil, fmt.Errorf("%s %s printed no JSON object of at most 1 MB with a compiled_prompt; run it by hand to see why",
			program, target)
	}
	compiled.Package.ID = packagePrefix + cmp.Or(compiled.Package.ID, target)
	if len(compiled.Schema) > 0 && string(compiled.Schema) != "null" {
		compiled.output, err = parseOutput(compiled.Schema)
		if err != nil {
			return nil, fmt.Errorf("%s: output_schema: %w", compiled.Name(), err)
		}
	}
	return compiled, nil
}

// MarshalJSON gives a skillplus package as its compiler printed it.
func (c *Compiled) MarshalJSON() ([]byte, error) {
	if c.raw != nil {
		return c.raw, nil
	}
	type fields Compiled
	return humanjson.Indent((*fields)(c))
}
