package mcpclient

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func rebuilt(text string) (string, bool) {
	var input any
	if json.Unmarshal([]byte(text), &input) != nil {
		return "", false
	}
	raw, _ := portableSchema(input)
	return string(raw), true
}

// properties pairs an argument's schema, as servers write it, with what models get.
func properties() map[string]string {
	return map[string]string{
		`{"type":["string","null"],"format":"uri"}`:                      `{"type":"string","description":"(format: \"uri\")"}`,
		`{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null}`:  `{"type":"integer"}`,
		`{"type":["string","array"]}`:                                    `{"anyOf":[{"type":"string"},{"type":"array","items":{}}]}`,
		`{"type":"integer","enum":[1,2],"description":"Level"}`:          `{"type":"integer","description":"Level (one of: [1,2])"}`,
		`{"enum":["a","b",null]}`:                                        `{"type":"string","enum":["a","b"]}`,
		`{"const":"a"}`:                                                  `{"type":"string","enum":["a"]}`,
		`{"type":"array"}`:                                               `{"type":"array","items":{}}`,
		`{"type":"array","prefixItems":[{"type":"number"}]}`:             `{"type":"array","items":{"type":"number"}}`,
		`{"type":"number","exclusiveMinimum":true,"required":true}`:      `{"type":"number"}`,
		`{"$ref":"#/$defs/a~1b","description":"Mine"}`:                   `{"type":"boolean","description":"Mine"}`,
		`{"$ref":"other.json"}`:                                          `{}`,
		`true`:                                                           `{}`,
		`{"type":"object","properties":{"$ref":{}},"required":["gone"]}`: `{"type":"object","properties":{"$ref":{}}}`,
		`{"$ref":"#/$defs/tree"}`:                                        `{"type":"array","items":{"description":"Nested, with the same shape as its parent."}}`,

		`{"allOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}}}]}`: `{"type":"object","properties":{"a":{},"b":{}},"required":["a"]}`,
	}
}

func around(property string) string {
	return `{"$schema":"x","type":"object","additionalProperties":false,"properties":{"p":` + property + `},"required":["p"],
		"$defs":{"a/b":{"type":"boolean","description":"Theirs"},"tree":{"type":"array","items":{"$ref":"#/$defs/tree"}}}}`
}

func TestArgumentsKeepTheirMeaning(t *testing.T) {
	for property, want := range properties() {
		if got, _ := rebuilt(around(property)); got != `{"type":"object","properties":{"p":`+want+`},"required":["p"]}` {
			t.Errorf("%s\n got %s\nwant %s", property, got, want)
		}
	}
}

func TestTheRootIsAlwaysOneObject(t *testing.T) {
	for input, want := range map[string]string{
		`null`:              `{"type":"object","properties":{}}`,
		`{"type":"string"}`: `{"type":"object","properties":{}}`,
		`{"oneOf":[{"properties":{"k":{"const":"a"},"x":{}},"required":["k","x"]},{"properties":{"k":{"const":"b"}},"required":["k"]}]}`: `{"type":"object","properties":{"k":{"anyOf":[{"type":"string","enum":["a"]},{"type":"string","enum":["b"]}]},"x":{}},"required":["k"]}`,
	} {
		if got, _ := rebuilt(input); got != want {
			t.Errorf("%s\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestReferencesCannotBlowUp(t *testing.T) {
	var definitions []string
	for level := range 30 {
		var fields []string
		for field := range 30 {
			fields = append(fields, fmt.Sprintf(`"f%d":{"$ref":"#/d/%d"}`, field, level+1))
		}
		definitions = append(definitions, `{"properties":{`+strings.Join(fields, ",")+`}}`)
	}
	if got, _ := rebuilt(`{"$ref":"#/d/0","d":[` + strings.Join(definitions, ",") + `]}`); len(got) > 20_000 || !strings.Contains(got, "f29") {
		t.Errorf("%d bytes: %.100s", len(got), got)
	}
}

func FuzzSchemasArePortable(f *testing.F) {
	for property := range properties() {
		f.Add(property)
		f.Add(around(property))
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := rebuilt(text)
		if !ok {
			return
		}
		var root schema
		if err := json.Unmarshal([]byte(got), &root); err != nil || root.Type != "object" || root.AnyOf != nil || root.Properties == nil {
			t.Fatalf("the root is %s", got)
		}
		var check func(s *schema)
		check = func(s *schema) {
			if (s.Type == "array") != (s.Items != nil) || s.Enum != nil && s.Type != "string" {
				t.Fatalf("%s in %s", compact(s), got)
			}
			for _, name := range s.Required {
				if s.Properties[name] == nil {
					t.Fatalf("%s requires %s", got, name)
				}
			}
			for _, property := range s.Properties {
				check(property)
			}
			for _, choice := range s.AnyOf {
				check(choice)
			}
			if s.Items != nil {
				check(s.Items)
			}
		}
		check(&root)
		if again, _ := rebuilt(text); again != got {
			t.Errorf("unstable: %s, then %s", got, again)
		}
	})
}

func TestNamesArePortableAndDistinct(t *testing.T) {
	valid := regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)
	name := rapid.OneOf(rapid.StringMatching(`[a_.]{0,3}`), rapid.StringMatching(`a{60}[ab日 ]{0,9}`))
	rapid.Check(t, func(t *rapid.T) {
		seen := map[string][2]string{}
		for _, server := range rapid.SliceOfN(name, 8, 8).Draw(t, "servers") {
			for _, tool := range rapid.SliceOfN(name, 8, 8).Draw(t, "tools") {
				got, pair := toolName(server, tool), [2]string{server, tool}
				if other, taken := seen[got]; taken && other != pair || !valid.MatchString(got) {
					t.Fatalf("%q from %q and %q", got, pair, other)
				}
				seen[got] = pair
			}
		}
	})
}
