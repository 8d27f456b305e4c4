// Package shape holds a model's answer to a JSON Schema.
package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
)

const (
	maxSchema = 256 << 10
	// maxReason bounds the validator's complaint, which may quote the whole answer.
	maxReason = 1000
)

// A Schema is a JSON Schema that is ready for use.
type Schema struct {
	text     string
	resolved *jsonschema.Resolved
}

// Load reads a schema from a file, which may be a pipe.
func Load(path string) (*Schema, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSchema+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSchema {
		return nil, fmt.Errorf("%s is larger than %d KB; keep only what the answer needs", path, maxSchema>>10)
	}
	schema, err := Parse(disk.Decode(data))
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable JSON Schema: %w", path, err)
	}
	return schema, nil
}

// Parse checks a schema of draft 2020-12 or draft 7. It loads nothing that the schema refers to.
func Parse(data []byte) (*Schema, error) {
	var text bytes.Buffer
	if err := json.Compact(&text, data); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(text.Bytes(), []byte("{")) {
		return nil, errors.New(`it must be an object, such as {"type": "object"}`)
	}
	var root jsonschema.Schema
	if err := json.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	if err := settleDraft(&root); err != nil {
		return nil, err
	}
	resolved, err := root.Resolve(&jsonschema.ResolveOptions{Loader: refuseRemote})
	if err != nil {
		return nil, err
	}
	if err := lint(&root, &root); err != nil {
		return nil, err
	}
	return &Schema{text: text.String(), resolved: resolved}, nil
}

// settleDraft spells the draft as the validator does, which would otherwise fail every answer.
func settleDraft(root *jsonschema.Schema) error {
	switch {
	case root.Schema == "":
	case strings.Contains(root.Schema, "/draft/2020-12/"):
		root.Schema = "https://json-schema.org/draft/2020-12/schema"
	case strings.Contains(root.Schema, "/draft-07/"):
		root.Schema = "http://json-schema.org/draft-07/schema#"
	default:
		return fmt.Errorf("$schema is %q; use draft 2020-12 or draft 7, or leave it out", root.Schema)
	}
	return nil
}

func refuseRemote(*url.URL) (*jsonschema.Schema, error) {
	return nil, errors.New("a $ref can't leave the file; copy what it names into $defs")
}

// Instructions tell a model how to answer.
func (s *Schema) Instructions() string {
	return "A program reads your final answer to the user, so it must be one JSON value that fits this JSON Schema, " +
		"with no other text. A worker's report is exempt.\n" + s.text + "\n"
}

// Fit returns the JSON of an answer, on one line, or says why there is none that
// fits. The JSON is the whole answer, or else the last fenced block that fits.
func (s *Schema) Fit(answer string) (string, error) {
	if json.Valid([]byte(answer)) {
		return s.check(answer)
	}
	var first error
	for _, block := range slices.Backward(fenced(answer)) {
		text, err := s.check(block)
		if err == nil {
			return text, nil
		}
		if first == nil {
			first = err
		}
	}
	if first == nil {
		return s.check(answer)
	}
	return "", first
}

func (s *Schema) check(text string) (string, error) {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return "", fmt.Errorf("the answer is not JSON (%w)", err)
	}
	if err := s.resolved.Validate(value); err != nil {
		return "", fmt.Errorf("the answer does not fit the schema (%s)", plaintext.Head(err.Error(), maxReason))
	}
	// The model's own text keeps its order of keys, and numbers that a float can't hold.
	var line bytes.Buffer
	err := json.Compact(&line, []byte(text))
	return line.String(), err
}

// fenced returns the contents of a Markdown text's code blocks.
func fenced(text string) []string {
	var blocks []string
	var block strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		switch {
		case !strings.HasPrefix(strings.TrimSpace(line), "```"):
			block.WriteString(line)
			continue
		case inside:
			blocks = append(blocks, block.String())
		}
		inside = !inside
		block.Reset()
	}
	return blocks
}
