// Package plain is the front end for pipes and simple terminals: it prints
// events as lines, and reads input a line at a time.
package plain

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/ui"
)

// lineWidth bounds the line printed for a call or a result.
const lineWidth = 160

// A Printer writes events as text. It is not safe for concurrent use.
//
// A terminal gets each reply as it streams. Any other answer writer gets a
// reply once it is whole, so a retry can't double it, and only the replies that
// end a turn: what the model says between tool calls is progress.
type Printer struct {
	// OneRequest says that rind exits after the turn, so hints name its shell commands.
	OneRequest bool

	answer, progress io.Writer
	theme            highlight.Theme
	streams          bool

	reply strings.Builder
	// answered is the last reply that went to the answer writer.
	answered string
	// command is set while a run is answering a slash command.
	command bool
	// calls holds a short name for each call that has no result yet.
	calls    map[string]string
	lastCall string
	// streamed has the calls whose output was printed as it came.
	streamed map[string]bool
	// ownCommand is set while the user's own command runs.
	ownCommand bool
	// changes waits for its turn's closing words, to be printed after them.
	changes *control.TurnChanges
}

// NewPrinter returns a Printer. The writers may be the same.
func NewPrinter(answer, progress io.Writer) *Printer {
	return &Printer{
		answer: answer, progress: progress, theme: highlight.For(progress),
		streams: IsTerminal(answer), calls: map[string]string{}, streamed: map[string]bool{},
	}
}

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal[T any](stream T) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Print writes one event. Questions (approvals, pickers) are left to a [Console].
func (p *Printer) Print(e rind.Event) {
	worker := plaintext.Line(e.Meta.Agent, 40)
	switch data := e.Data.(type) {
	case rind.UserText:
		p.endReply(p.answer)
		p.printChanges()
		p.command = false
	case rind.UserCommand:
		p.endReply(p.answer)
		p.printChanges()
		p.command = true
	case control.UserShell:
		p.endReply(p.answer)
		p.printChanges()
		p.command, p.ownCommand = true, true
	case rind.ToolOutput:
		p.stream(data)
	case rind.TextDelta:
		if worker == "" {
			p.say(data.Delta)
		}
	case rind.AssistantText:
		if worker == "" {
			p.endReply(p.answer)
			p.say(data.Content)
		}
	case rind.ToolCall:
		p.call(worker, data)
	case rind.ToolResult:
		p.result(data)
	case rind.Retry:
		if worker == "" {
			p.endReply(io.Discard)
		}
		p.note(p.theme.Warn, caption.Retry(data, time.Duration(data.WaitMS)*time.Millisecond))
	case rind.Todo:
		p.todo(data)
	case rind.Compaction:
		p.note(p.theme.Muted, caption.Compaction(data))
	case rind.Notice:
		p.notice(data)
	case rind.Failure:
		p.endReply(p.progress)
		p.note(p.theme.Bad, "Error: "+data.Message)
	case rind.RunFinished:
		p.finish(data)
		p.printChanges()
	default:
		p.other(e)
	}
}

func (p *Printer) say(text string) {
	text = plaintext.Clean(text)
	p.reply.WriteString(text)
	if p.streams {
		fmt.Fprint(p.answer, text)
	}
}

// endReply writes the reply in progress to w, unless a terminal has had it.
func (p *Printer) endReply(w io.Writer) {
	text := p.reply.String()
	p.reply.Reset()
	if p.streams {
		w = p.answer
	} else if strings.TrimSpace(text) == "" {
		return
	} else {
		fmt.Fprint(w, text)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		fmt.Fprintln(w)
	}
	if text != "" && w == p.answer {
		p.answered = strings.TrimSpace(text)
	}
}

// followsReasoning reports whether streamed text is the answer, after reasoning that only its closing tag gave away.
func followsReasoning(streamed, answer string) bool {
	before, found := strings.CutSuffix(strings.TrimSpace(streamed), answer)
	return found && answer != "" && strings.HasSuffix(strings.TrimSpace(before), "</think>")
}

