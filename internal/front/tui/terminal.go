package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

// A terminal is what is known of the terminal: from the environment at first,
// so that nothing waits, and then from its answers as they come.
type terminal struct {
	cells.Look
	width, height int
	profile       colorprofile.Profile
	// adapts is set when the theme follows the background that the terminal reports.
	adapts bool
	// kitty is set for the terminals that place images by Unicode placeholders.
	kitty bool
	// shiftEnter is set once the terminal says it can report that key.
	shiftEnter bool
	getenv     func(string) string
}

func detect(getenv func(string) string, environ []string) *terminal {
	t := &terminal{profile: colorprofile.Env(environ), getenv: getenv}
	multiplexed := getenv("TMUX") != "" || getenv("STY") != "" || getenv("ZELLIJ") != ""
	if getenv("TMUX") != "" && t.profile == colorprofile.ANSI256 {
		t.profile = colorprofile.TrueColor // tmux converts for the terminal outside
	}
	if getenv("NO_COLOR") != "" {
		t.profile = colorprofile.ASCII
	}
	switch theme := getenv("RIND_THEME"); {
	case t.profile < colorprofile.ANSI:
		t.Theme = highlight.Mono()
	case t.profile == colorprofile.ANSI:
		t.Theme = highlight.Basic()
	case theme == "light":
		t.Theme = highlight.Light()
	case theme == "dark":
		t.Theme = highlight.Dark()
	default:
		t.Theme, t.adapts = highlight.Basic(), true
	}
	name := getenv("TERM") + " " + getenv("TERM_PROGRAM")
	t.kitty = !multiplexed && t.profile == colorprofile.TrueColor && (strings.Contains(name, "kitty") || strings.Contains(name, "ghostty"))
	return t
}

// learn takes in a message, and reports whether what was drawn is now stale.
func (t *terminal) learn(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		t.width, t.height = msg.Width, msg.Height
		return true
	case tea.BackgroundColorMsg:
		if t.adapts {
			t.Theme = highlight.Light()
			if msg.IsDark() {
				t.Theme = highlight.Dark()
			}
		}
		return t.adapts
	case tea.ModeReportMsg:
		// The renderer measures by whole characters on the same condition.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			t.Method = ansi.GraphemeWidth
			return true
		}
	case tea.KeyboardEnhancementsMsg:
		t.shiftEnter = msg.SupportsKeyDisambiguation()
	}
	return false
}

// view returns a full screen of lines, cut to the terminal's size.
func (t *terminal) view(lines []string, cursor *tea.Cursor) tea.View {
	lines = lines[:min(len(lines), t.height)]
	for i, line := range lines {
		lines[i], _ = t.Split(line, t.width)
	}
	v := tea.NewView(strings.Join(lines, "\n"))
	v.AltScreen = true
	// With these, Ctrl+C on a Cyrillic layout still names the key at C.
	v.KeyboardEnhancements.ReportAlternateKeys = true
	if cursor != nil && cursor.X < t.width && cursor.Y >= 0 && cursor.Y < t.height {
		cursor.Shape = tea.CursorBar
		v.Cursor = cursor
	}
	return v
}

// keyName names a key such as "ctrl+c" or "enter", whatever the locks and the layout.
func keyName(msg tea.KeyPressMsg) string {
	key := msg.Key()
	if key.Code > ' ' && key.Code < 0x7f {
		key.BaseCode = 0 // a Latin layout such as Dvorak means the letter, not its place
	}
	switch key.Code {
	case tea.KeyKpEnter:
		key.Code = tea.KeyEnter
	case tea.KeyKpUp:
		key.Code = tea.KeyUp
	case tea.KeyKpDown:
		key.Code = tea.KeyDown
	}
	return strings.ToLower(key.Keystroke())
}

// typed returns the text that a key types, if it does.
func typed(msg tea.KeyPressMsg) string {
	if msg.Mod&(tea.ModCtrl|tea.ModAlt|tea.ModSuper) != 0 && msg.Mod&(tea.ModCtrl|tea.ModAlt) != tea.ModCtrl|tea.ModAlt { // both is AltGr
		return ""
	}
	return msg.Text
}

// hints draws pairs of a key and what it does, as many as fit.
func (t *terminal) hints(width int, pairs ...string) string {
	var line string
	for i := 0; i+1 < len(pairs); i += 2 {
		longer := line + pairs[i] + t.Muted.Paint(" "+pairs[i+1])
		if t.Width(longer) > width {
			break
		}
		line = longer + "   "
	}
	return strings.TrimRight(line, " ")
}
