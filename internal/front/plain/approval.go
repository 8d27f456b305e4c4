package plain

import (
	"context"
	"fmt"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/cells"
)

// Approve shows the whole of a request, and asks until it has a clear answer.
// worker names who made the call, and is empty for the main agent.
func (p *Prompter) Approve(ctx context.Context, worker string, request rind.ApprovalRequest) (rind.ApprovalResponse, error) {
	title := p.theme.Warn.Paint("Approve: ")
	if request.Dangerous {
		title = (p.theme.Bold + p.theme.Bad).Paint("DANGEROUS: ")
	}
	if worker != "" {
		title += "[" + plaintext.Line(worker, 40) + "] "
	}
	fmt.Fprintln(p.out, title+p.theme.Bold.Paint(plaintext.Reveal(request.Summary)))
	if request.Command != "" {
		fmt.Fprintln(p.out, "$ "+p.theme.Code("bash", plaintext.Reveal(request.Command)))
	}
	printDiff(p.out, &cells.Look{Theme: p.theme}, request.Diff)
	if request.Reason != "" {
		fmt.Fprintln(p.out, p.theme.Muted.Paint("Why: "+plaintext.Reveal(request.Reason)))
	}
	question := "[y]es, [n]o and an optional note"
	if draft.OffersAlways(request) {
		question = "[y]es, [a]lways (" + plaintext.Reveal(request.Always) + "), always in this [p]roject, [n]o and an optional note"
	}
	for {
		text, err := p.Ask(ctx, question, "")
		if err != nil {
			return rind.ApprovalResponse{}, err
		}
		if response, ok := draft.Answer(text, request); ok {
			return response, nil
		}
	}
}
