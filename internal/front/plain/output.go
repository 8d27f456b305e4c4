package plain

import (
	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/output"
)

const (
	tellingLines = 8
	outputBar    = "  │ "
)

// stream prints a running command's output for someone who is watching. A log gets only the result.
func (p *Printer) stream(piece rind.ToolOutput) {
	if !IsTerminal(p.progress) {
		return
	}
	p.streamed[piece.ID] = true
	p.quote(output.Lines(piece.Text))
}

// printOutput prints all that the user's own command wrote, or what tells why the model's failed.
func (p *Printer) printOutput(result rind.ToolResult) {
	lines, _ := output.Of(result)
	streamed := p.streamed[result.ID]
	delete(p.streamed, result.ID)
	own := p.ownCommand
	p.ownCommand = false
	switch {
	case own && !streamed:
		p.quote(lines)
	case own || !result.IsError || len(lines) < 2: // the summary quotes a single line
	case streamed && len(lines) <= tellingLines:
	default:
		if streamed {
			p.quote([]string{"", "What failed:"})
		}
		telling := output.Telling(lines, tellingLines)
		for i, line := range telling {
			telling[i] = plaintext.Head(line, 2*lineWidth)
		}
		p.quote(telling)
	}
}

// quote prints lines under a call, which its result still counts as following.
func (p *Printer) quote(lines []string) {
	under := p.lastCall
	for _, line := range lines {
		p.line(p.theme.Muted.Paint(outputBar) + line)
	}
	p.lastCall = under
}
