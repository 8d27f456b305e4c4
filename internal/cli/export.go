package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/space"
)

func (e *env) exportCommand() *cobra.Command {
	var out, text string
	cmd := &cobra.Command{
		Use: "export SLUG... | SPACE/EPISODE", Short: "Make a folder that is ready to post: images, caption and a contact sheet",
		Example: "  rind export harbour-kitchen/crab-cakes\n  rind export lamb-skewers night-market --caption \"Friday night\" --out post",
		Args:    cobra.MinimumNArgs(1), ValidArgsFunction: e.completePosts,
		RunE: e.inGallery(func(cmd *cobra.Command, g gallery, args []string) error {
			post, err := g.Post(args)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("caption") {
				post.Caption = text
			}
			if out != "" {
				out, err = filepath.Abs(e.path(out))
				if err != nil {
					return err
				}
			}
			dir, err := g.Export(post, out)
			if err != nil {
				return err
			}
			for _, path := range post.Skipped {
				e.warnf("left out %s, which is neither an image nor a text", path)
			}
			if e.flags.json {
				return printJSON(e, struct {
					Dir     string   `json:"dir"`
					Images  []string `json:"images"`
					Caption string   `json:"caption"`
				}{dir, post.Images(), post.Caption})
			}
			e.printf("Exported %s to %s\nOpen %s to look them over.\n",
				plaintext.Count(len(post.Images()), "image"), dir, filepath.Join(dir, "index.html"))
			return nil
		}),
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "write to `DIR`, which must be new or empty (default: a new one in exports/)")
	cmd.Flags().StringVar(&text, "caption", "", "use `TEXT` as the caption")
	return e.withJSON(cmd)
}

func (e *env) completePosts(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names, directive := e.completeArtifacts(cmd, args, typed)
	if g, err := e.gallery(); err == nil && len(args) == 0 {
		store := space.Store{Home: g.Home}
		spaces, _ := store.List() // a completion has nowhere to report
		for _, s := range spaces {
			episodes, _ := store.Episodes(s.ID)
			for _, episode := range episodes {
				names = append(names, s.ID+"/"+episode.ID)
			}
		}
	}
	return names, directive
}
