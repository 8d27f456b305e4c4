package plain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/front/render/card"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/ui"
)

// cardWidth fits the narrowest terminal in common use.
const cardWidth = 78

func (p *Printer) card(node ui.Node) {
	drawing := card.New(node).Draw(card.Pen{Look: &cells.Look{Theme: p.theme}}, cardWidth)
	p.line(strings.Join(drawing.Lines, "\n"))
}

// An offer is a control that the next line may pick by its number.
type offer struct {
	// event is the id of the card that it is on.
	event   string
	control *card.Control
}

// offer replaces the offers of a card that is sent again.
func (c *Console) offer(e rind.Event) {
	node, err := rind.Decode[ui.Node](e)
	if err != nil {
		return
	}
	c.offers = slices.DeleteFunc(c.offers, func(o offer) bool { return o.event == e.ID })
	for _, control := range card.New(node).Controls {
		if control.Sends() {
			c.offers = append(c.offers, offer{e.ID, control})
		}
	}
}

func (c *Console) listOffers() {
	for i, o := range c.offers {
		c.Prompter.Say(fmt.Sprintf("%3d. %s", i+1, o.control.Label))
	}
	if len(c.offers) > 0 {
		c.Prompter.Say("Type a number to use the card, or a message.")
	}
}

// offered returns the control that a line picks, or nil.
func (c *Console) offered(line string) *card.Control {
	if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(c.offers) {
		return c.offers[n-1].control
	}
	return nil
}

// use asks for each field that a control needs, and returns its event.
func (p *Prompter) use(ctx context.Context, control *card.Control) (rind.Event, error) {
	for _, field := range control.Fields() {
		required := field.Required && (field == control || control.Submits())
		for asked := false; !asked || required && strings.TrimSpace(field.Value) == ""; asked = true {
			value, err := p.fill(ctx, field)
			if err != nil {
				return rind.Event{}, err
			}
			field.Value = value
		}
	}
	return control.Send()
}

func (p *Prompter) fill(ctx context.Context, field *card.Control) (string, error) {
	switch {
	case field.Kind == card.Choice:
		choices := control.Choices{Title: field.Label}
		for _, option := range field.Options {
			choice := control.Choice{Value: option.Value, Detail: option.Label, Current: option.Value == field.Value}
			choices.Options = append(choices.Options, choice)
		}
		return p.Choose(ctx, choices)
	case field.Kind == card.Check:
		fallback := "n"
		if field.Value == card.Checked {
			fallback = "y"
		}
		answer, err := p.Ask(ctx, field.Label+" (y/n)", fallback)
		if strings.HasPrefix(strings.ToLower(answer), "y") {
			return card.Checked, err
		}
		return "", err
	case field.Secret:
		value, err := p.Secret(ctx, field.Label)
		return cmp.Or(value, field.Value), err
	}
	return p.Ask(ctx, field.Label, field.Value)
}
