// Package alert gets the attention of a user who has looked away from the terminal.
package alert

import (
	"strings"
	"time"

	"github.com/rind/rind/internal/base/plaintext"
)

// After is how long a run must have lasted for its end to be worth an alert.
const After = 10 * time.Second

// What an alert says.
const (
	Ended = "The turn has ended"
	Asks  = "An approval is waiting"
)

// Sequence returns the bell, after a notification where the terminal is known to show one.
func Sequence(getenv func(string) string, project, message string) string {
	const bell = "\a"
	// A semicolon would start another field.
	text := strings.ReplaceAll(plaintext.Line(message+" in "+project, 120), ";", ",")
	name := strings.ToLower(getenv("TERM") + " " + getenv("TERM_PROGRAM"))
	is := func(terminal string) bool { return strings.Contains(name, terminal) }
	switch {
	case getenv("RIND_NOTIFY") == "off" || getenv("TERM") == "dumb":
		return ""
	case is("iterm") || is("kitty") || is("ghostty") || is("wezterm"):
		return "\x1b]9;rind: " + text + "\x1b\\" + bell
	case is("foot") || is("rxvt"):
		return "\x1b]777;notify;rind;" + text + "\x1b\\" + bell
	}
	return bell
}
