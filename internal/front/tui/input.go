package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

// A paste with more lines or bytes than these is folded into a tag.
const (
	foldLines = 20
	foldBytes = 4000
)

// An input is the box that messages are written in.
type input struct {
	editor
	// folded holds the text that each tag in the editor stands for.
	folded []fold
	// history is what was sent, oldest first. While an entry is recalled, back
	// counts how far from the end it is, and stash holds the unsent draft.
	history []string
	back    int
	stash   string
}

type fold struct{ tag, text string }

func newInput(look *cells.Look) input {
	return input{editor: editor{Look: look, multiline: true}}
}

func (in *input) empty() bool { return in.text == "" }

// paste inserts text, and never sends it. The path of an image goes in as one word.
func (in *input) paste(text, root string) {
	text = lineFeeds(text)
	if path := draft.Image(text, root); path != "" {
		text = draft.Quote(path) + " "
		if in.caret > 0 && !strings.HasSuffix(in.text[:in.caret], " ") {
			text = " " + text
		}
	}
	in.insert(in.fold(text))
}

// fold returns text, or a tag for it if it is long.
func (in *input) fold(text string) string {
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	if lines <= foldLines && len(text) <= foldBytes {
		return text
	}
	tag := fmt.Sprintf("[paste %d: %s]", len(in.folded)+1, plaintext.Count(lines, "line"))
	in.folded = append(in.folded, fold{tag, text})
	return tag
}

// value returns the draft with its tags unfolded.
func (in *input) value() string {
	var pairs []string
	for _, f := range in.folded {
		pairs = append(pairs, f.tag, f.text)
	}
	return strings.NewReplacer(pairs...).Replace(in.text)
}

// take empties the box into the history, and returns the draft.
func (in *input) take() string {
	text := in.value()
	in.remember(text)
	in.set("")
	in.folded, in.back = nil, 0
	return text
}

func (in *input) remember(text string) {
	if strings.TrimSpace(text) != "" {
		in.history = slices.DeleteFunc(in.history, func(entry string) bool { return entry == text })
		in.history = append(in.history, text)
	}
}

// restore puts text that was not sent back, ahead of the draft.
func (in *input) restore(text string) {
	text = in.fold(text)
	if in.text != "" && text != "" {
		text += "\n"
	}
	in.set(text + in.text)
}

// recall steps through the history: 1 is older.
func (in *input) recall(step int) {
	if in.back+step < 0 || in.back+step > len(in.history) {
		return
	}
	if in.back == 0 {
		in.stash = in.text
	}
	in.back += step
	if in.back == 0 {
		in.set(in.stash)
	} else {
		in.set(in.fold(in.history[len(in.history)-in.back]))
	}
}

func (in *input) key(msg tea.KeyPressMsg) {
	switch keyName(msg) {
	case "alt+up":
		in.recall(1)
		return
	case "alt+down":
		in.recall(-1)
		return
	case "backspace":
		for _, f := range in.folded {
			if strings.HasSuffix(in.text[:in.caret], f.tag) {
				in.replace(in.caret-len(f.tag), in.caret, "")
				return
			}
		}
	}
	if in.editor.key(msg) || in.back == 0 {
		return
	}
	// Past the edge of a recalled entry, the arrows go on through the history.
	switch keyName(msg) {
	case "up":
		in.recall(1)
	case "down":
		in.recall(-1)
	}
}

// draw returns the box, with at most height lines of text, and the caret's place.
func (in *input) draw(border highlight.Style, title, placeholder string, width, height int) ([]string, tea.Position) {
	const prompt = 2
	inner := width - 2*cells.FrameInset - prompt
	lines, caret := in.editor.draw(inner, max(height, 1))
	for i := range lines {
		for _, f := range in.folded {
			lines[i] = strings.ReplaceAll(lines[i], f.tag, in.Link.Paint(f.tag))
		}
	}
	if in.empty() {
		lines[0] = in.Muted.Paint(plaintext.Line(placeholder, max(inner, 1)))
	}
	lines = cells.Hang((in.Accent + in.Bold).Paint("❯ "), "  ", lines)
	return in.Frame(border, title, lines, width), tea.Position{X: caret.X + cells.FrameInset + prompt, Y: caret.Y + 1}
}

// isCommand reports whether the box shows a command of the user's own. A folded paste never starts one.
func (in *input) isCommand() bool {
	return strings.HasPrefix(in.text, "!") && draft.Typed(in.text, "").Type == control.TypeUserShell
}
