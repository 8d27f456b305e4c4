package card

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

func (pen *Pen) control(c *Control, width int) Drawing {
	var style highlight.Style
	usable := slices.Contains(pen.card.Controls, c)
	switch {
	case c == pen.Focus:
		style = pen.Accent + pen.Bold + pen.Reverse
	case !usable:
		style = pen.Faint
	case c.Kind == Button:
		style = cmp.Or(pen.colour(c.variant), pen.Accent) + pen.Bold
	}
	var d Drawing
	switch c.Kind {
	case Button:
		d = pen.chip(style, "[ "+c.Label+" ]", c, "", width)
	case Check:
		box := "[ ] "
		if c.Value == Checked {
			box = "[x] "
		}
		d = pen.chip(style, box+c.Label, c, "", width)
	case Choice:
		d = pen.label(c, width)
		d.below(pen.options(c, width))
	case Text:
		d = pen.label(c, width)
		d.below(pen.field(c, width))
	}
	if !usable {
		d.Spots = nil
	}
	return d
}

func (pen *Pen) chip(style highlight.Style, text string, c *Control, option string, width int) Drawing {
	d := pen.words(style, text, width)
	d.Spots = []Spot{{Control: c, Option: option, W: pen.Widest(d.Lines), H: len(d.Lines)}}
	return d
}

func (pen *Pen) label(c *Control, width int) Drawing {
	style, label := pen.Muted, c.Label
	if c.Required {
		label += " *"
	}
	if c == pen.Focus {
		style, label = pen.Accent+pen.Bold, "❯ "+label
	}
	return pen.words(style, label, width)
}

func (pen *Pen) options(c *Control, width int) Drawing {
	var chips []Drawing
	for _, option := range c.Options {
		style, mark := highlight.Style(""), "○ "
		if option.Value == c.Value {
			style, mark = pen.Accent, "● "
		}
		chip := pen.chip(style, mark+cmp.Or(option.Label, option.Value), c, option.Value, width-1)
		chip.Lines[0] += " "
		chips = append(chips, chip)
	}
	return pen.flow(chips, width)
}

func (pen *Pen) field(c *Control, width int) Drawing {
	bar, inner := pen.Faint.Paint("▎ "), width-2
	var lines []string
	switch {
	case c == pen.Focus && pen.Editor != nil:
		bar, lines = pen.Accent.Paint("▎ "), pen.Editor(inner)
	case c.Value == "":
		lines = []string{pen.Faint.Paint(plaintext.Line(c.placeholder, max(inner, 1)))}
	case c.Secret:
		lines = pen.Break(strings.Repeat("•", utf8.RuneCountInString(c.Value)), inner)
	default:
		lines = pen.Wrap(plaintext.Clean(c.Value), inner)
	}
	return Drawing{cells.Hang(bar, bar, lines), []Spot{{Control: c, X: 2, W: inner, H: len(lines)}}}
}
