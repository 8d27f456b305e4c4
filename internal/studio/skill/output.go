package skill

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// promptField marks a schema as that of an image's prompt, as in OpenMelon.
const promptField = "generation_prompt"

// An output is a skill's output schema.
type output struct {
	schema *jsonschema.Resolved
	draws  bool
}

func parseOutput(raw json.RawMessage) (*output, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(raw, &schema); err != nil {
		return nil, err
	}
	// The validator knows each draft by one spelling of its address only.
	if strings.Contains(schema.Schema, "draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		schema.Schema = ""
	}
	resolved, err := schema.Resolve(nil)
	return &output{schema: resolved, draws: schema.Properties[promptField] != nil}, err
}

func (o *output) instruction() string {
	if o.draws {
		return "Write JSON that fits output_schema, and pass it as the prompt of generate_image."
	}
	return "Write JSON that fits output_schema, and pass it as the text of save_artifact."
}

// Name is empty for no skill: c may be nil, here and in the checks below.
func (c *Compiled) Name() string {
	if c == nil {
		return ""
	}
	return c.Package.ID
}

// makes goes by the schema first, since that says where it is checked.
func (c *Compiled) makes() product {
	switch {
	case c.output == nil:
		return c.declared
	case c.output.draws:
		return anImage
	}
	return aText
}

func (c *Compiled) check(text string) error {
	var value any // the validator takes nothing narrower
	err := json.Unmarshal([]byte(text), &value)
	if err == nil {
		err = c.output.schema.Validate(value)
	}
	if err != nil {
		return fmt.Errorf("the output doesn't fit skill %s: %s. %s",
			c.Name(), strings.TrimPrefix(err.Error(), "validating root: "), c.output.instruction())
	}
	return nil
}

// CheckText checks a text to be saved, if the skill has a schema for one.
func (c *Compiled) CheckText(text string) error {
	if c == nil || c.output == nil || c.output.draws {
		return nil
	}
	return c.check(text)
}

// ImagePrompt checks what a model wrote for an image, if the skill has a schema
// for one, and returns the prompt in it. A skillplus package doesn't say where
// its JSON goes, so with one a plain prompt passes too.
func (c *Compiled) ImagePrompt(written string) (string, error) {
	if c == nil || c.output == nil || !c.output.draws || c.raw != nil && !strings.HasPrefix(strings.TrimSpace(written), "{") {
		return written, nil
	}
	if err := c.check(written); err != nil {
		return "", err
	}
	var fields struct {
		Prompt string   `json:"generation_prompt"`
		Avoid  []string `json:"negative_rules"`
	}
	_ = json.Unmarshal([]byte(written), &fields) // rules in another shape are left out
	if fields.Prompt == "" {
		return "", fmt.Errorf("the output of skill %s has no %s; write one", c.Name(), promptField)
	}
	if len(fields.Avoid) > 0 {
		fields.Prompt += "\nAvoid: " + strings.Join(fields.Avoid, "; ")
	}
	return fields.Prompt, nil
}
