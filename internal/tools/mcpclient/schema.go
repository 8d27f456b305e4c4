package mcpclient

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// Past these a schema says only "any value": references can describe a tree
// that is endless, or vast.
const (
	maxSchemaDepth = 12
	maxSchemaNodes = 400
)

// A schema is the part of JSON Schema that every service takes. One bad tool
// fails a whole request, so a server's schema is rebuilt, not patched. What
// has no place here is said in the description; the server still checks it.
type schema struct {
	Type        string             `json:"type,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
}

// An object is a piece of a server's schema as the SDK decodes it. It may be
// of any draft, or of none, so no stricter type could hold it.
type object = map[string]any

// portableSchema also returns the real name of each argument that it renamed.
func portableSchema(input any) (json.RawMessage, map[string]string) {
	r := rebuilder{root: input}
	root := r.rebuild(input, 0)
	if len(root.AnyOf) > 0 {
		flatten(root, root.AnyOf)
	}
	out := schema{Type: "object", Description: root.Description, Properties: map[string]*schema{}}
	renamed := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(root.Properties)) {
		offered := name
		if plain := strings.ReplaceAll(name, ".", "_"); name == "" || len(name) > maxName || portable(plain) != plain {
			offered = hashed(name, name)
			renamed[offered] = name
		}
		out.Properties[offered] = root.Properties[name]
		if slices.Contains(root.Required, name) {
			out.Required = append(out.Required, offered)
		}
	}
	return json.RawMessage(compact(out)), renamed
}

type rebuilder struct {
	root  any
	nodes int
	// inside holds the references being followed.
	inside []string
}

func (r *rebuilder) rebuild(value any, depth int) *schema {
	in, ok := value.(object)
	r.nodes++
	if !ok || depth > maxSchemaDepth || r.nodes > maxSchemaNodes {
		return &schema{}
	}
	out := &schema{}
	out.Description, _ = in["description"].(string)
	out.Description = plaintext.Head(out.Description, maxDescription)
	for _, name := range list(in["required"]) {
		if name, ok := name.(string); ok {
			out.Required = append(out.Required, name)
		}
	}
	if properties, ok := in["properties"].(object); ok {
		out.Properties = map[string]*schema{}
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			out.Properties[name] = r.rebuild(properties[name], depth+1)
		}
	}
	if items := slices.Concat(list(in["prefixItems"]), list(in["items"])); len(items) > 0 {
		out.Items = &schema{}
		choose(out.Items, r.each(items, depth))
	}
	if target, ok := in["$ref"].(string); ok {
		absorb(out, r.follow(target, depth))
	}
	for _, part := range r.each(list(in["allOf"]), depth) {
		absorb(out, part)
	}
	setType(out, list(in["type"]))
	choose(out, r.each(slices.Concat(list(in["anyOf"]), list(in["oneOf"])), depth))
	constrain(out, in)
	return finish(out)
}

func (r *rebuilder) each(values []any, depth int) []*schema {
	var schemas []*schema
	for _, value := range values[:min(len(values), maxSchemaNodes)] {
		if in, _ := value.(object); in["type"] != "null" && value != false {
			schemas = append(schemas, r.rebuild(value, depth+1))
		}
	}
	return schemas
}

// follow rebuilds what a reference points to within the schema. Nothing is fetched.
func (r *rebuilder) follow(target string, depth int) *schema {
	if slices.Contains(r.inside, target) || target == "#" {
		return &schema{Description: "Nested, with the same shape as its parent."}
	}
	pointer, local := strings.CutPrefix(target, "#/")
	if !local {
		return &schema{}
	}
	value := r.root
	for step := range strings.SplitSeq(pointer, "/") {
		if parent, ok := value.(object); ok {
			value = parent[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		} else if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list(value)) {
			value = list(value)[i]
		} else {
			return &schema{}
		}
	}
	r.inside = append(r.inside, target)
	defer func() { r.inside = r.inside[:len(r.inside)-1] }()
	return r.rebuild(value, depth+1)
}

// list reads a keyword that may hold one value or several.
func list(value any) []any {
	if several, ok := value.([]any); ok || value == nil {
		return several
	}
	return []any{value}
}

func setType(out *schema, given []any) {
	var types []*schema
	for _, name := range []string{"string", "number", "integer", "boolean", "array", "object"} {
		if slices.ContainsFunc(given, func(t any) bool { text, _ := t.(string); return strings.EqualFold(text, name) }) {
			types = append(types, &schema{Type: name})
		}
	}
	if len(types) == 1 {
		out.Type = types[0].Type
		return
	}
	for _, t := range types {
		t.Items, t.Properties, t.Required = out.Items, out.Properties, out.Required
		out.AnyOf = append(out.AnyOf, finish(t))
	}
}

// absorb adds to out what part also requires of the value.
func absorb(out, part *schema) {
	out.Type, out.Description = cmp.Or(out.Type, part.Type), cmp.Or(out.Description, part.Description)
	out.Items = cmp.Or(out.Items, part.Items)
	out.Required = append(out.Required, part.Required...)
	if out.Enum == nil {
		out.Enum = part.Enum
	}
	if out.AnyOf == nil {
		out.AnyOf = part.AnyOf
	}
	for name, property := range part.Properties {
		if out.Properties == nil {
			out.Properties = map[string]*schema{}
		}
		out.Properties[name] = cmp.Or(out.Properties[name], property)
	}
}

func choose(out *schema, choices []*schema) {
	switch {
	case len(choices) == 1:
		absorb(out, choices[0])
	case len(choices) > 1 && len(out.Properties) > 0:
		flatten(out, choices)
	case len(choices) > 1:
		out.AnyOf = choices
	}
}

// flatten makes one object of several shapes: it has the properties of any,
// and requires those that all require.
func flatten(out *schema, choices []*schema) {
	variants := map[string][]*schema{}
	for _, choice := range choices {
		for name, property := range choice.Properties {
			if !slices.ContainsFunc(variants[name], func(s *schema) bool { return compact(s) == compact(property) }) {
				variants[name] = append(variants[name], property)
			}
		}
	}
	part := &schema{Properties: map[string]*schema{}}
	for name, shapes := range variants {
		part.Properties[name] = &schema{}
		choose(part.Properties[name], shapes)
	}
	for _, name := range choices[0].Required {
		if !slices.ContainsFunc(choices, func(c *schema) bool { return !slices.Contains(c.Required, name) }) {
			part.Required = append(part.Required, name)
		}
	}
	absorb(out, part)
	out.AnyOf = nil
}

// constrain keeps a list of strings as an enum, and puts other limits in words.
func constrain(out *schema, in object) {
	values := slices.Concat(list(in["enum"]), list(in["const"]))
	var words, notes []string
	for _, value := range values {
		if word, ok := value.(string); ok && word != "" {
			words = append(words, word)
		} else if value != nil {
			notes = []string{"one of: " + plaintext.Head(compact(values), maxDescription)}
		}
	}
	if notes == nil && words != nil {
		out.Type, out.Enum, out.AnyOf = "string", words, nil
	}
	for _, keyword := range []string{"default", "format", "pattern", "minimum", "maximum", "minItems", "maxItems", "maxLength"} {
		if value := in[keyword]; value != nil {
			notes = append(notes, keyword+": "+plaintext.Head(compact(value), 100))
		}
	}
	if notes != nil {
		out.Description = strings.TrimSpace(out.Description + " (" + strings.Join(notes, "; ") + ")")
	}
}

// finish leaves only the keywords that suit the type, and those it must have.
func finish(s *schema) *schema {
	switch {
	case len(s.AnyOf) > 0 && (s.Type == "" || len(s.Properties) == 0):
		return &schema{Description: s.Description, AnyOf: s.AnyOf}
	case s.Type == "array" || s.Type == "" && s.Items != nil:
		return &schema{Type: "array", Description: s.Description, Items: cmp.Or(s.Items, &schema{})}
	case s.Type == "object" || s.Type == "" && s.Properties != nil:
		if len(s.AnyOf) > 0 {
			flatten(s, s.AnyOf)
		}
		names := slices.Sorted(maps.Keys(s.Properties))
		required := slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(s.Required, name) })
		return &schema{Type: "object", Description: s.Description, Properties: s.Properties, Required: required}
	case s.Type == "string":
		return &schema{Type: s.Type, Description: s.Description, Enum: s.Enum}
	}
	return &schema{Type: s.Type, Description: s.Description}
}
