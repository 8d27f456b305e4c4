package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/comfy"
	"github.com/rind/rind/llm"
)

func askComfy(ctx context.Context, account project.Account, at string) finding {
	server, err := provider.DescribeComfy(ctx, account)
	failure, explained := errors.AsType[*llm.Error](err)
	switch {
	case err == nil:
		return sound(account.Provider, "answers"+at+"; "+server)
	case ctx.Err() != nil:
		return broken(account.Provider, "no answer"+at+" in time", "check that ComfyUI is running; --timeout waits longer")
	case explained && failure.Advice != "":
		return broken(account.Provider, failure.Message, failure.Advice)
	}
	return brokenBy(account.Provider, err, "check its address and key")
}

// checkWorkflow checks the workflow that is the image model, if one is.
func checkWorkflow(ctx context.Context, p *project.Project) []finding {
	model, _, _ := provider.Image(p, p.ImageModel(), "") // checkModels reports a failure
	local, ok := model.(*comfy.Model)
	if !ok {
		return nil
	}
	w, err := local.Workflow()
	if err != nil {
		return []finding{brokenBy("workflow", err, "export it from ComfyUI again")}
	}
	detail := "rind fills " + fills(w.Places())
	lacking, err := local.Lacks(ctx, w.Classes())
	switch {
	case err != nil:
		return []finding{{Check: "workflow", Status: "skip", Detail: detail + "; its nodes were not checked, as the server didn't answer"}}
	case len(lacking) > 0:
		return []finding{broken("workflow", "ComfyUI lacks the nodes "+strings.Join(lacking, ", "), "install them there, and restart it")}
	case w.References() == 0:
		return []finding{doubt("workflow", detail+"; with no place for a portrait, characters are drawn from their descriptions",
			"title a Load Image node rind:reference")}
	}
	return []finding{sound("workflow", detail)}
}
