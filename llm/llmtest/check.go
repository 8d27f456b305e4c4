package llmtest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

// decodeBody decodes a JSON body whose top-level fields must be among known.
func decodeBody[T any](r *Request, known, complaint string) (body T, fields map[string]json.RawMessage, err error) {
	if err = json.Unmarshal(r.Body, &fields); err == nil {
		err = json.Unmarshal(r.Body, &body)
	}
	if err != nil {
		return body, nil, refuse("The body is not valid: %v", err)
	}
	names := strings.Fields(known)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(names, name) {
			return body, nil, refuse(complaint, name)
		}
	}
	return body, fields, nil
}

// blocks is content that is either an array or a string, which is one block of text.
type blocks []json.RawMessage

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{json.RawMessage(`{"type":"text","text":` + string(data) + `}`)}
		return nil
	}
	return json.Unmarshal(data, (*[]json.RawMessage)(b))
}

func decodeAs[T any](data json.RawMessage) (value T, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return value, refuse("Invalid type in %.80s: %v", data, err)
	}
	return value, nil
}

func isObject(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && json.Valid(data)
}

func portable(name string, limit int) bool {
	return name != "" && len(name) <= limit && !strings.ContainsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", r)
	})
}

// checkPairs wants each call answered exactly once, straight after it. Each
// complaint takes the id.
func checkPairs(messages []llm.Message, maxID int, missing, orphan string) error {
	var open []string
	seen := map[string]bool{}
	for _, m := range messages {
		if m.Role == llm.RoleTool {
			i := slices.Index(open, m.ToolCallID)
			if i < 0 {
				return refuse(orphan, m.ToolCallID)
			}
			open = slices.Delete(open, i, i+1)
			continue
		}
		if len(open) > 0 {
			break
		}
		for _, call := range m.ToolCalls {
			switch {
			case !portable(call.ID, maxID):
				return refuse("Invalid call id %q: it must match '^[a-zA-Z0-9_-]+$' with maximum length %d", call.ID, maxID)
			case seen[call.ID]:
				return refuse("call ids must be unique: %s", call.ID)
			case !portable(call.Name, 64):
				return refuse("Invalid function name %q: it must match '^[a-zA-Z0-9_-]{1,64}$'", call.Name)
			case !isObject(call.Arguments):
				return refuse("Failed to parse tool call arguments of %s: Input should be a valid dictionary", call.ID)
			}
			seen[call.ID] = true
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return refuse(missing, open[0])
	}
	return nil
}

func checkTools(tools []llm.Tool) error {
	seen := map[string]bool{}
	for _, tool := range tools {
		if !portable(tool.Name, 64) || seen[tool.Name] {
			return refuse("Invalid tool name %q: names must be unique and match '^[a-zA-Z0-9_-]{1,64}$'", tool.Name)
		}
		seen[tool.Name] = true
		var root struct {
			Type                string
			OneOf, AnyOf, AllOf json.RawMessage
		}
		err := json.Unmarshal(tool.Schema, &root)
		combined := root.OneOf != nil || root.AnyOf != nil || root.AllOf != nil
		if err != nil || root.Type != "object" || combined {
			return refuse("Invalid schema for function '%s': schema must have type 'object' and not "+
				"have 'oneOf'/'anyOf'/'allOf' at the top level", tool.Name)
		}
		if lacksItems(tool.Schema) {
			return refuse("Invalid schema for function '%s': array schema missing items", tool.Name)
		}
	}
	return nil
}

func lacksItems(schema json.RawMessage) bool {
	var node struct {
		Type, Items json.RawMessage
		Properties  map[string]json.RawMessage
	}
	if json.Unmarshal(schema, &node) != nil {
		return false
	}
	if node.Items == nil && bytes.Contains(node.Type, []byte(`"array"`)) {
		return true
	}
	return lacksItems(node.Items) || slices.ContainsFunc(slices.Collect(maps.Values(node.Properties)), lacksItems)
}

// checkImage wants a picture of one of the formats, whose bytes match its declared type.
func checkImage(image llm.Image, formats string) error {
	format, ok := strings.CutPrefix(image.MIME, "image/")
	if !ok || !slices.Contains(strings.Fields(formats), format) {
		return refuse("Invalid image: unsupported mimetype ('%s')", image.MIME)
	}
	if http.DetectContentType(image.Data) != image.MIME {
		return refuse("Image does not match the provided media type %s", image.MIME)
	}
	return nil
}

func decodeDataURL(url string) (llm.Image, error) {
	mime, encoded, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return llm.Image{}, refuse("Invalid base64 image_url.")
	}
	image := llm.Image{MIME: mime, Data: data}
	return image, checkImage(image, "png jpeg webp gif")
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
