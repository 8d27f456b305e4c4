package tui

import (
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/front/render/card"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/ui"
)

// formColumns is the widest that a card is drawn.
const formColumns = 100

// A form is a card in the transcript, which the keyboard and the mouse can work.
type form struct {
	*card.Card
	// focus is nil while the keyboard is elsewhere.
	focus *card.Control
	// field edits the text control in focus, and caret is its place in that control.
	field editor
	caret tea.Position
	spots []card.Spot
}

func (f *form) draw(c *canvas) []string {
	f.field.Look = &c.Look
	drawing := f.Draw(card.Pen{
		Look:  &c.Look,
		Focus: f.focus,
		Editor: func(width int) (lines []string) {
			lines, f.caret = f.field.draw(width, 6)
			return lines
		},
		Image: func(src string, width int) []string {
			if !filepath.IsLocal(src) {
				return nil
			}
			return c.gallery.draw(src, width, c.height)
		},
	}, min(c.columns-gutter, formColumns))
	f.spots = drawing.Spots
	return cells.Hang("  ", "  ", drawing.Lines)
}

func (f *form) setFocus(control *card.Control) {
	f.focus = control
	if control != nil && control.Kind == card.Text {
		f.field = editor{Look: f.field.Look, multiline: control.Multiline, secret: control.Secret}
		f.field.set(control.Value)
	}
}

// step moves the focus, and off the card past either end.
func (f *form) step(by int) {
	if next := slices.Index(f.Controls, f.focus) + by; next >= 0 && next < len(f.Controls) {
		f.setFocus(f.Controls[next])
	} else {
		f.focus = nil
	}
}

// spot returns where the control in focus was drawn.
func (f *form) spot() card.Spot {
	for _, spot := range f.spots {
		if spot.Control == f.focus {
			return spot
		}
	}
	return card.Spot{}
}

// update takes a key or a paste, and returns the control that it used, if any.
func (f *form) update(msg tea.Msg) (used *card.Control) {
	control := f.focus
	key, _ := msg.(tea.KeyPressMsg)
	if control.Kind == card.Text {
		paste, pasted := msg.(tea.PasteMsg)
		f.field.insert(paste.Content)
		edited := pasted || f.field.key(key)
		if edited {
			control.Value = f.field.text
			return nil
		}
	}
	switch name := keyName(key); {
	case name == "esc":
		f.focus = nil
	case control.Kind == card.Choice && (name == "left" || name == "right" || name == "space"):
		cycle(control, name == "left")
	case control.Kind == card.Check && (name == "space" || name == "enter"):
		toggle(control)
		return control
	case name == "tab" || name == "down" || name == "right":
		f.step(1)
	case name == "shift+tab" || name == "up" || name == "left":
		f.step(-1)
	case name == "enter" || name == "space":
		if control.Kind != card.Button {
			f.step(1)
		}
		return control
	}
	return nil
}

// click returns the control that a click in the drawing used, if any.
func (f *form) click(x, y int) (used *card.Control) {
	for _, spot := range f.spots {
		if x < spot.X || x >= spot.X+spot.W || y < spot.Y || y >= spot.Y+spot.H {
			continue
		}
		if !slices.Contains(f.Controls, spot.Control) {
			continue
		}
		f.setFocus(spot.Control)
		switch spot.Control.Kind {
		case card.Text:
			return nil
		case card.Choice:
			spot.Control.Value = spot.Option
		case card.Check:
			toggle(spot.Control)
		}
		return spot.Control
	}
	return nil
}

func toggle(control *card.Control) {
	if control.Value == "" {
		control.Value = card.Checked
	} else {
		control.Value = ""
	}
}

func cycle(control *card.Control, back bool) {
	count := len(control.Options)
	if count == 0 {
		return
	}
	at := slices.IndexFunc(control.Options, func(o ui.Option) bool { return o.Value == control.Value })
	if back {
		at = max(at, 0) + count - 2
	}
	control.Value = control.Options[(at+1)%count].Value
}
