package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
)

func (e *env) spaceCommand() *cobra.Command {
	return group("space", "Spaces: series with canon, decisions, episodes and assets", "  rind space show night-market",
		e.createSpaceCommand(), e.activateCommand(), e.listSpacesCommand(), e.searchSpacesCommand(),
		e.showSpaceCommand(), e.setSpaceCommand(), e.packetCommand(),
		e.documentCommand(space.Canon, `--section "Visual Style" "Ink and wash, warm lamplight"`),
		e.documentCommand(space.Plan, `--section Backlog --append -- "- Stinky tofu"`),
		e.decisionCommand(), e.feedbackCommand(), e.memoryCommand(), e.promoteCommand(), e.rejectCommand(),
		e.episodeCommand(), e.assetCommand(), e.assetWeightCommand(), e.compactSpaceCommand())
}

func (s studio) packet(id string, want space.Selection) (space.Packet, error) {
	want.Budget = cmp.Or(want.Budget, s.project.Get(project.PacketBytes).Int())
	return s.spaces().Packet(s.project.Info.ID, id, want)
}

func spaceIDs(s studio, _ []string) []string {
	names, _ := shelf.Names(s.spaces().Folder(""))
	return names
}

// onSpace makes a command whose first argument is a space. example follows that argument.
func (e *env) onSpace(
	use, short, example string, args cobra.PositionalArgs, run func(s studio, id string, rest []string) error,
) *cobra.Command {
	name, _, _ := strings.Cut(use, " ")
	return &cobra.Command{
		Use: use, Short: short, Example: strings.TrimRight(fmt.Sprintf("  rind space %s night-market %s", name, example), " "),
		Args: args, ValidArgsFunction: e.completeFrom(spaceIDs),
		RunE: e.inStudio(func(_ *cobra.Command, s studio, args []string) error {
			named, err := s.spaces().Called(args[0])
			if err != nil {
				return err
			}
			return run(s, named.ID, args[1:])
		}),
	}
}

func (e *env) createSpaceCommand() *cobra.Command {
	var draft space.Space
	var assumptions string
	cmd := &cobra.Command{
		Use:               "create ID",
		Short:             "Make a draft space",
		Example:           `  rind space create night-market --name "Night Market" --platform instagram`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: e.inStudio(func(_ *cobra.Command, s studio, args []string) error {
			draft.ID = args[0]
			_, err := s.spaces().Create(draft, assumptions)
			return e.done(err, "Created space %s\nFolder: %s\nIt is a draft until you run: rind space activate %[1]s DECISION",
				draft.ID, s.spaces().Folder(draft.ID))
		}),
	}
	set := cmd.Flags()
	set.StringVar(&draft.Name, "name", "", "the `NAME` to show")
	set.StringVar(&draft.Platform, "platform", "", "the `PLACE` where it is posted")
	set.StringVar(&draft.Audience, "audience", "", "`WHO` it is for")
	set.StringVar(&draft.Description, "description", "", "one line of `TEXT`")
	set.StringVar(&assumptions, "assumptions", "", "`TEXT` on what is guessed but not confirmed")
	set.StringArrayVar(&draft.Tags, "tag", nil, "a `TAG`; repeatable, up to 10")
	return cmd
}

func (e *env) listSpacesCommand() *cobra.Command {
	return e.withJSON(&cobra.Command{
		Use: "list", Short: "List the spaces", Example: "  rind space list", Args: cobra.NoArgs,
		RunE: e.inStudio(func(_ *cobra.Command, s studio, _ []string) error {
			rows, err := continuity.Spaces(s.spaces(), "")
			if err != nil {
				return err
			}
			return printRows(e, rows, "No spaces yet. Make one with `rind space create`.", "ID NAME STATUS TAGS DESCRIPTION",
				func(r continuity.SpaceRow) []string {
					return []string{r.ID, r.Name, r.Status, strings.Join(r.Tags, ","), r.Description}
				})
		}),
	})
}

