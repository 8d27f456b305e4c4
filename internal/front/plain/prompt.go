package plain

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/highlight"
)

// A Prompter asks questions a line at a time. It reads ahead, so one Prompter
// must serve all the questions on a reader. Each method returns [io.EOF] when
// the input has ended.
type Prompter struct {
	in    *bufio.Reader
	out   io.Writer
	theme highlight.Theme
	// terminal is the reader, if a person is typing into it.
	terminal *os.File
	// pending is a read in progress, which outlives a cancelled question.
	pending chan typed
}

type typed struct {
	text string
	err  error
}

// NewPrompter returns a Prompter that writes its questions to out.
func NewPrompter(in io.Reader, out io.Writer) *Prompter {
	p := &Prompter{in: bufio.NewReader(in), out: out, theme: highlight.For(out)}
	if IsTerminal(in) {
		p.terminal = in.(*os.File)
	}
	return p
}

// next returns the channel that the next line will come on. Whoever takes the
// line must clear pending.
func (p *Prompter) next() <-chan typed {
	if p.pending == nil {
		p.pending = make(chan typed, 1)
		go func(to chan<- typed) {
			text, err := p.in.ReadString('\n')
			if text != "" {
				err = nil
			}
			to <- typed{strings.TrimPrefix(strings.TrimRight(text, "\r\n"), "\uFEFF"), err}
		}(p.pending)
	}
	return p.pending
}

func (p *Prompter) read(ctx context.Context, prompt string, echo bool) (string, error) {
	fmt.Fprint(p.out, prompt)
	select {
	case <-ctx.Done():
		fmt.Fprintln(p.out)
		return "", ctx.Err()
	case line := <-p.next():
		p.pending = nil
		switch {
		case !echo || line.err != nil:
			fmt.Fprintln(p.out)
		case p.terminal == nil:
			fmt.Fprintln(p.out, plaintext.Clean(line.text))
		}
		return line.text, line.err
	}
}

// Say prints a line.
func (p *Prompter) Say(text string) { fmt.Fprintln(p.out, plaintext.Clean(text)) }

// Ask returns a line of text, or the fallback for an empty one.
func (p *Prompter) Ask(ctx context.Context, question, fallback string) (string, error) {
	if fallback != "" {
		question += " [" + fallback + "]"
	}
	text, err := p.read(ctx, p.theme.Bold.Paint(plaintext.Clean(question))+": ", true)
	return cmp.Or(strings.TrimSpace(text), fallback), err
}

// Secret is [Prompter.Ask] for text that must not be shown.
func (p *Prompter) Secret(ctx context.Context, question string) (string, error) {
	if p.terminal != nil && p.pending == nil {
		fd := int(p.terminal.Fd())
		state, err := term.GetState(fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(fd, state) }() // a cancelled read leaves the echo off
		p.pending = make(chan typed, 1)
		go func(to chan<- typed) {
			text, err := term.ReadPassword(fd)
			to <- typed{string(text), err}
		}(p.pending)
	}
	text, err := p.read(ctx, p.theme.Bold.Paint(plaintext.Clean(question))+" (hidden): ", false)
	return strings.TrimSpace(text), err
}
