// Package finish provides the tool that ends a turn with an answer and the files to hand over.
package finish

import (
	"context"
	"fmt"
	"os"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
)

type arguments struct {
	Summary   string   `json:"summary"`
	Artifacts []string `json:"artifacts,omitempty"`
}

// Tool returns finish.
func Tool(p *policy.Policy) agent.Tool {
	const description = "End the turn with your answer, and the paths of any files to hand over."
	return agent.NewTool("finish", description, func(_ context.Context, _ *agent.Call, args arguments) (agent.Result, error) {
		paths := []string{}
		for _, name := range args.Artifacts {
			path, err := p.Find(name)
			if err == nil {
				_, err = os.Stat(path.Abs)
			}
			if err != nil {
				return agent.Result{}, fmt.Errorf("%s is not a file that you made; list only paths that tools gave you", name)
			}
			paths = append(paths, path.Abs)
		}
		result, err := agent.JSON(struct {
			Summary   string   `json:"summary"`
			Artifacts []string `json:"artifacts"`
			OK        bool     `json:"ok"`
		}{args.Summary, paths, true}, "Done")
		result.Final, result.Answer, result.Artifacts = true, args.Summary, paths
		return result, err
	}).With(agent.Traits{Writes: agent.WritesNothing, EndsTurn: true})
}
