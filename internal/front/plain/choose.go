package plain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
)

// Choose lists the options and returns the value picked, by number or by name.
// An empty line picks the current option, or returns "" if there is none.
func (p *Prompter) Choose(ctx context.Context, choices control.Choices) (string, error) {
	if choices.Preview != nil {
		PrintReview(p.out, *choices.Preview)
		fmt.Fprintln(p.out)
	}
	fmt.Fprintln(p.out, p.theme.Bold.Paint(plaintext.Clean(choices.Title)))
	numbers := rowNumbers(choices.Options)
	var current string
	for i, option := range choices.Options {
		row := fmt.Sprintf("%3d. %s", numbers[i], plaintext.Line(cmp.Or(option.Label, option.Value), lineWidth))
		if option.Detail != "" {
			row += p.theme.Muted.Paint("  " + plaintext.Line(option.Detail, lineWidth))
		}
		if option.Current {
			current = option.Value
		}
		fmt.Fprintln(p.out, row)
	}
	question := "Number"
	if choices.Custom {
		question = "Number, or another name"
	}
	for {
		text, err := p.Ask(ctx, question, current)
		if err != nil || text == "" {
			return "", err
		}
		for _, option := range choices.Options {
			if strings.EqualFold(option.Value, text) {
				return option.Value, nil
			}
		}
		number, err := strconv.Atoi(text)
		row := slices.Index(numbers, number)
		switch {
		case err == nil && row >= 0:
			return choices.Options[row].Value, nil
		case err != nil && choices.Custom:
			return text, nil
		case len(numbers) == 0:
			p.Say("There is nothing to pick; press Enter.")
		default:
			p.Say(fmt.Sprintf("Type a number from %d to %d.", slices.Min(numbers), slices.Max(numbers)))
		}
	}
}

// rowNumbers counts options from 1, unless their values are numbers, such as
// turns. Those keep their own, or one typed number could mean two rows.
func rowNumbers(options []control.Choice) []int {
	var places, values []int
	for i, option := range options {
		places = append(places, i+1)
		if value, err := strconv.Atoi(option.Value); err == nil {
			values = append(values, value)
		}
	}
	if len(values) == len(options) {
		return values
	}
	return places
}
