// Package prompts holds the slash commands that people write as Markdown files. Each becomes the user's message.
package prompts

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/frontmatter"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/policy"
)

// A Prompt is one command.
type Prompt struct {
	control.Command
	body string
}

// Load returns the user's and the project's commands, by name, and says what became of each file.
// Of two with one name, the project's wins over the user's, and then rind's over Claude Code's.
func Load(guard *policy.Policy) (list []Prompt, notes []places.Note) {
	where := guard.Places()
	note := func(outcome places.Outcome, file places.Place, detail string) {
		notes = append(notes, places.Note{Outcome: outcome, File: where.Name(file.Path), Detail: detail})
	}
	from := map[string]string{}
	for _, folder := range folders(where) {
		files, err := folder.Files(".md")
		if err != nil {
			note(places.Failed, folder, err.Error())
		}
		for _, file := range files {
			name := nameOf(folder, file)
			text, err := guard.ReadSetup(file)
			fields, body := frontmatter.Loose(text)
			typed, canBeTyped := control.ParseCommand("/" + name)
			switch {
			case err != nil:
				note(places.Failed, file, "left out: "+err.Error())
			case !canBeTyped || plaintext.Line(name, 100) != name:
				note(places.Failed, file, "left out: its name can't be typed as a command; use letters, digits, - and _")
			case slices.ContainsFunc(control.Commands(), func(c control.Command) bool { return c.Name == typed.Name }):
				note(places.Skipped, file, "/"+name+" is built in; rename the file")
			case from[name] != "":
				note(places.Skipped, file, "/"+name+" comes from "+from[name])
			case body == "":
				note(places.Failed, file, "left out: it has no text; write the message below any front matter")
			default:
				from[name] = where.Name(file.Path)
				prompt := newPrompt(name, fields, body)
				list = append(list, prompt)
				note(places.Taken, file, fmt.Sprintf("%s (%s)", strings.TrimSpace("/"+name+" "+prompt.Args), prompt.Help))
				if fields["allowed-tools"] != nil {
					note(places.Skipped, file, "allowed-tools grants nothing; put the rules you want in .rind/policy.json")
				}
			}
		}
	}
	sorting.Stable(list, func(a, b Prompt) int { return strings.Compare(a.Name, b.Name) })
	return list, notes
}

// folders lists the strongest first.
func folders(where places.Places) []places.Place {
	var list []places.Place
	for _, dir := range slices.Backward(where.Folders) {
		if dir != where.Home {
			list = append(list, places.Place{Path: filepath.Join(dir, ".rind", "commands")})
			list = append(list, places.Place{Path: filepath.Join(dir, ".claude", "commands")})
		}
	}
	list = append(list, where.InUser("commands")...)
	return append(list, slices.DeleteFunc(where.Claude("commands"), func(place places.Place) bool { return !place.Own })...)
}

// nameOf makes git/Fix Up.md into git:fix-up.
func nameOf(folder, file places.Place) string {
	rel := file.Path[len(folder.Path)+1:]
	name := strings.ReplaceAll(filepath.ToSlash(strings.TrimSuffix(rel, filepath.Ext(rel))), "/", ":")
	return strings.ToLower(strings.Join(strings.Fields(name), "-"))
}

func newPrompt(name string, fields frontmatter.Fields, body string) Prompt {
	firstLine, _, _ := strings.Cut(body, "\n")
	help := cmp.Or(fields.Text("description"), strings.TrimLeft(firstLine, "# "))
	command := control.Command{Name: name, Args: plaintext.Line(fields.Text("argument-hint"), 60), Help: plaintext.Line(help, 100)}
	return Prompt{Command: command, body: body}
}
