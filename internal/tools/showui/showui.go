// Package showui is the show_ui tool, with which a model draws cards and forms.
package showui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/ui"
)

// The description names only the common nodes. Errors teach the rest, when needed.
const description = `Show cards, choices or a form. A node is {type,props,children:[nodes]}. Types and props: ` +
	`card{title} row col text{value} markdown{value} image{src: project path,alt} badge{label} ` +
	`button{label,onClickAction:{data:{...}}} form{onSubmitAction:{data}} input|textarea|checkbox{name,label} ` +
	`select|radioGroup{name,label,options:[{label,value}]} chart{data:[{label,value}]}. ` +
	`With a button or field your turn ends; the next message has the button pressed and all fields.`

type arguments struct {
	// Node is untyped here because its schema is recursive, which some services
	// refuse; ui.Parse checks it.
	Node map[string]any `json:"node"`
}

// Tool returns show_ui for the project at root.
func Tool(root string) agent.Tool {
	return agent.NewTool("show_ui", description, func(_ context.Context, call *agent.Call, args arguments) (agent.Result, error) {
		text, err := json.Marshal(args.Node)
		if err != nil {
			return agent.Result{}, err
		}
		node, err := ui.Parse(text)
		if err != nil {
			return agent.Result{}, err
		}
		for part := range node.All() {
			if err := prepare(part, root); err != nil {
				return agent.Result{}, err
			}
		}
		asks := question.Ask(&node)
		shown := ui.Event(node)
		if asks {
			shown.ID = node.ID // an answer names it, also after a replay
		}
		if err := call.Emit(shown); err != nil {
			return agent.Result{}, err
		}
		if asks {
			const content = "Shown. The user's answer is the next message."
			return agent.Result{Content: content, Summary: "Asked for your answer", Final: true}, nil
		}
		return agent.Result{Content: "Shown.", Summary: "Drew a " + node.Type()}, nil
	}).With(agent.Traits{Writes: agent.WritesNothing, ManagerOnly: true}) // the user's answer would go to the manager
}

// prepare refuses what a model may not draw.
func prepare(node *ui.Node, root string) (err error) {
	switch props := node.Props.(type) {
	case ui.ThreadProps, ui.UploadProps, ui.VideoProps:
		return fmt.Errorf("a %s can't be shown here; leave it out, and ask in words if you need a file", node.Type())
	case ui.ImageProps:
		props.Src, err = projectImage(root, props.Src)
		node.Props = props
	}
	return err
}

// projectImage returns an image's path within the project. An address is
// refused, since fetching it would tell a stranger whatever the model put in it.
func projectImage(root, src string) (string, error) {
	path := filepath.Clean(filepath.FromSlash(src))
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsAbs(path) {
		path = rel
	}
	file, _, err := OpenImage(root, path)
	if err != nil {
		if cause, ok := errors.AsType[*os.PathError](err); ok {
			err = cause.Err
		}
		return "", fmt.Errorf("image %.200q: %w; src must be the path of an image in the project", src, err)
	}
	return filepath.ToSlash(path), file.Close()
}
