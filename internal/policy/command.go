package policy

import (
	"context"

	"github.com/rind/rind/agent"
)

func (p *Policy) gateCommand(context.Context, *agent.Call, string) agent.Verdict {
	return agent.Verdict{Needs: needsTrusted}
}
