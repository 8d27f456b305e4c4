package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/session"
)

const timeLayout = "2006-01-02 15:04:05"

func (e *env) sessionCommands() []*cobra.Command {
	limit := 10
	resume := &cobra.Command{
		Use: "resume [ID|last]", Short: "List the latest conversations, or continue one",
		Example: "  rind resume\n  rind resume last", Args: cobra.MaximumNArgs(1), ValidArgsFunction: e.completeSessions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return e.listSessions(limit)
			}
			e.flags.resume = args[0]
			return e.chat(cmd)
		},
	}
	e.addAgentFlags(resume)
	e.addChatFlags(resume)
	resume.Flags().IntVarP(&limit, "limit", "n", limit, "list `N` conversations")
	resume.Flags().BoolVar(&e.flags.json, "json", false, "print the list as JSON")

	count := 50
	events := &cobra.Command{
		Use: "events ID", Short: "Print a session's timeline", Example: "  rind session events last -n 20",
		Args: cobra.ExactArgs(1), ValidArgsFunction: e.completeSessions,
		RunE: func(_ *cobra.Command, args []string) error { return e.listEvents(args[0], count) },
	}
	events.Flags().IntVarP(&count, "limit", "n", count, "print the last `N` events")
	e.withJSON(events)
	const example = "  rind resume    # lists them\n  rind session events last"
	return []*cobra.Command{resume, group("session", "Look into a session", example, events)}
}

// sessions returns the working folder's, or the current project's if it has none.
func (e *env) sessions() (session.Store, error) {
	p, err := e.project()
	if err != nil {
		return session.Store{}, err
	}
	store := app.Sessions(p)
	if own, _ := store.Conversations(1); p.Dir == "" && len(own) == 0 {
		if current, err := e.contentProject(); err == nil {
			return app.Sessions(current), nil
		}
	}
	return store, nil
}

func (e *env) listSessions(limit int) error {
	store, err := e.sessions()
	if err != nil {
		return err
	}
	list, err := conversation.List(store, max(limit, 0))
	if err != nil {
		return err
	}
	return printRows(e, list, "No sessions yet.", "ID WHEN TURNS TITLE", func(row conversation.Summary) []string {
		return []string{row.Thread, row.Updated.Local().Format(timeLayout), strconv.Itoa(row.Turns), row.Title()}
	})
}

func (e *env) listEvents(id string, limit int) error {
	store, err := e.sessions()
	if err != nil {
		return err
	}
	events, err := store.Events(id, max(limit, 0))
	if err != nil {
		return err
	}
	return printRows(e, events, "No events.", "TIME TYPE STEP TOOL SPACE STATUS", func(event session.Event) []string {
		return []string{event.At.Local().Format(timeLayout), event.Type, strconv.Itoa(event.Step), event.Tool, event.SpaceID, event.Status}
	})
}

func (e *env) completeSessions(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ids := []cobra.Completion{session.Last}
	if store, err := e.sessions(); err == nil {
		list, _ := store.Conversations(50) // a completion has nowhere to report
		for _, meta := range list {
			ids = append(ids, cobra.CompletionWithDesc(meta.Thread, plaintext.Line(meta.Title(), 50)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
