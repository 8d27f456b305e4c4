package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/artifact"
)

// A gallery is the artifacts that a command works on, and their project.
type gallery struct {
	artifact.Store
	project *project.Project
}

// gallery prefers the working folder to the current project if it has artifacts,
// as the agent saves them outside a project too.
func (e *env) gallery() (gallery, error) {
	p, err := e.project()
	if err == nil && p.Dir == "" && len(artifact.Open(p.Root, p.ContentDir()).AllSlugs()) == 0 {
		p, err = e.contentProject()
	}
	if err != nil {
		return gallery{}, err
	}
	return gallery{artifact.Open(p.Root, p.ContentDir()), p}, nil
}

// inGallery makes a command's RunE.
func (e *env) inGallery(run func(*cobra.Command, gallery, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		g, err := e.gallery()
		if err != nil {
			return err
		}
		if err = run(cmd, g, args); err == nil && disk.Exists(g.project.StateDir()) { // a write leaves its lock there
			err = g.project.KeepPrivate()
		}
		return err
	}
}

func (e *env) artifactCommand() *cobra.Command {
	reproduce := &cobra.Command{
		Use: "reproduce SLUG[@VERSION]", Short: "Send an image's request again, and save the reply as a new version",
		Example: "  rind artifact reproduce lamb-skewers\n  rind artifact reproduce lamb-skewers --image-model gemini:gemini-3-pro-image",
		Args:    cobra.ExactArgs(1), RunE: e.inGallery(e.reproduceArtifact),
	}
	reproduce.Flags().StringVar(&e.flags.imageModel, "image-model", "", "send it to `PROVIDER:MODEL`, not to the model that drew it")
	reproduce.Flags().Float64Var(&e.flags.options.Budget, "budget", 0, "don't send it if it would cost more than `USD`")
	commands := []*cobra.Command{{
		Use: "list", Short: "List the newest version of each artifact", Example: "  rind artifact list",
		Args: cobra.NoArgs, RunE: e.inGallery(e.listArtifacts),
	}, {
		Use: "show SLUG[@VERSION]", Short: "Show how an artifact was made", Example: "  rind artifact show lamb-skewers",
		Args: cobra.ExactArgs(1), RunE: e.inGallery(e.showArtifact),
	}, {
		Use: "verify [SLUG[@VERSION]...]", Short: "Check files against their recorded hashes; exit 1 on a mismatch",
		Example: "  rind artifact verify\n  rind artifact verify lamb-skewers", RunE: e.inGallery(e.verifyArtifacts),
	}, reproduce}
	for _, cmd := range commands {
		e.withJSON(cmd)
		if cmd.Name() != "list" {
			cmd.ValidArgsFunction = e.completeArtifacts
		}
	}
	return group("artifact", "Saved images, texts and videos, and how they were made", "  rind artifact list", commands...)
}

func (e *env) completeArtifacts(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	g, err := e.gallery()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	slug, _, versioned := strings.Cut(typed, "@")
	if !versioned {
		return g.Slugs(), cobra.ShellCompDirectiveNoFileComp
	}
	var refs []cobra.Completion
	for _, a := range g.Versions(slug) {
		refs = append(refs, a.Ref())
	}
	return refs, cobra.ShellCompDirectiveNoFileComp
}

func (e *env) listArtifacts(_ *cobra.Command, g gallery, _ []string) error {
	const none = "No artifacts yet. Ask the agent to draw or write something, and to save it."
	return printRows(e, g.List(), none, "SLUG KIND WHEN MODEL PATH", func(a artifact.Artifact) []string {
		model := "-"
		if a.Provenance != nil {
			model = cmp.Or(a.Provenance.ModelName(), model)
		} else if a.Problem != "" {
			e.warnf("%s", a.Problem)
		}
		return []string{a.Slug, string(a.Kind), a.CreatedAt.Local().Format(timeLayout), model, a.Path}
	})
}

