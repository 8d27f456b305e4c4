package promises_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// ownData gives the data of the events that package rind doesn't decode. Nil is
// no fixed fields: those of ui's nodes are in api.txt, and an action's are its form's.
func ownData() map[string]reflect.Type {
	return map[string]reflect.Type{
		rind.TypeUI:             nil,
		rind.TypeUIAction:       nil,
		control.TypeCleared:     nil,
		control.TypeChoices:     reflect.TypeFor[control.Choices](),
		control.TypeClipboard:   reflect.TypeFor[control.Clipboard](),
		control.TypeReview:      reflect.TypeFor[control.Review](),
		control.TypeRewound:     reflect.TypeFor[control.Rewound](),
		control.TypeSwitch:      reflect.TypeFor[control.Switch](),
		control.TypeTurnChanges: reflect.TypeFor[control.TurnChanges](),
		control.TypeUserShell:   reflect.TypeFor[control.UserShell](),
	}
}

func TestEvents(t *testing.T) {
	constant := regexp.MustCompile(`^\w+ Type\w+ const = "(.+)"$`)
	var now []string
	for _, line := range exportedIn(t, ".", "internal/app/control") {
		match := constant.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := match[1]
		now = append(now, name)
		for _, field := range jsonFields(dataOf(t, name), "data") {
			now = append(now, name+" "+field)
		}
	}
	keep(t, "events.txt", now)
}

func dataOf(t *testing.T, eventType string) reflect.Type {
	if data, ok := ownData()[eventType]; ok {
		return data
	}
	var e rind.Event
	if err := json.Unmarshal(fmt.Appendf(nil, `{"type":%q}`, eventType), &e); err != nil {
		t.Fatal(err)
	}
	if _, raw := e.Data.(json.RawMessage); raw {
		t.Fatalf("the data of the event %s is unknown: add it to ownData", eventType)
	}
	return reflect.TypeOf(e.Data)
}

// jsonFields lists the path and the JSON type of every value in a type's encoding.
func jsonFields(t reflect.Type, path string) (lines []string) {
	switch {
	case t == nil:
		return nil
	case t == reflect.TypeFor[json.RawMessage]():
		return []string{path + " json"}
	case t == reflect.TypeFor[[]byte]():
		return []string{path + " base64"}
	case t.Kind() == reflect.Pointer:
		return jsonFields(t.Elem(), path)
	case t.Kind() == reflect.Slice:
		return jsonFields(t.Elem(), path+"[]")
	case t.Kind() != reflect.Struct:
		return []string{path + " " + strings.TrimRight(t.Kind().String(), "0123456789")}
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && !field.Anonymous {
			name = field.Name
		}
		if field.IsExported() && !slices.Contains([]string{"", "-"}, name) {
			lines = append(lines, jsonFields(field.Type, path+"."+name)...)
		}
	}
	return lines
}
