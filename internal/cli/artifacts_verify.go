package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/artifact"
)

// A verdict is what verify found for one version.
type verdict struct {
	Artifact string           `json:"artifact"`
	OK       bool             `json:"ok"`
	Error    string           `json:"error,omitempty"`
	Checks   []artifact.Check `json:"checks,omitempty"`
}

func (e *env) verifyArtifacts(_ *cobra.Command, g gallery, refs []string) error {
	var list []artifact.Artifact
	for _, ref := range refs {
		found, err := g.Current(ref)
		if err != nil {
			return err
		}
		list = append(list, found...)
	}
	if len(refs) == 0 {
		for _, slug := range g.AllSlugs() {
			list = append(list, g.Versions(slug)...)
		}
		all := len(list)
		list = slices.DeleteFunc(list, func(a artifact.Artifact) bool { return a.Provenance == nil && a.Problem == "" })
		if len(list) < all {
			e.warnf("not checked: %s with no provenance", plaintext.Count(all-len(list), "version"))
		}
	}
	var verdicts []verdict
	failed := 0
	for _, a := range list {
		checks, err := g.Verify(a)
		mismatch := slices.ContainsFunc(checks, func(c artifact.Check) bool { return !c.OK })
		v := verdict{Artifact: a.Ref(), Checks: checks, OK: err == nil && !mismatch}
		if err != nil {
			v.Error = err.Error()
		}
		verdicts = append(verdicts, v)
		if !v.OK {
			failed++
		}
	}
	var mismatch error
	if failed > 0 {
		mismatch = fmt.Errorf("%d of %s failed to verify", failed, plaintext.Count(len(list), "version"))
	}
	if e.flags.json {
		return errors.Join(printJSONList(e, verdicts), mismatch)
	}
	e.printVerdicts(verdicts)
	return mismatch
}

func (e *env) printVerdicts(verdicts []verdict) {
	if len(verdicts) == 0 {
		e.printf("Nothing to verify.\n")
	}
	all := len(verdicts)
	if all > 1 {
		verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool {
			slug, _, _ := strings.Cut(v.Artifact, "@")
			return v.OK && artifact.IsLine(slug)
		})
	}
	if lines := all - len(verdicts); lines > 0 {
		e.printf("ok      %s\n", plaintext.Count(lines, "spoken line"))
	}
	for _, v := range verdicts {
		if v.OK {
			e.printf("ok      %s (%s)\n", v.Artifact, plaintext.Count(len(v.Checks), "file"))
		} else {
			e.printf("FAILED  %s\n", v.Artifact)
		}
		if v.Error != "" {
			e.printf("        %s\n", v.Error)
		}
		for _, check := range v.Checks {
			if check.Detail != "" {
				e.printf("        %s %s: %s\n", check.Role, check.Path, check.Detail)
			}
		}
	}
}
