package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/llm"
)

func (e *env) libraryCommands() []*cobra.Command {
	items := func(kind library.Kind, short, sample string, add *cobra.Command) *cobra.Command {
		return group(string(kind), short, fmt.Sprintf("  rind %s list", kind),
			add, e.listItemsCommand(kind), e.showItemCommand(kind, sample), e.removeItemCommand(kind, sample))
	}
	return []*cobra.Command{
		items(library.Character, "Characters, who look the same in every picture", "mei", e.addItemCommand(library.Character, "portrait",
			`  rind character add mei --name "Mei Lin" --portrait mei.png --identity "silver bob, round glasses"
  rind character add mei --update --portrait mei-side.png --describe
  rind character add mei --update --look raincoat --portrait mei-rain.png --outfit "yellow raincoat"`)),
		items(library.Reference, "Reference pictures of places, light and composition", "stall",
			e.addItemCommand(library.Reference, "image",
				`  rind reference add stall --image stall.jpg --description "A noodle stall in the rain" --tag night`)),
		items(library.Material, "Source files of any type, stored by their hash", "menu.pdf", e.addMaterialCommand()),
	}
}

func (e *env) completeItems(kind library.Kind) cobra.CompletionFunc {
	return e.completeFrom(func(s studio, _ []string) []string {
		names, _ := shelf.Names(s.library().Folder(kind))
		return names
	})
}

// itemFlags are the flags of every add command.
type itemFlags struct {
	library.Submission
	describe bool
}

func (f *itemFlags) addTo(cmd *cobra.Command) {
	set := cmd.Flags()
	set.Var(given{&f.Name}, "name", "the `NAME` to show")
	set.Var(given{&f.Description}, "description", "one line of `TEXT`, for search and for the model")
	set.StringArrayVar(&f.Tags, "tag", nil, "a `TAG`; repeatable, up to 10")
	set.BoolVar(&f.describe, "describe", false, "have the vision model write the description and tags")
}

func (f *itemFlags) submission(p *project.Project) library.Submission {
	sub := f.Submission
	if f.describe {
		sub.Vision = func() (llm.Model, error) {
			model, _, err := provider.Vision(p, "")
			return model, err
		}
	}
	return sub
}

func (e *env) addItemCommand(kind library.Kind, pictureFlag, example string) *cobra.Command {
	var f itemFlags
	var sheet bool
	cmd := &cobra.Command{
		Use: "add SLUG", Short: fmt.Sprintf("Add a %s, or change one", kind), Example: example,
		Args: cobra.ExactArgs(1), ValidArgsFunction: e.completeItems(kind),
		RunE: e.inStudio(func(cmd *cobra.Command, s studio, args []string) error {
			for i, typed := range f.Images {
				f.Images[i] = e.path(typed)
				if typed == f.Default {
					f.Default = f.Images[i]
				}
			}
			if cmd.Flags().Changed("sheet") {
				f.Sheet = &sheet
			}
			it, existed, err := s.library().Submit(cmd.Context(), kind, args[0], f.submission(s.project))
			switch {
			case errors.Is(err, library.ErrNothingToDescribe):
				return usagef("--describe needs a picture, and this %s has none", kind)
			case existed && !f.Update:
				return fmt.Errorf("the %s %s exists; pass --update to change it", kind, args[0])
			case err != nil:
				return err
			case existed:
				e.printAdded("Updated", it, f.describe)
			default:
				e.printAdded("Added", it, f.describe)
			}
			e.noteVoice(cmd.Context(), s.project, f.Voice)
			return nil
		}),
	}
	f.addTo(cmd)
	set := cmd.Flags()
	set.StringArrayVar(&f.Images, pictureFlag, nil, "add the picture `FILE`; repeatable")
	set.StringVar(&f.Default, "default", "", fmt.Sprintf("the `PICTURE` to use first: a name that show lists, or a --%s", pictureFlag))
	set.StringArrayVar(&f.Aliases, "alias", nil, "another `NAME` that it goes by; repeatable")
	set.BoolVar(&f.Update, "update", false, "change what is passed, and keep the rest")
	if kind == library.Character {
		set.Var(given{&f.Role}, "role", "their `PART` in the story")
		set.Var(given{&f.Identity}, "identity", "`TRAITS` that are the same in every picture")
		set.Var(given{&f.Style}, "style", "`TRAITS` of how they are drawn")
		set.Var(given{&f.Avoid}, "avoid", "`TRAITS` that no picture may show")
		set.Var(given{&f.Outfit}, "outfit", "the `CLOTHES` they usually wear, or wear in the --look")
		set.Var(given{&f.Voice}, "voice", "the `NAME` of their voice in videos; see rind voice list")
		set.StringVar(&f.Look, "look", "", "the `NAME` of a look that --outfit, --portrait, --default and --sheet are for")
		set.BoolVar(&sheet, "sheet", false, "the --portrait, or else the default one, shows several views")
	}
	return cmd
}