func (e *env) searchSpacesCommand() *cobra.Command {
	return e.withJSON(&cobra.Command{
		Use:               "search TEXT...",
		Short:             "Find the spaces that a sentence is about",
		Example:           "  rind space search continue the night market series",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: e.inStudio(func(_ *cobra.Command, s studio, args []string) error {
			rows, err := continuity.Spaces(s.spaces(), strings.Join(args, " "))
			if err != nil {
				return err
			}
			return printRows(e, rows, "No matches.", "SCORE ID NAME DESCRIPTION", func(r continuity.SpaceRow) []string {
				return []string{strconv.Itoa(*cmp.Or(r.Score, new(0))), r.ID, r.Name, r.Description}
			})
		}),
	})
}

func (e *env) showSpaceCommand() *cobra.Command {
	return e.withJSON(e.onSpace("show ID", "Show a space, with the ids of its records", "", cobra.ExactArgs(1),
		func(s studio, id string, _ []string) error {
			if e.flags.json {
				return e.printPacket(s, id, space.Selection{})
			}
			all, err := s.spaces().Whole(id)
			if err == nil {
				e.printSpace(all)
			}
			return err
		}))
}

func (e *env) printSpace(all space.Packet) {
	about := all.Space
	e.labels(append([]string{
		"ID", about.ID, "Name", about.Name, "Status", about.Status, "Platform", about.Platform, "Audience", about.Audience,
		"Description", about.Description, "Tags", strings.Join(about.Tags, ", "),
	}, formatLabels(about.Format)...)...)
	for _, doc := range [][2]string{{"Assumptions", all.Assumptions}, {"Canon", all.Canon}} {
		if text := strings.TrimSpace(strings.TrimPrefix(doc[1], "# "+doc[0]+"\n")); text != "" {
			e.printf("\n%s:\n%s\n", doc[0], text)
		}
	}
	weight := func(w float64) string { return strconv.FormatFloat(w, 'g', -1, 64) }
	printRecords(e, "Decisions", all.Decisions, "ID WEIGHT TARGET DECISION", func(d space.Decision) []string {
		return []string{d.ID, weight(d.Weight), cmp.Or(d.About, d.Target), d.Decision}
	})
	printRecords(e, "Memory items", all.MemoryItems, "ID KIND SOURCE CONTENT", func(m space.MemoryItem) []string {
		return []string{m.ID, m.Kind, m.Source, m.Content}
	})
	printRecords(e, "Feedback", all.Feedback, "ID SIGNAL RECOMMENDATION", func(f space.Feedback) []string {
		return []string{f.ID, f.Signal, f.Recommendation}
	})
	printRecords(e, "Episodes", all.Episodes, "ID STATUS SHOTS OUTPUTS TITLE NUMBER SUMMARY", func(ep space.Episode) []string {
		return []string{
			ep.ID, ep.Status, strconv.Itoa(len(ep.Shots)), strconv.Itoa(len(ep.Outputs)), cmp.Or(ep.Title, ep.Topic),
			strconv.Itoa(ep.Number), ep.Summary,
		}
	})
	printRecords(e, "Assets", all.Assets, "ID STATUS WEIGHT DESCRIPTION", func(a space.Asset) []string {
		return []string{a.ID, a.Status, weight(a.Weight), a.Description}
	})
}

func printRecords[T any](e *env, title string, records []T, header string, cells func(T) []string) {
	e.printf("\n%s: %d\n", title, len(records))
	if len(records) > 0 {
		e.table(tabulate(records, header, cells))
	}
}

func (e *env) printPacket(s studio, id string, want space.Selection) error {
	packet, err := s.packet(id, want)
	if err != nil {
		return err
	}
	return printJSON(e, packet)
}

