package cli

import (
	"context"
	"strconv"
	"time"
)

// given is a text flag that stays nil unless it is passed.
type given struct{ value **string }

func (given) String() string { return "" }

func (given) Type() string { return "string" }

func (g given) Set(text string) error {
	*g.value = &text
	return nil
}

// invertedBool is true when its flag is false.
type invertedBool bool

func (b *invertedBool) String() string { return strconv.FormatBool(!bool(*b)) }

func (b *invertedBool) Type() string { return "bool" }

func (b *invertedBool) Set(text string) error {
	on, err := strconv.ParseBool(text)
	*b = invertedBool(!on)
	return err
}

// seconds is a duration whose unit may be left out. Zero is no limit.
type seconds time.Duration

func (s *seconds) String() string { return strconv.Itoa(int(time.Duration(*s).Seconds())) }

func (s *seconds) Type() string { return "seconds" }

func (s *seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	*s = seconds(d)
	return err
}

func (s seconds) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if s <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(s))
}