func (e *env) addMaterialCommand() *cobra.Command {
	var f itemFlags
	cmd := &cobra.Command{
		Use: "add FILE...", Short: "Add files to the pool", Example: "  rind material add menu.pdf --tag menu", Args: cobra.MinimumNArgs(1),
		RunE: e.inStudio(func(cmd *cobra.Command, s studio, args []string) error {
			var failures []error
			for _, typed := range args {
				it, err := s.library().SubmitMaterial(cmd.Context(), e.path(typed), f.submission(s.project))
				failures = append(failures, err)
				if err == nil {
					e.printAdded("Added", it, f.describe)
				}
			}
			return errors.Join(failures...)
		}),
	}
	f.addTo(cmd)
	// Adding the same content again always updates it.
	cmd.Flags().Bool("update", false, "")
	cmd.Flags().Lookup("update").Hidden = true
	return cmd
}

func (e *env) printAdded(verb string, it library.Item, described bool) {
	e.printf("%s %s %s\n", verb, it.Kind, it.Slug)
	e.labels(append([]string{"Images", fileNames(it, it.Images())}, lookLabels(it)...)...)
	if described {
		e.labels("Description", it.Description, "Tags", strings.Join(it.Tags, ", "))
	}
}

func fileNames(it library.Item, paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
		if it.IsSheet(path) {
			names[i] += " (sheet)"
		}
	}
	return strings.Join(names, ", ")
}

// lookLabels returns a label and a value for each look, which is named as a storyboard names it.
func lookLabels(it library.Item) []string {
	var pairs []string
	for _, look := range it.Looks() {
		parts := []string{it.Slug + ":" + look.Name, look.Outfit, fileNames(it, look.Images)}
		pairs = append(pairs, "Look", strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "))
	}
	return pairs
}

func (e *env) listItemsCommand(kind library.Kind) *cobra.Command {
	return e.withJSON(&cobra.Command{
		Use: "list", Short: fmt.Sprintf("List the %ss", kind), Example: fmt.Sprintf("  rind %s list --json", kind), Args: cobra.NoArgs,
		RunE: e.inStudio(func(_ *cobra.Command, s studio, _ []string) error {
			items, err := s.library().List(kind)
			if err != nil {
				return err
			}
			var rows []continuity.ItemRow
			for _, it := range items {
				rows = append(rows, continuity.RowOf(it))
			}
			return printRows(e, rows, fmt.Sprintf("No %ss yet. Add one with `rind %[1]s add`.", kind), "SLUG NAME IMAGES TAGS DESCRIPTION",
				func(r continuity.ItemRow) []string {
					return []string{r.Slug, r.Name, strconv.Itoa(r.Images), strings.Join(r.Tags, ","), r.Description}
				})
		}),
	})
}

func (e *env) showItemCommand(kind library.Kind, sample string) *cobra.Command {
	return e.withJSON(&cobra.Command{
		Use:               "show SLUG",
		Short:             fmt.Sprintf("Show a %s, by slug, name or alias", kind),
		Example:           fmt.Sprintf("  rind %s show %s", kind, sample),
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: e.completeItems(kind),
		RunE: e.inStudio(func(_ *cobra.Command, s studio, args []string) error {
			it, err := s.library().Get(kind, args[0])
			if err != nil {
				return err
			}
			if e.flags.json {
				return printJSON(e, struct {
					Kind library.Kind `json:"kind"`
					continuity.ItemDetail
					Files     []string  `json:"files"`
					CreatedAt time.Time `json:"created_at,omitzero"`
					UpdatedAt time.Time `json:"updated_at,omitzero"`
				}{kind, continuity.DetailOf(it), append([]string{}, it.Files()...), it.CreatedAt, it.UpdatedAt})
			}
			files := "Images"
			if kind == library.Material {
				files = "File"
			}
			e.labels(slices.Concat([]string{
				"Slug", it.Slug, "Name", it.Name, "Aliases", strings.Join(it.Aliases(), ", "), "Role", it.Role(),
				"Description", it.Description, "Tags", strings.Join(it.Tags, ", "), "Identity", it.Identity(), "Outfit", it.Outfit(),
				"Voice", it.Voice(),
				"Style", it.Style(), "Avoid", it.Avoid(), "SHA-256", it.SHA256(), files, fileNames(it, it.Files()),
			}, lookLabels(it), []string{"Folder", it.Dir})...)
			return nil
		}),
	})
}

func (e *env) removeItemCommand(kind library.Kind, sample string) *cobra.Command {
	if kind == library.Material {
		sample = "m-9f86d081884c7d65"
	}
	var look *string
	cmd := &cobra.Command{
		Use: "rm SLUG", Aliases: []string{"remove"}, Short: fmt.Sprintf("Delete a %s and its files", kind),
		Example: fmt.Sprintf("  rind %s rm %s", kind, sample), Args: cobra.ExactArgs(1), ValidArgsFunction: e.completeItems(kind),
		RunE: e.inStudio(func(_ *cobra.Command, s studio, args []string) error {
			if look != nil {
				return e.removeLook(s, args[0], *look)
			}
			err := s.library().Remove(kind, args[0])
			if err == nil {
				e.printf("Removed %s %s\n", kind, args[0])
			}
			return err
		}),
	}
	if kind == library.Character {
		cmd.Flags().Var(given{&look}, "look", "delete only the look with this `NAME`")
	}
	return cmd
}

func (e *env) removeLook(s studio, character, look string) error {
	err := s.library().RemoveLook(character, look)
	if err == nil {
		e.printf("Removed the look %s of %s\n", look, character)
	}
	return err
}
