package cli

import (
	"context"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/project"
)

// checkServers starts the MCP servers that a run would. One that fails is a warning, since rind works without it.
func (e *env) checkServers(ctx context.Context, p *project.Project) []finding {
	rows, err := e.tryServers(ctx, p)
	var findings []finding
	if err != nil {
		findings = append(findings, doubtful("mcp", err.Error()))
	}
	for _, row := range rows {
		switch row.Status {
		case "ready":
			findings = append(findings, sound("mcp", row.Name+": "+plaintext.Count(len(row.Tools), "tool")))
		case "failed":
			remedy := "try the server by hand, then mend its entry in " + p.Short(row.Source)
			findings = append(findings, doubt("mcp", row.Name+": "+row.Error, remedy))
		case "disabled":
			findings = append(findings, finding{Check: "mcp", Status: "skip", Detail: row.Name + ": disabled"})
		default:
			findings = append(findings, doubtful("mcp", row.Name+": "+row.Error))
		}
	}
	return findings
}
