package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/studio/comfy/workflow"
)

func (e *env) workflowCommand() *cobra.Command {
	var addition workflow.Addition
	add := &cobra.Command{
		Use: "add FILE", Short: "Add a workflow that ComfyUI exported in API format, and say what rind will fill in",
		Example: "  rind workflow add ~/Downloads/flux.json\n  rind workflow add export.json --name portraits --update",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			addition.File = e.path(args[0])
			return e.addWorkflow(addition)
		},
	}
	add.Flags().StringVar(&addition.Name, "name", "", "call it `NAME`, not what the file is called")
	add.Flags().BoolVar(&addition.User, "user", false, "add it for every project")
	add.Flags().BoolVar(&addition.Update, "update", false, "replace the workflow of that name")
	list := &cobra.Command{
		Use: "list", Short: "List the workflows, and what rind fills in each", Example: "  rind workflow list",
		Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error { return e.listWorkflows() },
	}
	return group("workflow", "Your ComfyUI workflows, as image models", "  rind workflow add flux.json", e.withJSON(add), e.withJSON(list))
}

type workflowView struct {
	Model  string           `json:"model"`
	Path   string           `json:"path"`
	Places []workflow.Place `json:"places,omitempty"`
	Error  string           `json:"error,omitempty"`
}

func (e *env) addWorkflow(addition workflow.Addition) error {
	p, err := e.project()
	if err == nil && !addition.User {
		p, err = e.contentProject()
	}
	if err != nil {
		return err
	}
	entry, added, err := workflow.Open(p).Add(addition)
	if err != nil {
		return err
	}
	view := workflowView{Model: catalog.ComfyUI + ":" + entry.Name, Path: p.Short(entry.Path), Places: added.Places()}
	if e.flags.json {
		return printJSON(e, view)
	}
	e.printf("Added workflow %s in %s\n", entry.Name, view.Path)
	for _, place := range view.Places {
		e.printf("  %-9s  %s\n", place.Name, cmp.Or(strings.Join(place.Nodes, ", "), "missing: "+place.Missing))
	}
	e.printf("To draw with it: rind config set image_model %s\n", plaintext.ShellWord(view.Model))
	return nil
}

func (e *env) listWorkflows() error {
	p, err := e.project()
	if err != nil {
		return err
	}
	var views []workflowView
	for _, entry := range workflow.Open(p).List() {
		view := workflowView{Model: catalog.ComfyUI + ":" + entry.Name, Path: p.Short(entry.Path)}
		if w, err := workflow.Read(entry.Path); err != nil {
			view.Error = err.Error()
			e.warnf("%v", err)
		} else {
			view.Places = w.Places()
		}
		views = append(views, view)
	}
	const none = "No workflows yet. Add one with `rind workflow add FILE`."
	return printRows(e, views, none, "MODEL FILLS FILE", func(v workflowView) []string {
		return []string{v.Model, cmp.Or(fills(v.Places), "can't be used"), v.Path}
	})
}

// fills sums places up, as in "prompt, seed, 2 references".
func fills(places []workflow.Place) string {
	var names []string
	for _, place := range places {
		switch {
		case len(place.Nodes) == 0 || place.Name == "output":
		case place.Name == "reference":
			names = append(names, plaintext.Count(len(place.Nodes), place.Name))
		default:
			names = append(names, place.Name)
		}
	}
	return strings.Join(names, ", ")
}
