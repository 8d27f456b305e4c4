// Package draft turns what a person typed into the event to send.
package draft

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// maxPath is how many bytes after an @ may be a file's name.
const maxPath = 512

// Event returns a slash command, or a message with its [Attachments].
func Event(text, root string) rind.Event {
	if command, ok := control.ParseCommand(text); ok {
		return command.Event()
	}
	return rind.UserText{Content: text, Attachments: Attachments(text, root)}.Event()
}

// Typed is [Event] for a person at a terminal, whose line may also be a command
// of their own: one "!" and then the command.
func Typed(text, root string) rind.Event {
	rest, marked := strings.CutPrefix(text, "!")
	command := strings.TrimSpace(rest)
	isImage := strings.HasPrefix(rest, "[") && strings.Contains(rest, "](") // Markdown's ![name](path)
	if !marked || command == "" || strings.HasPrefix(rest, "!") || isImage {
		return Event(text, root)
	}
	return control.UserShell{Command: command}.Event()
}

// Text returns what would be typed to get an [Event], or "" for another kind.
func Text(e rind.Event) string {
	switch data := e.Data.(type) {
	case rind.UserText:
		return data.Content
	case control.UserShell:
		return "!" + data.Command
	case rind.UserCommand:
		return strings.TrimSpace("/" + data.Name + " " + data.Args)
	}
	return ""
}

// Attachments returns the files that text names with an @, and the images that
// it names at all. Only files that exist count; relative paths start at root.
func Attachments(text, root string) []rind.Attachment {
	var found []rind.Attachment
	add := func(path string) {
		if path != "" && !slices.ContainsFunc(found, func(a rind.Attachment) bool { return a.Path == path }) {
			found = append(found, rind.Attachment{Name: filepath.Base(path), Path: path})
		}
	}
	for line := range strings.Lines(text) {
		if path := Image(line, root); path != "" {
			add(path)
			continue
		}
		for _, word := range words(line) {
			for at := range len(word) {
				if word[at] == '@' && (at == 0 || word[at-1] > unicode.MaxASCII || word[at-1] == '(') {
					add(mention(word[at+1:min(len(word), at+maxPath)], root))
				}
			}
			add(Image(strings.TrimRightFunc(word, unicode.IsPunct), root))
		}
	}
	return found
}

// Image returns the path of the image that the whole text names, in any of the
// forms that terminals give a dropped file, or "".
func Image(text, root string) string {
	text = strings.Trim(strings.TrimSpace(text), `'"`)
	switch strings.ToLower(filepath.Ext(text)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp":
	default:
		return ""
	}
	if address, err := url.Parse(text); err == nil && address.Scheme == "file" {
		text = address.Path
	}
	if path := file(text, root); path != "" {
		return path
	}
	if unescaped := words(text); len(unescaped) == 1 {
		return file(unescaped[0], root)
	}
	return ""
}

// Quote returns a path in a form that [Attachments] reads as one word.
func Quote(path string) string {
	switch {
	case strings.Contains(path, `"`):
		return "'" + path + "'"
	case strings.ContainsAny(path, " \t'"):
		return `"` + path + `"`
	}
	return path
}

// mention finds the file that a word starts with: punctuation may follow it,
// and so may more words in a script that has no spaces.
func mention(word, root string) string {
	name := []rune(word)
	for end := len(name); end > 0; end-- {
		rest := string(name[end:])
		if strings.TrimFunc(rest, unicode.IsPunct) == "" || name[end] > unicode.MaxASCII {
			if path := file(string(name[:end]), root); path != "" {
				return path
			}
		}
	}
	return ""
}

func file(path, root string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, rest)
		}
	}
	full := path
	if !filepath.IsAbs(path) {
		full = filepath.Join(root, path)
	}
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

// words splits a line at blanks. A quote counts only where a word or a mention
// starts, so that "don't" opens none.
func words(line string) []string {
	var all []string
	var word []byte
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '\\' && filepath.Separator == '/' && i+1 < len(line):
			i++
			word = append(word, line[i])
		case (c == '"' || c == '\'') && (len(word) == 0 || word[len(word)-1] == '@') && strings.IndexByte(line[i+1:], c) >= 0:
			quoted, _, _ := strings.Cut(line[i+1:], string(c))
			word = append(word, quoted...)
			i += len(quoted) + 1
		case c != ' ' && c != '\t' && c != '\n':
			word = append(word, c)
		case len(word) > 0:
			all, word = append(all, string(word)), word[:0]
		}
	}
	if len(word) > 0 {
		all = append(all, string(word))
	}
	return all
}
