package project

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
)

// UnknownSettings returns a warning for each settings file that has fields which rind doesn't read.
func (p *Project) UnknownSettings() []string {
	var warnings []string
	check := func(path string, layout reflect.Type) {
		text, _ := disk.ReadUTF8(path) // Load has reported any file that can't be read
		if names := unknownFields([]byte(text), layout, ""); len(names) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has settings that rind doesn't know, and ignores: %s. Check their spelling and place.",
				p.Short(path), strings.Join(names, ", ")))
		}
	}
	if p.Dir != "" {
		check(p.FilePath(), reflect.TypeFor[projectFile]())
	}
	check(p.ConfigPath(), reflect.TypeFor[configFile]())
	return warnings
}

// unknownFields lists the quoted paths of the members that decoding into layout would drop.
func unknownFields(object []byte, layout reflect.Type, prefix string) []string {
	if layout.Kind() == reflect.Pointer {
		layout = layout.Elem()
	}
	if layout.Kind() != reflect.Struct && layout.Kind() != reflect.Map {
		return nil
	}
	var names []string
	members, _ := humanjson.Members(object)
	for _, member := range members {
		if inner := memberType(layout, member.Name); inner != nil {
			names = append(names, unknownFields(member.Value, inner, prefix+member.Name+".")...)
		} else if member.Name != "$schema" {
			names = append(names, fmt.Sprintf("%.80q", prefix+member.Name))
		}
	}
	return names
}

// memberType returns nil for a name that a struct lacks. Like encoding/json, it takes any letter case.
func memberType(layout reflect.Type, name string) reflect.Type {
	if layout.Kind() == reflect.Map {
		return layout.Elem()
	}
	for _, field := range reflect.VisibleFields(layout) {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if tag != "" && strings.EqualFold(tag, name) {
			return field.Type
		}
	}
	return nil
}
