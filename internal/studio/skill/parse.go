package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/frontmatter"
	"github.com/rind/rind/internal/base/words"
)

const (
	mainFile   = "SKILL.md"
	schemaFile = "schema.json"

	maxFile = 128 << 10
	maxName = 64

	moveHooks = "move its hooks to settings.hooks in .rind/project.json"
)

// A document is a parsed SKILL.md.
type document struct {
	Name        string              `yaml:"name"`
	Description string              `yaml:"description"`
	Makes       product             `yaml:"makes"`
	Variables   map[string]variable `yaml:"variables"`
	// UserOnly keeps the model from picking the skill.
	UserOnly flag `yaml:"disable-model-invocation"`
	// Hooks are another agent's, by event. rind runs none.
	Hooks map[string][]yaml.Node `yaml:"hooks"`
	body  string
}

// A flag is true or false, in quotes or not.
type flag bool

// UnmarshalYAML takes all but a plain no for yes, since a flag here restricts.
func (f *flag) UnmarshalYAML(node *yaml.Node) error {
	*f = flag(!slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(node.Value)))
	return nil
}

// A product is what a skill makes. It is empty for a skill that doesn't say.
type product string

const (
	anImage product = "image"
	aText   product = "text"
)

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
	text := string(disk.Decode(data))
	if err := disk.CheckUTF8(text); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, err
}

// parse reads a SKILL.md. A skill with no name takes its folder's.
func parse(text, folder string) (document, error) {
	doc, body, err := frontmatter.Parse[document](text,
		"name", "description", "makes", "variables", "disable-model-invocation", "hooks")
	if err != nil {
		return document{}, err
	}
	doc.Description = words.Line(doc.Description)
	doc.body = body
	doc.Name, err = frontmatter.Name("skill", cmp.Or(doc.Name, folder), maxName)
	switch {
	case err != nil:
		return document{}, err
	case doc.Description == "":
		return document{}, errors.New("it has no `description:`, which tells the model when to use the skill")
	case doc.Makes != "" && doc.Makes != anImage && doc.Makes != aText:
		return document{}, fmt.Errorf("its `makes:` is %q; write %s or %s", doc.Makes, anImage, aText)
	case len(doc.Hooks["PreToolUse"]) > 0:
		return document{}, errors.New("it is left out, since rind doesn't run the PreToolUse hook that may guard it; " + moveHooks)
	case doc.body == "":
		return document{}, errors.New("it has no instructions below the front matter")
	}
	return doc, nil
}
