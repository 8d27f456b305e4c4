package ui

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// The limits of one tree that is read from JSON.
const (
	maxBytes = 1 << 20
	maxDepth = 24
	maxNodes = 2000
)

// Parse reads a tree from JSON that can't be trusted, such as a model's. It
// refuses unknown types, props and tokens, missing props, and a tree of over 1 MB,
// 2,000 nodes or 24 levels. The error says where the fault is and what would fit there.
func Parse(text []byte) (Node, error) {
	return (&parser{strict: true}).root(text)
}

// kinds holds the zero props of every node type.
func kinds() []Props {
	return []Props{
		CardProps{}, RowProps{}, ColProps{}, BoxProps{}, SpacerProps{}, DividerProps{}, FloatProps{}, StickyProps{},
		ListProps{}, ListItemProps{}, PopoverProps{},
		TextProps{}, HeadingProps{}, MarkdownProps{}, StreamingTextProps{}, BadgeProps{}, ImageProps{}, VideoProps{},
		IconProps{}, ChartProps{}, ThreadProps{},
		ButtonProps{}, DropdownProps{}, FormProps{}, InputProps{}, TextareaProps{}, SelectProps{}, CheckboxProps{},
		RadioGroupProps{}, ColorPickerProps{}, HiddenProps{}, LabelProps{}, UploadProps{}, ThemeToggleProps{},
	}
}

type object = map[string]json.RawMessage

type parser struct {
	strict       bool
	depth, nodes int
}

func (p *parser) root(text []byte) (Node, error) {
	if len(text) > maxBytes {
		return Node{}, fmt.Errorf("node: larger than %d bytes; show less at once", maxBytes)
	}
	return p.node(text, "node")
}

func (p *parser) node(text []byte, path string) (Node, error) {
	p.depth++
	defer func() { p.depth-- }()
	p.nodes++
	if p.nodes > maxNodes {
		return Node{}, fmt.Errorf("node: more than %d nodes; show less at once", maxNodes)
	}
	if p.depth > maxDepth {
		return Node{}, fmt.Errorf("node: nested more than %d deep; flatten it", maxDepth)
	}
	var wire struct {
		Type     string            `json:"type"`
		Props    object            `json:"props"`
		Children []json.RawMessage `json:"children"`
	}
	if err := json.Unmarshal(text, &wire); err != nil || wire.Type == "" {
		return Node{}, fmt.Errorf(`%s: a node is {"type": string, "props": {…}, "children": [nodes]}; `+
			`text is {"type":"text","props":{"value":"…"}}`, path)
	}
	if p.strict {
		if err := checkKeys(text, path); err != nil {
			return Node{}, err
		}
	}
	var node Node
	if json.Unmarshal(wire.Props["id"], &node.ID) == nil {
		delete(wire.Props, "id")
	}
	for i, raw := range wire.Children {
		child, err := p.node(raw, fmt.Sprintf("%s.children[%d]", path, i))
		if err != nil {
			return Node{}, err
		}
		node.Children = append(node.Children, child)
	}
	props := foldCaption(&node, wire.Type, wire.Props)
	var err error
	node.Props, err = p.props(wire.Type, props, path)
	return node, err
}

func checkKeys(text []byte, path string) error {
	var keys object
	if err := json.Unmarshal(text, &keys); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if key != "type" && key != "props" && key != "children" {
			return fmt.Errorf("%s: a node has only type, props and children; move %q into props", path, key)
		}
	}
	return nil
}

// foldCaption undoes the doubling that MarshalJSON does, and so accepts a text
// or a button that was written for either kit.
func foldCaption(node *Node, nodeType string, props object) object {
	if props == nil {
		props = object{}
	}
	switch {
	case nodeType == "text":
		if absent(props["value"]) {
			props["value"] = props["content"]
		}
		delete(props, "content")
	case nodeType == "button" && len(node.Children) > 0:
		child := node.Children[0]
		caption, ok := child.Props.(TextProps)
		if absent(props["label"]) {
			props["label"] = quote(caption.Value)
		}
		label := Answer(props).Get("label")
		if ok && len(node.Children) == 1 && child.ID == "" && child.Children == nil && caption == (TextProps{Value: label}) {
			node.Children = nil
		}
	}
	return props
}

