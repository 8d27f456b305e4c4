package acp

import (
	"fmt"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/front/render/review"
)

const (
	// lineWidth bounds a line that names files or quotes a message.
	lineWidth = 160
	// noResume answers /resume: a session's id is its conversation's, so it can't move to another.
	noResume = "/resume is not available here. Open the other conversation from the editor's own list."
)

// showControl draws the events that are rind's own.
func (v *view) showControl(e rind.Event) {
	switch e.Type {
	case control.TypeChoices:
		if choices, err := rind.Decode[control.Choices](e); err == nil {
			v.showChoices(choices)
		}
	case control.TypeTurnChanges:
		if changes, err := rind.Decode[control.TurnChanges](e); err == nil {
			lines := append([]string{review.TurnLine(changes, lineWidth)}, changes.LeftOut...)
			v.say(literal(strings.Join(lines, "\n")))
		}
	case control.TypeReview:
		if changes, err := rind.Decode[control.Review](e); err == nil {
			v.showReview(changes)
		}
	case control.TypeRewound:
		// The protocol can't take messages back, or fill the editor's input.
		if rewound, err := rind.Decode[control.Rewound](e); err == nil {
			v.say(fmt.Sprintf("The model has forgotten turn %d and all after it. Your message was:", rewound.Turn))
			v.say(fenced(plaintext.Clean(rewound.Message)))
		}
	case rind.TypeUI, control.TypeCleared:
		// The protocol has no cards, so they look as they do in plain mode.
		var text strings.Builder
		plain.NewPrinter(&text, &text).Print(e)
		v.say(literal(strings.TrimSpace(text.String())))
	}
}

func (v *view) showReview(changes control.Review) {
	var text strings.Builder
	plain.PrintReview(&text, changes)
	v.say(fencedAs("diff", text.String()))
}

func (v *view) showChoices(choices control.Choices) {
	if choices.Preview != nil {
		v.showReview(*choices.Preview)
	}
	text := choices.Title + ":\n"
	for _, option := range choices.Options {
		about := option.Detail
		if option.Label != "" {
			about = codeSpan(plaintext.Line(option.Label, lineWidth)) + " " + about
		}
		if option.Current {
			about += " (current)"
		}
		text += fmt.Sprintf("\n- `/%s %s` %s", choices.Command, option.Value, strings.TrimSpace(about))
	}
	v.say(text)
}

// codeSpan keeps an editor from reading one line as Markdown, if it might.
func codeSpan(line string) string {
	if !strings.ContainsAny(line, "`<[*_") {
		return line
	}
	ticks := strings.Repeat("`", longestTicks(line)+1)
	return ticks + " " + line + " " + ticks
}
