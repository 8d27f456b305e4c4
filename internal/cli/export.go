package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/space"
)

type exportFlags struct {
	post.Options
	caption, space string
}

func (e *env) exportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use: "export SPACE/EPISODE | SPACE | SLUG...", Short: "Make a folder that is ready to post: lettered pages, caption and alt text",
		Example: "  rind export harbour-kitchen/crab-cakes\n  rind export harbour-kitchen --size 1080x1920 --pdf\n" +
			"  rind export harbour-kitchen/crab-cakes --video\n" +
			"  rind export lamb-skewers night-market --caption \"Friday night\" --out post",
		Args: func(cmd *cobra.Command, args []string) error {
			if f.space != "" {
				return cobra.MaximumNArgs(1)(cmd, args)
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		ValidArgsFunction: e.completePosts,
		RunE:              e.inGallery(func(cmd *cobra.Command, g gallery, args []string) error { return e.export(cmd, g, args, f) }),
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.Out, "out", "o", "", "write to `DIR`: new, empty or an earlier export of the episode (default: in exports/)")
	flags.StringVar(&f.caption, "caption", "", "use `TEXT` as the caption")
	flags.StringVar(&f.Size, "size", "", "make pages of `SIZE`: WxH, a ratio, or a preset such as instagram (default: the series' own)")
	flags.StringVar(&f.Layout, "layout", "", "arrange the shots in `LAYOUT`: pages, grid or strip (default: the series' own)")
	flags.BoolVar(&f.PDF, "pdf", false, "also write episode.pdf")
	flags.BoolVar(&f.Video, "video", false, "also write episode.mp4, voiced and subtitled: 1080x1920, or --size (needs ffmpeg)")
	e.addAgentFlagsOnly(cmd, "speech-model", "budget")
	flags.StringVar(&f.space, "space", "", "look for the episode in the space `ID`")
	for flag, complete := range map[string]cobra.CompletionFunc{
		"size": cobra.FixedCompletions(pages.Presets(), cobra.ShellCompDirectiveNoFileComp),
		"space": func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return e.completeFrom(spaceIDs)(cmd, nil, typed)
		},
		"layout": cobra.FixedCompletions([]string{"pages", "grid", "strip"}, cobra.ShellCompDirectiveNoFileComp),
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // the flag exists
	}
	return e.withJSON(cmd)
}

func (e *env) export(cmd *cobra.Command, g gallery, args []string, f exportFlags) error {
	if err := f.Check(); err != nil {
		return usageError{err}
	}
	if cmd.Flags().Changed("caption") {
		f.Caption = &f.caption
	}
	guard, err := app.NewPolicy(g.project)
	if err == nil && f.Out != "" {
		f.Out, err = filepath.Abs(e.path(f.Out))
	}
	if err != nil {
		return err
	}
	exporter := post.Exporter{Home: g.Home, Guard: guard}
	if f.Video {
		a, err := e.openApp(g.project, e.withProgress)
		if err != nil {
			return err
		}
		defer a.Close()
		exporter = a.Posts(nil)
	}
	target, err := exporter.Find(args, f.space)
	var done post.Export
	switch {
	case err != nil:
	case target.Space.ID == "":
		done, err = exporter.Artifacts(args, f.Options)
	case target.Episode.ID == "":
		return e.exportSpace(cmd, exporter, target.Space, f.Options)
	default:
		done, err = exporter.Episode(cmd.Context(), target.Space, target.Episode, f.Options)
	}
	if err != nil {
		return err
	}
	e.reportExport(done)
	if e.flags.json {
		return printJSON(e, done)
	}
	e.printf("Open %s to look them over.\n", filepath.Join(done.Dir, "index.html"))
	return nil
}

func (e *env) exportSpace(cmd *cobra.Command, exporter post.Exporter, in space.Space, options post.Options) error {
	if options.Caption != nil {
		return usagef("--caption is for one post; name an episode, as %s/EPISODE", in.ID)
	}
	var exported []post.Export
	var failure error
	failed := 0
	for done, err := range exporter.Space(cmd.Context(), in, options) {
		switch {
		case err == nil:
			exported = append(exported, done)
			e.reportExport(done)
		case done.Episode == "":
			return err
		default:
			failed++
			e.warnf("%v", err)
		}
	}
	if failed > 0 {
		failure = fmt.Errorf("%d of %s could not be exported", failed, plaintext.Count(failed+len(exported), "episode"))
	}
	if e.flags.json {
		failure = errors.Join(printJSONList(e, exported), failure)
	}
	return errors.Join(failure, cmd.Context().Err())
}

func (e *env) reportExport(done post.Export) {
	for _, note := range done.Notes {
		e.warnf("%s", note)
	}
	if !e.flags.json {
		e.printf("Exported %s to %s\n", done.Count("image"), done.Dir)
	}
}

func (e *env) completePosts(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names, directive := e.completeArtifacts(cmd, args, typed)
	inSpace, _ := cmd.Flags().GetString("space") // the flag exists
	var own []cobra.Completion
	if g, err := e.gallery(); err == nil && len(args) == 0 {
		store := space.Store{Home: g.Home}
		spaces, _ := store.List() // a completion has nowhere to report
		for _, s := range spaces {
			names = append(names, s.ID)
			episodes, _ := store.Episodes(s.ID)
			for _, episode := range episodes {
				names = append(names, s.ID+"/"+episode.ID)
				if s.ID == inSpace {
					own = append(own, episode.ID)
				}
			}
		}
	}
	if inSpace != "" {
		return own, directive
	}
	return names, directive
}
