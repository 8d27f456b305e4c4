package shape

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// lint finds the mistakes that the validator would notice only once an answer had been paid for.
func lint(root, s *jsonschema.Schema) error {
	if s == nil {
		return nil
	}
	known := []string{"object", "array", "string", "number", "integer", "boolean", "null"}
	for _, name := range append([]string{s.Type}, s.Types...) {
		if name != "" && !slices.Contains(known, name) {
			return fmt.Errorf("there is no type %q; use one of: %s", name, strings.Join(known, ", "))
		}
	}
	if loops(root, s, map[*jsonschema.Schema]bool{}) {
		return errors.New("a $ref leads back to itself; refer to a parent only from its properties or items")
	}
	for _, child := range slices.Concat(sameValue(s), inner(s)) {
		if err := lint(root, child); err != nil {
			return err
		}
	}
	return nil
}

// loops reports whether checking one value against s would never end. Finished
// schemas are false in open, and those on the way here are true.
func loops(root, s *jsonschema.Schema, open map[*jsonschema.Schema]bool) bool {
	if onTheWay, seen := open[s]; seen || s == nil {
		return onTheWay
	}
	open[s] = true
	next := append(sameValue(s), referred(root, s.Ref))
	found := slices.ContainsFunc(next, func(child *jsonschema.Schema) bool { return loops(root, child, open) })
	open[s] = false
	return found
}

// referred returns the root or the definition that a $ref names, or nil.
func referred(root *jsonschema.Schema, ref string) *jsonschema.Schema {
	if name, ok := strings.CutPrefix(ref, "#/$defs/"); ok {
		return root.Defs[name]
	}
	if name, ok := strings.CutPrefix(ref, "#/definitions/"); ok {
		return root.Definitions[name]
	}
	if ref == "#" {
		return root
	}
	return nil
}

// sameValue returns the schemas that apply to the value that s applies to. Some may be nil.
func sameValue(s *jsonschema.Schema) []*jsonschema.Schema {
	return slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Not, s.If, s.Then, s.Else})
}

// inner returns the definitions of s, and the schemas of a value's parts. Some may be nil.
func inner(s *jsonschema.Schema) []*jsonschema.Schema {
	list := slices.Concat(s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{s.Items, s.Contains, s.AdditionalProperties})
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions} {
		list = slices.AppendSeq(list, maps.Values(named))
	}
	return list
}