func (p *parser) props(nodeType string, props object, path string) (Props, error) {
	var names []string
	for _, kind := range kinds() {
		if kind.nodeType() == nodeType {
			v := reflect.New(reflect.TypeOf(kind)).Elem()
			if err := p.fields(v, props, path+".props"); err != nil {
				return nil, err
			}
			typed, _ := reflect.TypeAssert[Props](v)
			return typed, nil
		}
		names = append(names, kind.nodeType())
	}
	if p.strict {
		return nil, fmt.Errorf("%s: there is no type %q; use one of %s", path, nodeType, strings.Join(names, ", "))
	}
	raw, err := json.Marshal(props)
	return Custom{Type: nodeType, Props: raw}, err
}

// fields fills a struct from an object. The struct is the schema: a field
// whose json tag has no option is required.
func (p *parser) fields(v reflect.Value, values object, path string) error {
	for _, field := range propFields(v.Type()) {
		name, required := propName(field)
		raw := values[name]
		delete(values, name)
		if absent(raw) {
			if required && p.strict {
				return fmt.Errorf("%s: %s is missing; it takes %s", path, name, describe(v.Type()))
			}
			continue
		}
		err := p.value(v.FieldByIndex(field.Index), raw, path+"."+name)
		if errors.Is(err, errMismatch) || err == nil && p.strict && !isToken(v.FieldByIndex(field.Index), tokens(field)) {
			return fmt.Errorf("%s.%s: %.60s doesn't fit; it takes %s", path, name, raw, describeField(field))
		} else if err != nil {
			return err
		}
	}
	if p.strict && len(values) > 0 {
		return fmt.Errorf("%s: there is no %q; it takes %s", path, slices.Min(slices.Collect(maps.Keys(values))), describe(v.Type()))
	}
	return nil
}

var errMismatch = errors.New("value of the wrong type")

func (p *parser) value(v reflect.Value, raw json.RawMessage, path string) error {
	switch t := v.Type(); {
	case t == reflect.TypeFor[*Node]():
		node, err := p.node(raw, path)
		v.Set(reflect.ValueOf(&node))
		return err
	case t == reflect.TypeFor[*Action]():
		var values object
		if json.Unmarshal(raw, &values) != nil {
			return errMismatch
		}
		delete(values, "id")
		v.Set(reflect.New(t.Elem()))
		return p.fields(v.Elem(), values, path)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		var items []object
		if json.Unmarshal(raw, &items) != nil {
			return errMismatch
		}
		v.Set(reflect.MakeSlice(t, len(items), len(items)))
		for i, item := range items {
			if err := p.fields(v.Index(i), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	case json.Unmarshal(raw, v.Addr().Interface()) != nil:
		return errMismatch
	}
	return nil
}

func isToken(v reflect.Value, words []string) bool {
	if length, ok := reflect.TypeAssert[Length](v); ok && length.numeric() {
		return true
	}
	if color, ok := reflect.TypeAssert[Color](v); ok && strings.HasPrefix(string(color), "#") {
		return color.hex()
	}
	return len(words) == 0 || v.IsZero() || slices.Contains(words, fmt.Sprint(v))
}

func propFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous })
}

func propName(field reflect.StructField) (name string, required bool) {
	name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
	return name, !optional
}

// describe lists a struct's props, marking the optional ones.
func describe(t reflect.Type) string {
	var names []string
	for _, field := range propFields(t) {
		name, required := propName(field)
		if !required {
			name += "?"
		}
		names = append(names, name)
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func describeField(field reflect.StructField) string {
	t := field.Type
	words := strings.Join(tokens(field), ", ")
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == reflect.TypeFor[Length]():
		return "a number of pixels or one of " + words
	case words != "":
		return "one of " + words
	case t.Kind() == reflect.Slice:
		return "a list of " + describe(t.Elem())
	case t.Kind() == reflect.Struct:
		return "an object " + describe(t)
	case t.Kind() == reflect.Map:
		return "an object"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Int:
		return "a whole number"
	}
	return "a number"
}
