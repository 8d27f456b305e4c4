// Package highlight colours text, code and diffs for a terminal. It trusts its
// input: pass text through package plaintext first.
package highlight

import (
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"
)

// A Style is the escape sequences that turn a look on. Styles add with +, and
// the empty one changes nothing.
type Style string

// Reset turns every style off.
const Reset = "\x1b[m"

// Paint returns text in the style. Each line stands alone, and what is already
// painted keeps its own look on top of this one.
func (s Style) Paint(text string) string {
	if s == "" || text == "" {
		return text
	}
	text = strings.ReplaceAll(text, Reset, Reset+string(s))
	return string(s) + strings.ReplaceAll(text, "\n", Reset+"\n"+string(s)) + Reset
}

// A Theme names the styles in use. The zero Theme writes no escape sequences.
type Theme struct {
	Bold, Italic, Underline, Strike, Reverse Style

	Accent, Link, Muted, Faint, Good, Warn, Bad Style

	Keyword, Type, Function, String, Number, Comment Style

	// Panel, Added and Removed are backgrounds.
	Panel, Added, Removed Style
	// AddedWord and RemovedWord are the stronger backgrounds of the words that changed in a line.
	AddedWord, RemovedWord Style
}

// Mono returns a theme with emphasis and no colour.
func Mono() Theme {
	return Theme{Bold: "\x1b[1m", Italic: "\x1b[3m", Underline: "\x1b[4m", Strike: "\x1b[9m", Reverse: "\x1b[7m"}
}

// Basic returns a theme in the terminal's own colours, which suit its background.
func Basic() Theme {
	t := Mono()
	t.Accent, t.Link, t.Muted, t.Faint = "\x1b[32m", "\x1b[36m", "\x1b[2m", "\x1b[2m"
	t.Good, t.Warn, t.Bad = "\x1b[32m", "\x1b[33m", "\x1b[31m"
	t.Keyword, t.Type, t.Function = "\x1b[35m", "\x1b[36m", "\x1b[34m"
	t.String, t.Number, t.Comment = "\x1b[32m", "\x1b[33m", "\x1b[2m"
	return t
}

// Dark returns rind's colours for a dark background.
func Dark() Theme {
	t := Mono()
	t.Accent, t.Link = fg("110;214;150"), fg("116;190;240")
	t.Muted, t.Faint = fg("148;156;164"), fg("82;90;98")
	t.Good, t.Warn, t.Bad = fg("110;214;150"), fg("236;190;100"), fg("255;115;130")
	t.Keyword, t.Type, t.Function = fg("255;135;160"), fg("110;205;205"), fg("130;180;250")
	t.String, t.Number, t.Comment = fg("170;215;130"), fg("240;175;115"), fg("134;143;152")
	t.Panel, t.Added, t.Removed = bg("42;45;49"), bg("22;58;36"), bg("74;30;38")
	t.AddedWord, t.RemovedWord = bg("30;98;56"), bg("128;42;56")
	return t
}

// Light returns rind's colours for a light background.
func Light() Theme {
	t := Mono()
	t.Accent, t.Link = fg("16;124;70"), fg("10;98;180")
	t.Muted, t.Faint = fg("96;104;112"), fg("176;183;190")
	t.Good, t.Warn, t.Bad = fg("16;124;70"), fg("148;96;0"), fg("200;32;62")
	t.Keyword, t.Type, t.Function = fg("188;30;92"), fg("0;116;126"), fg("36;84;190")
	t.String, t.Number, t.Comment = fg("56;116;20"), fg("166;78;0"), fg("104;112;120")
	t.Panel, t.Added, t.Removed = bg("237;240;238"), bg("216;247;222"), bg("255;224;226")
	t.AddedWord, t.RemovedWord = bg("160;230;178"), bg("255;178;186")
	return t
}

func fg(rgb string) Style { return Style("\x1b[38;2;" + rgb + "m") }
func bg(rgb string) Style { return Style("\x1b[48;2;" + rgb + "m") }

// For returns [Basic] if w is a terminal that wants colour, else the zero Theme.
func For(w io.Writer) Theme {
	name := os.Getenv("TERM")
	// Windows' old console prints escape sequences as they are.
	oldConsole := runtime.GOOS == "windows" && name == "" && os.Getenv("WT_SESSION") == ""
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("NO_COLOR") != "" || name == "dumb" || oldConsole {
		return Theme{}
	}
	return Basic()
}