// line writes progress, below any reply that a terminal is showing.
func (p *Printer) line(text string) {
	if p.streams {
		p.endReply(p.answer)
	}
	p.lastCall = ""
	fmt.Fprintln(p.progress, text)
}

func (p *Printer) note(style highlight.Style, text string) {
	p.line(style.Paint(strings.TrimRight(plaintext.Clean(text), "\n")))
}

func (p *Printer) call(worker string, call rind.ToolCall) {
	name := p.theme.Bold.Paint(plaintext.Line(call.Name, 80))
	switch {
	case worker != "":
		name = p.theme.Link.Paint("["+worker+"] ") + name
	case call.Name == "finish":
		p.endReply(p.answer)
	default:
		p.endReply(p.progress)
	}
	arguments := caption.Arguments(call, lineWidth)
	p.calls[call.ID] = plaintext.Line(call.Name, 80) + "(" + plaintext.Line(arguments, 30) + ")"
	p.line(p.theme.Accent.Paint("⏺ ") + name + "(" + arguments + ")")
	p.lastCall = call.ID
}

func (p *Printer) result(result rind.ToolResult) {
	p.printOutput(result)
	// Calls overlap, so a result that doesn't follow its own call names it.
	text := caption.Result(result, lineWidth)
	if call, ok := p.calls[result.ID]; ok && p.lastCall != result.ID {
		text = call + ": " + text
	}
	delete(p.calls, result.ID)
	style := p.theme.Muted
	if result.IsError {
		style = p.theme.Bad
	}
	p.note(style, "  ⎿ "+text)
	p.listFiles(result.Diff)
	for _, path := range result.Images {
		p.note(p.theme.Link, "    "+path)
	}
}

func (p *Printer) todo(todo rind.Todo) {
	for _, item := range todo.Items {
		p.note(p.theme.Muted, "    "+caption.Box(item)+" "+plaintext.Line(item.Content, lineWidth))
	}
}

func (p *Printer) notice(notice rind.Notice) {
	switch {
	case notice.Warning:
		p.note(p.theme.Warn, notice.Message)
	case p.command:
		fmt.Fprintln(p.answer, strings.TrimRight(plaintext.Clean(notice.Message), "\n"))
	default:
		p.note(p.theme.Muted, notice.Message)
	}
}

func (p *Printer) finish(finished rind.RunFinished) {
	switch finished.Status {
	case rind.Completed:
		answer := strings.TrimSpace(plaintext.Clean(finished.Text))
		if !p.streams && followsReasoning(p.reply.String(), answer) {
			p.reply.Reset() // a pipe gets the answer alone
		}
		p.endReply(p.answer)
		if !p.command && answer != p.answered && !followsReasoning(p.answered, answer) {
			p.say(finished.Text)
			p.endReply(p.answer)
		}
		p.answered = ""
		for _, path := range finished.Artifacts {
			fmt.Fprintln(p.answer, plaintext.Clean(path))
		}
	case rind.Cancelled:
		p.endReply(p.progress)
		p.note(p.theme.Warn, "Cancelled.")
	default:
		p.endReply(p.progress)
	}
}

func (p *Printer) other(e rind.Event) {
	switch e.Type {
	case rind.TypeUI:
		if node, err := rind.Decode[ui.Node](e); err == nil {
			p.card(node)
		}
	case control.TypeTurnChanges:
		if changes, err := rind.Decode[control.TurnChanges](e); err == nil {
			p.printChanges()
			p.changes = &changes
		}
	case control.TypeReview:
		if changes, err := rind.Decode[control.Review](e); err == nil {
			PrintReview(p.answer, changes)
		}
	case control.TypeCleared:
		p.note(p.theme.Muted, "The conversation was cleared.")
	case control.TypeClipboard:
		// Printing is the one way to hand text over that works in a pipe too.
		if clip, err := rind.Decode[control.Clipboard](e); err == nil {
			fmt.Fprintln(p.answer, plaintext.Clean(clip.Text))
		}
	}
}