func (e *env) showArtifact(_ *cobra.Command, g gallery, args []string) error {
	a, err := g.Get(args[0])
	if err != nil {
		return err
	}
	versions := []string{}
	for _, version := range g.Versions(a.Slug) {
		versions = append(versions, version.Version)
	}
	if e.flags.json {
		return printJSON(e, struct {
			artifact.Artifact
			Versions []string `json:"versions"`
		}{a, versions})
	}
	e.labels("Artifact", a.Ref(), "Path", a.Path, "Created", a.CreatedAt.Local().Format(timeLayout),
		"Other versions", strings.Join(slices.DeleteFunc(versions, func(v string) bool { return v == a.Version }), ", "))
	if a.Provenance != nil {
		e.showProvenance(*a.Provenance)
	} else {
		e.labels("Provenance", cmp.Or(a.Problem, "none was recorded"))
	}
	if a.Prompt != "" {
		e.printf("\nPrompt:\n%s\n", a.Prompt)
	}
	if a.Kind != artifact.Text {
		return nil
	}
	text, err := g.Content(a)
	if err == nil {
		e.printf("\nText:\n%s\n", strings.TrimSpace(string(disk.Decode(text))))
	}
	return err
}

func (e *env) showProvenance(record artifact.Provenance) {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(record.Settings.Sent)) {
		settings = append(settings, name+"="+record.Settings.Sent[name])
	}
	e.labels("Model", record.ModelName(), "Aspect ratio", record.Settings.AspectRatio, "Size", record.Settings.Size,
		"Sent as", strings.Join(settings, ", "), "Negative prompt", record.Settings.Avoid, "Voice", record.Settings.Voice,
		"Skill", record.Skill, "Space", record.Space, "Episode", record.Episode,
		"Characters", strings.Join(record.Characters, ", "), "References", strings.Join(record.References, ", "),
		"Session", record.Session, "Reproduces", record.Reproduces, "Cost", caption.Cost(record.Cost, 0))
	if review := record.Review; review != nil {
		verdict := "passed"
		if !review.Passed {
			verdict = "failed (" + strings.Join(review.Problems, "; ") + ")"
		}
		e.printf("Review: %s after %s, by %s\n", verdict, plaintext.Count(review.Redraws, "redraw"), review.Model)
	}
	for _, in := range record.Inputs {
		e.printf("Input: %s  sha256:%s\n", in.Path, in.SHA256)
	}
	for _, source := range record.Sources {
		role := source.Role
		if source.Shot != "" {
			role += " of " + source.Shot
		}
		e.printf("Source: %s: %s  sha256:%s\n", role, cmp.Or(source.Artifact, source.Path), source.SHA256)
	}
	for _, out := range record.Outputs {
		e.printf("Output: %s  sha256:%s\n", out.Path, out.SHA256)
	}
}

func (e *env) reproduceArtifact(cmd *cobra.Command, g gallery, args []string) error {
	a, err := g.Get(args[0])
	if err != nil {
		return err
	}
	request, err := g.Request(a)
	if err != nil {
		return err
	}
	p := g.project
	if e.flags.imageModel == "" {
		p, err = p.With(project.Values{project.ImageProvider: a.Provenance.Provider, project.ImageModel: a.Provenance.Model})
		if err != nil {
			return err
		}
	}
	opened, err := e.openApp(p, e.withProgress)
	if err != nil {
		return err
	}
	defer opened.Close()
	fmt.Fprintf(e.err, "Sending the request again, with %s…\n", plaintext.Count(len(request.References), "reference"))
	var made artifact.Artifact
	work := func(ctx context.Context, call *agent.Call) (err error) {
		made, err = opened.Drawing().Reproduce(ctx, call, a)
		return err
	}
	err = opened.Spend(cmd.Context(), app.PaidWork{Name: "reproduce", Do: work})
	if err != nil {
		return err
	}
	if e.flags.json {
		return printJSON(e, made)
	}
	e.labels("Artifact", made.Ref(), "Path", made.Path, "Model", made.Provenance.ModelName(), "Cost", caption.Cost(made.Provenance.Cost, 0))
	return nil
}
