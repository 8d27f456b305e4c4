package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// An argumentSchema is of a tool's arguments. It takes their type as a value, since generic code is compiled anew for every tool.
type argumentSchema struct {
	text    json.RawMessage
	resolve func() (*jsonschema.Resolved, error)
}

func schemaFor(arguments reflect.Type) argumentSchema {
	root, err := jsonschema.ForType(arguments, nil)
	if err != nil {
		panic(fmt.Sprintf("agent: tool arguments: %v", err))
	}
	simplify(root, arguments)
	text, err := json.Marshal(root)
	if err != nil {
		panic(fmt.Sprintf("agent: tool arguments: %v", err))
	}
	return argumentSchema{text, sync.OnceValues(func() (*jsonschema.Resolved, error) { return root.Resolve(nil) })}
}

// simplify keeps a schema to what every service takes and what is worth its
// bytes in each request, and applies enum tags.
func simplify(s *jsonschema.Schema, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if len(s.Types) > 0 {
		s.Type, s.Types = s.Types[len(s.Types)-1], nil // the first is "null"
	}
	switch {
	case s.Items != nil:
		simplify(s.Items, t.Elem())
	case t.Kind() == reflect.Struct && s.Type == "object":
		s.AdditionalProperties = nil // normalise reports unknown names, with a clearer message
		if s.Properties == nil {
			s.Properties = map[string]*jsonschema.Schema{}
		}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				name = field.Name
			}
			property := s.Properties[name]
			if property == nil {
				continue
			}
			simplify(property, field.Type)
			for value := range strings.FieldsFuncSeq(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }) {
				property.Enum = append(property.Enum, value)
			}
		}
	}
}

// decode checks a call's arguments, and stores them where into points.
func (s argumentSchema) decode(raw json.RawMessage, into any) error {
	schema, err := s.resolve()
	if err != nil {
		return err
	}
	var value any = map[string]any{}
	if len(raw) > 0 {
		value, err = decodeExactly(raw)
	}
	if err == nil {
		value, err = normalise(schema.Schema(), value)
	}
	if err == nil {
		err = schema.Validate(value)
	}
	if err == nil {
		raw, err = json.Marshal(value)
	}
	if err == nil {
		err = json.Unmarshal(raw, into)
	}
	if err != nil {
		return fmt.Errorf("invalid arguments: %s; mend them and call again", strings.TrimPrefix(err.Error(), "validating root: "))
	}
	return nil
}

// decodeExactly keeps every digit of a 64-bit id or seed, which a float64 would round.
func decodeExactly(raw []byte) (value any, err error) {
	if !json.Valid(raw) {
		return nil, json.Unmarshal(raw, &value) // for its account of the fault
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return withGoNumbers(value), err
}

// withGoNumbers replaces each [json.Number], which the validator would take for a string.
func withGoNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return n
		}
		n, _ := v.Float64() // one that is too large is infinite, and fails to encode
		return n
	case []any:
		for i := range v {
			v[i] = withGoNumbers(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = withGoNumbers(v[name])
		}
	}
	return value
}

// normalise forgives what models often get wrong without changing the meaning:
// null for an optional argument, and a number, boolean or list in quotes.
func normalise(s *jsonschema.Schema, value any) (any, error) {
	var err error
	switch v := value.(type) {
	case string:
		if s.Type == "string" || s.Type == "" || !json.Valid([]byte(v)) {
			return v, nil
		}
		quoted, _ := decodeExactly([]byte(v)) // it is valid
		if _, again := quoted.(string); !again {
			return normalise(s, quoted)
		}
	case []any:
		for i := 0; i < len(v) && s.Items != nil && err == nil; i++ {
			v[i], err = normalise(s.Items, v[i])
		}
	case map[string]any:
		if s.Properties == nil {
			break
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			property := s.Properties[name]
			if property == nil {
				return nil, fmt.Errorf("there is no argument %s (known: %s)", strconv.Quote(name), strings.Join(s.PropertyOrder, ", "))
			}
			takesEmptyText := property.Type == "string" && property.Enum == nil
			if v[name] == nil || v[name] == "" && !takesEmptyText {
				delete(v, name)
				continue
			}
			v[name], err = normalise(property, v[name])
			if err != nil {
				break
			}
		}
	}
	return value, err
}

// encode leaves <, > and & as they are: escaping them wastes tokens.
func encode[T any](value T) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}
