package shape_test

import (
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/shape"
)

func TestBadSchemasAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":`:                              "unexpected end",
		`null`:                                  "must be an object",
		`{"properties":{"a":{"type":"strng"}}}`: `no type "strng"`,
		`{"pattern":"("}`:                       "pattern",
		`{"$ref":"other.json"}`:                 "can't leave the file",
		`{"$ref":"#/$defs/gone"}`:               "gone",
		`{"$defs":{"a":{"allOf":[{"$ref":"#/$defs/a"}]}}}`:      "back to itself",
		`{"$schema":"http://json-schema.org/draft-04/schema#"}`: "use draft 2020-12",
	} {
		if _, err := shape.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestFit(t *testing.T) {
	schema, err := shape.Parse([]byte(`{"$schema":"http://json-schema.org/draft-07/schema",
		"type":"object","required":["n"],"properties":{"n":{"type":"integer"},"next":{"$ref":"#"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for answer, want := range map[string]string{
		" {\"z\": \"```\", \"n\": 9007199254740993}\n":            "{\"z\":\"```\",\"n\":9007199254740993}",
		"So:\n```json\n{\"n\": 1}\n```\nAnd:\n```go\nx := 1\n```": `{"n":1}`,
	} {
		if got, err := schema.Fit(answer); got != want || err != nil {
			t.Errorf("%q: got %q, %v", answer, got, err)
		}
	}
	for answer, want := range map[string]string{
		"":                  "not JSON",
		`{"n":1} and so on`: "not JSON",
		`{"n":1,"next":{}}`: "does not fit",
		"```\n[]\n```":      "does not fit",
	} {
		if got, err := schema.Fit(answer); got != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v", answer, got, err)
		}
	}
}
