package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/studio/search"
)

func (e *env) searchCommand() *cobra.Command {
	var limit int
	run := e.inStudio(func(_ *cobra.Command, s studio, terms []string) error {
		query, err := search.Parse(strings.Join(terms, " "))
		if err != nil {
			return err
		}
		results, err := query.Run(s.home)
		if err != nil {
			return err
		}
		if limit > 0 && len(results) > limit {
			defer e.warnf("%d more; raise --limit, or pass 0 for all", len(results)-limit)
			results = results[:limit]
		}
		return printRows(e, results, "No matches.", "SCORE KIND SLUG NAME DESCRIPTION", func(r search.Result) []string {
			return []string{strconv.Itoa(r.Score), r.Kind, strings.TrimPrefix(r.Space+"/"+r.Slug, "/"), r.Name, r.Description}
		})
	})
	cmd := e.withJSON(&cobra.Command{
		Use: "search QUERY...", Short: "Search the library, spaces, episodes, assets and artifacts",
		Long: "Search names, slugs, aliases, tags and descriptions, whatever their case and accents.\n\n" +
			`Every part of the query must hold: word, "a phrase", tag:TAG or kind:KIND. A leading - excludes.` + "\n" +
			"Kinds: " + strings.Join(search.Kinds(), ", ") + ".",
		Example: `  rind search noodle tag:night
  rind search -rain kind:reference '"neon sign"'`,
		// The flag parser would take -word for flags.
		DisableFlagParsing: true, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags, terms := splitQuery(args)
			if err := cmd.Flags().Parse(flags); err != nil {
				return usageError{err}
			}
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			if len(terms) == 0 || limit < 0 {
				return usagef("search needs a query, and a --limit of 0 or more")
			}
			return run(cmd, terms)
		},
	})
	cmd.Flags().IntVar(&limit, "limit", 50, "show at most `N` results; 0 shows all")
	return cmd
}

// splitQuery tells search's flags from the words that a query excludes.
func splitQuery(args []string) (flags, terms []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(arg, "=")
		if name == "-limit" || name == "-json" || name == "-help" || name == "-directory" {
			arg, name = "-"+arg, "-"+name
		}
		switch {
		case arg == "--":
			return flags, append(terms, args[i+1:]...)
		case (name == "--limit" || name == "--directory" || name == "-C") && !hasValue && i+1 < len(args):
			i++
			flags = append(flags, arg, args[i])
		case strings.HasPrefix(arg, "--") || name == "-h" || name == "-C":
			flags = append(flags, arg)
		default:
			terms = append(terms, arg)
		}
	}
	return flags, terms
}