func (e *env) packetCommand() *cobra.Command {
	var want space.Selection
	cmd := e.withJSON(e.onSpace("context ID", "Print the context packet that the model gets, as JSON",
		"--query dumplings", cobra.ExactArgs(1),
		func(s studio, id string, _ []string) error { return e.printPacket(s, id, want) }))
	set := cmd.Flags()
	set.Lookup("json").Hidden = true
	set.StringVar(&want.Query, "query", "", "prefer records that share words with `TEXT`")
	set.IntVar(&want.Budget, "max-bytes", 0, "fit in `N` bytes (default: the setting context_packet_bytes)")
	set.IntVar(&want.DecisionLimit, "max-decisions", 0, "at most `N` decisions (default 200)")
	set.IntVar(&want.FeedbackLimit, "max-feedback", 0, "at most `N` pieces of feedback (default 8)")
	set.IntVar(&want.EpisodeLimit, "max-episodes", 0, "at most `N` episodes (default 8)")
	set.IntVar(&want.AssetLimit, "max-assets", 0, "at most `N` assets (default 20)")
	return cmd
}

func (e *env) documentCommand(doc space.Document, example string) *cobra.Command {
	var revision space.Revision
	var file string
	cmd := e.withJSON(e.onSpace(string(doc)+" ID [TEXT...]", fmt.Sprintf("Print a space's %s, or change it", doc),
		example, cobra.MinimumNArgs(1),
		func(s studio, id string, rest []string) (err error) {
			revision.Text = strings.Join(rest, " ")
			switch {
			case file != "" && len(rest) > 0:
				return usagef("give the text or --file, not both")
			case file == "" && len(rest) == 0 && !revision.Append:
				return e.printDocument(s, id, doc, revision.Section)
			case file == "" && revision.Section == "" && !revision.Append:
				return usagef("say where the text goes: --section HEADING or --append; --file replaces the whole %s", doc)
			case file == "-":
				var data []byte
				data, err = io.ReadAll(io.LimitReader(e.in, disk.MaxText))
				revision.Text = string(data)
			case file != "":
				revision.Text, err = disk.ReadText(e.path(file))
			}
			if err == nil {
				err = s.spaces().Edit(id, doc, revision.Apply)
			}
			return e.done(err, "Updated the %s of %s", doc, id)
		}))
	set := cmd.Flags()
	set.StringVar(&revision.Section, "section", "", "only the text under `HEADING`, which is added if it is new")
	set.BoolVar(&revision.Append, "append", false, "add to the text that is there")
	set.StringVar(&file, "file", "", "take the text from `FILE`; - reads stdin")
	return cmd
}

func (e *env) printDocument(s studio, id string, doc space.Document, section string) error {
	text, err := s.spaces().Read(id, doc)
	if err != nil {
		return err
	}
	if section != "" {
		text = space.Section(text, section)
	}
	if e.flags.json {
		return printJSON(e, map[string]string{"space_id": id, string(doc): text})
	}
	return e.done(nil, "%s", strings.TrimRight(text, "\n"))
}

func (e *env) compactSpaceCommand() *cobra.Command {
	var draft bool
	var summary space.Compaction
	cmd := e.onSpace("compact ID", "Print a digest of a space, or record a summary", `--summary "Six stalls so far"`, cobra.ExactArgs(1),
		func(s studio, id string, _ []string) error {
			if !draft && summary.Summary != "" {
				made, err := s.spaces().AddCompaction(id, summary)
				return e.done(err, "Recorded compaction %s", made.ID)
			}
			digest, err := s.spaces().Digest(id)
			e.printf("%s", digest)
			if err == nil && !draft {
				e.warnf("nothing was recorded; pass --summary TEXT for that")
			}
			return err
		})
	cmd.Flags().BoolVar(&draft, "draft", false, "only print the digest")
	cmd.Flags().StringVar(&summary.Summary, "summary", "", "record `TEXT` as the latest summary")
	cmd.Flags().StringVar(&summary.Scope, "scope", "", "the `PART` that it covers (default space)")
	return cmd
}
