package control

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind"
)

// A Command describes a slash command.
type Command struct {
	Name    string   `json:"name"`
	Args    string   `json:"args,omitempty"`
	Help    string   `json:"help"`
	Aliases []string `json:"aliases,omitempty"`
}

// Exit is the one command that a front end carries out itself.
const Exit = "exit"

// Commands lists the slash commands.
func Commands() []Command {
	return []Command{
		{Name: "skill", Args: "[NAME|off]", Help: "pick a skill for the next message"},
		{Name: "model", Args: "[PROVIDER:MODEL]", Help: "change the text model"},
		{Name: "model-image", Args: "[PROVIDER:MODEL|none]", Help: "change the image model"},
		{Name: "mode", Args: "[MODE|next]", Help: "change what may run unasked, until rind ends"},
		{Name: "settings", Args: "[MODE]", Help: "change the mode, and save it in the project", Aliases: []string{"config"}},
		{Name: "proceed", Help: "leave plan mode, and carry the plan out"},
		{Name: "allowed", Args: "[forget]", Help: "list or withdraw what is always allowed in this project"},
		{Name: "space", Args: "[ID|off]", Help: "work in a space"},
		{Name: "diff", Args: "[TURN]", Help: "review what the conversation changed, or one turn"},
		{Name: "undo", Help: "take back the last turn's file changes"},
		{Name: "redo", Help: "put back what was last undone"},
		{Name: "rewind", Args: "[TURN]", Help: "go back to just before an earlier message"},
		{Name: "resume", Args: "[ID]", Help: "switch to another conversation"},
		{Name: "compact", Args: "[SPACE]", Help: "summarise the conversation, or digest a space"},
		{Name: "clear", Help: "forget the conversation"},
		{Name: "jobs", Args: "[stop N]", Help: "list the background jobs, or stop one"},
		{Name: "cost", Help: "show tokens and cost"},
		{Name: "context", Help: "show what fills the prompt"},
		{Name: "copy", Help: "copy the last reply"},
		{Name: "history", Help: "print the message log"},
		{Name: "save", Args: "PATH", Help: "save the conversation as JSON Lines"},
		{Name: "session", Help: "print the session's folder"},
		{Name: "events", Help: "print the session's latest events"},
		{Name: "index", Help: "index the project again"},
		{Name: "help", Help: "list the commands", Aliases: []string{"?"}},
		{Name: Exit, Help: "leave", Aliases: []string{"quit", "q"}},
	}
}

// ParseCommand reads a typed line as a slash command, by its own name even if
// an alias was typed. A line that starts with a file path, such as
// "/tmp/a.png" or "/notes.md", is not a command; a mistyped name is one.
func ParseCommand(line string) (rind.UserCommand, bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "/")
	name, args := rest, ""
	if at := strings.IndexFunc(rest, unicode.IsSpace); at >= 0 {
		name, args = rest[:at], strings.TrimSpace(rest[at:])
	}
	if !ok || name == "" || strings.ContainsAny(name, `/\.*`) {
		return rind.UserCommand{}, false
	}
	name = strings.ToLower(name)
	for _, command := range Commands() {
		if slices.Contains(command.Aliases, name) {
			name = command.Name
		}
	}
	return rind.UserCommand{Name: name, Args: args}, true
}

// Modes lists the modes, from tight to loose.
func Modes() []Choice {
	return []Choice{
		{Value: "strict", Detail: "ask before every edit and command"},
		{Value: "auto", Detail: "run read-only commands; ask before edits and the rest"},
		{Value: "plan", Detail: "read, and run commands that can't write; end with a plan"},
		{Value: "workspace", Detail: "run edits, and commands in a sandbox; ask for the rest"},
		{Value: "trusted", Detail: "run everything but system commands"},
	}
}
