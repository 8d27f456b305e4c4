package tui

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/review"
)

// armDelay is how long a new dialog takes no answer: longer than a person takes to stop typing.
const armDelay = 400 * time.Millisecond

// An approval is the dialog for one request.
type approval struct {
	rind.ApprovalRequest
	agent string
	// others counts the requests that wait behind this one.
	others    int
	decisions []rind.Decision
	selected  int
	// armed is set once keys may answer. guard tells its timer from older ones.
	armed bool
	guard int
	// fresh is set when the input has been empty while armed, so that what is in
	// it now was written for this dialog.
	fresh bool

	body scroller
}

// alwaysHere is the row that answers [rind.Always], and saves that for the project.
const alwaysHere rind.Decision = "always, in this project"

type armMsg struct {
	dialog *approval
	guard  int
}

func newApproval(requests []rind.Event) *approval {
	a := &approval{agent: requests[0].Meta.Agent, others: len(requests) - 1}
	a.ApprovalRequest, _ = requests[0].Data.(rind.ApprovalRequest)
	a.decisions = []rind.Decision{rind.Yes, rind.No}
	if draft.OffersAlways(a.ApprovalRequest) {
		a.decisions = []rind.Decision{rind.Yes, rind.Always, alwaysHere, rind.No}
	}
	if a.Dangerous {
		a.selected = len(a.decisions) - 1
	}
	return a
}

// disarm starts the wait before keys may answer.
func (a *approval) disarm() tea.Cmd {
	a.armed, a.fresh, a.guard = false, false, a.guard+1
	msg := armMsg{a, a.guard}
	return tea.Tick(armDelay, func(time.Time) tea.Msg { return msg })
}

// answer returns the response that a key gives, with text in the input.
func (a *approval) answer(key, text string) (rind.ApprovalResponse, bool) {
	response := rind.ApprovalResponse{ID: a.ID, Decision: rind.No}
	switch {
	case !a.armed:
		return response, false
	case key == "ctrl+y":
		response.Decision = rind.Yes
	case key == "ctrl+n" || key == "esc":
		if a.fresh {
			response.Note = text
		}
	case key == "enter" && text == "":
		response.Decision = a.decisions[a.selected]
		if response.Decision == alwaysHere {
			response.Decision, response.Save = rind.Always, true
		}
	case key == "enter" && a.fresh:
		if spelt, ok := draft.Answer(text, a.ApprovalRequest); ok && (spelt.Note == "" || spelt.Decision != rind.No) {
			return spelt, true
		}
		response.Note = text
	default:
		return response, false
	}
	return response, true
}

func (a *approval) choose(by int) {
	a.selected = max(min(a.selected+by, len(a.decisions)-1), 0)
}

func (a *approval) drawBody(look *cells.Look, width int) *review.Sheet {
	var lines []string
	if a.Summary != "" && a.Summary != a.Command {
		lines = look.Wrap(look.Bold.Paint(plaintext.Reveal(a.Summary)), width)
	}
	if a.Command != "" {
		command := look.Break(look.Code("bash", plaintext.Reveal(a.Command)), width-2)
		lines = append(lines, cells.Hang(look.Muted.Paint("$ "), "  ", command)...)
	}
	if a.Reason != "" {
		lines = append(lines, look.Wrap(look.Muted.Paint("Why: "+plaintext.Reveal(a.Reason)), width)...)
	}
	sheet := review.NewSheet(look, width)
	sheet.AddRows(lines...)
	files := unidiff.Sections(a.Diff)
	if review.IsEdit(files) && a.Summary != "" {
		sheet.AddLines(files[0])
	} else {
		sheet.AddList(files)
		sheet.AddFiles(files)
	}
	return sheet
}

// draw returns at most height lines. The body scrolls; the choices always show.
func (a *approval) draw(c *canvas, width, height int) []string {
	inner := width - 2*cells.FrameInset
	if a.body.stale(c) {
		a.body.show(c, a.drawBody(&c.Look, inner))
	}
	border, title := c.Warn, "Allow "
	if a.Dangerous {
		border, title = c.Bad, "DANGEROUS: allow "
	}
	title = c.tag(a.agent) + (border + c.Bold).Paint(title+plaintext.Line(a.Tool, 80)+"?")
	if a.others > 0 {
		title += c.Muted.Paint(fmt.Sprintf(" %d more waiting", a.others))
	}
	lines := a.body.view(max(height-len(a.decisions)-3, 1))
	lines = append(lines, a.body.drawPosition(c, inner))
	for i, decision := range a.decisions {
		label, key := "Yes", "ctrl+y"
		switch decision {
		case rind.Always:
			label, key = "Always, this session: "+plaintext.Line(plaintext.Reveal(a.Always), 400), ""
		case alwaysHere:
			label, key = "Always, in this project", ""
		case rind.No:
			label, key = "No", "ctrl+n"
		}
		switch {
		case !a.armed:
			label = c.Muted.Paint("  " + label)
		case i == a.selected:
			label = (border + c.Bold).Paint("❯ " + label)
		default:
			label = "  " + label
		}
		if key != "" {
			label = c.Fit(label, 8) + c.Muted.Paint(key)
		}
		lines = append(lines, label)
	}
	return c.Frame(border, title, lines, width)
}

// spellsConsent reports whether Enter would take a text, such as "y", for a yes.
func (a *approval) spellsConsent(text string) bool {
	spelt, ok := draft.Answer(text, a.ApprovalRequest)
	return ok && spelt.Decision != rind.No
}
