package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/rind/rind/internal/disk"
)

const (
	mainFile   = "SKILL.md"
	schemaFile = "schema.json"

	maxFile        = 128 << 10
	maxFrontMatter = 16 << 10
)

// A document is a parsed SKILL.md.
type document struct {
	Name        string              `yaml:"name"`
	Description string              `yaml:"description"`
	Variables   map[string]variable `yaml:"variables"`
	body        string
}

// A variable without a default must be given.
type variable struct {
	Description string   `yaml:"description"`
	Default     *string  `yaml:"default"`
	Options     []string `yaml:"options"`
}

// UnmarshalYAML also takes a bare value, as the default.
func (v *variable) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&v.Default)
	}
	type fields variable
	return node.Decode((*fields)(v))
}

func readText(files fs.FS, name string) (string, error) {
	info, err := fs.Stat(files, name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return "", fmt.Errorf("%s is not a regular file of at most %d KB", name, maxFile>>10)
	}
	data, err := fs.ReadFile(files, name)
	if data = disk.Decode(data); !utf8.Valid(data) {
		return "", fmt.Errorf("%s is not UTF-8; save it as UTF-8", name)
	}
	return string(data), err
}

// parse reads a SKILL.md. A skill with no name takes its folder's.
func parse(text, folder string) (document, error) {
	front, body, ok := split(text)
	if !ok {
		return document{}, errors.New("it must start with a name and a description between two lines of ---")
	}
	if len(front) > maxFrontMatter {
		return document{}, fmt.Errorf("the front matter is over %d KB; move text below it", maxFrontMatter>>10)
	}
	var doc document
	if err := yaml.Unmarshal([]byte(front), &doc); err != nil {
		if doc = (document{}); yaml.Unmarshal([]byte(quoteDescription(front)), &doc) != nil {
			return document{}, fmt.Errorf("front matter: %s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
		}
	}
	doc.Name = strings.ToLower(strings.Join(strings.Fields(cmp.Or(doc.Name, folder)), "-"))
	doc.Description, doc.body = strings.Join(strings.Fields(doc.Description), " "), strings.TrimSpace(body)
	switch {
	case !validName(doc.Name):
		return document{}, fmt.Errorf("the name %q must be at most 64 letters, digits and hyphens", doc.Name)
	case doc.Description == "":
		return document{}, errors.New("it has no `description:`, which tells the model when to use the skill")
	case doc.body == "":
		return document{}, errors.New("it has no instructions below the front matter")
	}
	return doc, nil
}

// split cuts off the front matter. Its lines keep their numbers, for errors.
func split(text string) (front, body string, ok bool) {
	var start, at, fences int
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimRightFunc(line, unicode.IsSpace); {
		case trimmed == "---" && fences == 1:
			return strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:at], text[at+len(line):], true
		case trimmed == "---":
			fences, start = 1, at+len(line)
		case trimmed != "" && fences == 0:
			return "", text, false
		}
		at += len(line)
	}
	return "", text, false
}

// quoteDescription mends "description: Use when: …", which isn't YAML but which
// other agents take, so that published skills have it.
func quoteDescription(front string) string {
	lines := strings.Split(front, "\n")
	for i, line := range lines {
		if value, ok := strings.CutPrefix(line, "description:"); ok {
			lines[i] = "description: " + strconv.Quote(strings.TrimSpace(value))
		}
	}
	return strings.Join(lines, "\n")
}

func validName(name string) bool {
	return name != "" && name[0] != '-' && utf8.RuneCountInString(name) <= 64 && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
