package index

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

const (
	maxSymbols     = 24
	maxSymbolBytes = 48
)

// A language returns the name that a line declares, or nil. Going by lines is
// far quicker than parsing, and a map can bear a rare mistake.
type language func(line []byte) (name []byte)

func languageOf(name string) language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return goSymbol
	case ".py", ".pyi":
		return declared("async", "def class")
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte":
		return declared("export default declare abstract async", "function class interface type enum const namespace")
	case ".rs":
		return declared("pub crate super async unsafe extern", "fn struct enum trait type mod const static macro_rules")
	case ".java", ".kt", ".kts", ".scala", ".cs", ".swift", ".php", ".dart":
		return typeSymbol(declared("public private protected internal static final abstract "+
			"sealed partial open data inline suspend readonly case implicit",
			"class interface enum record struct trait object protocol actor mixin fun func function def typealias"))
	case ".rb":
		return declared("", "class module def")
	case ".ex", ".exs":
		return declared("", "defmodule defprotocol")
	case ".lua":
		return declared("local", "function")
	case ".zig":
		return declared("pub export inline", "fn const")
	case ".proto":
		return declared("", "message service enum")
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".hh", ".m", ".mm":
		return cSymbol(declared("typedef", "struct class enum union"))
	case ".sh", ".bash", ".zsh":
		return shellSymbol(declared("", "function"))
	}
	return nil
}

// symbols returns the names that source declares, public ones first.
func symbols(declares language, source []byte) string {
	var public, private []string
	for line := range bytes.Lines(source) {
		name := declares(line)
		if len(name) < 2 || len(name) > maxSymbolBytes || bytes.Contains(line, []byte("= require(")) {
			continue
		}
		list := &private
		if name[0] >= 'A' && name[0] <= 'Z' || bytes.HasPrefix(line, []byte("export ")) || bytes.HasPrefix(line, []byte("pub")) {
			list = &public
		}
		if len(*list) < maxSymbols && !slices.Contains(*list, string(name)) {
			*list = append(*list, string(name))
		}
		if len(public) == maxSymbols {
			break
		}
	}
	all := append(public, private...)
	return strings.Join(all[:min(len(all), maxSymbols)], " ")
}

// word splits off the identifier that text starts with.
func word(text []byte) (name, rest []byte) {
	end := 0
	for end < len(text) && identifier(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func identifier(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

// declared is for lines that have any modifiers, then a keyword, then the name.
func declared(modifiers, keywords string) language {
	before := strings.Fields(modifiers)
	introducers := strings.Fields(keywords)
	return func(line []byte) []byte {
		for introduced := false; len(line) > 0; {
			name, rest := word(line)
			switch {
			case len(name) == 0:
				return nil
			case slices.Contains(introducers, string(name)): // there may be two, as in "const fn"
				introduced = true
				line = bytes.TrimLeft(rest, " *!")
			case introduced:
				// A dotted name's last part says most: function M.setup, defmodule App.Web.
				for len(rest) > 1 && rest[0] == '.' {
					name, rest = word(rest[1:])
				}
				return name
			case slices.Contains(before, string(name)):
				line = bytes.TrimLeft(rest, " ()")
			default:
				return nil
			}
		}
		return nil
	}
}

func goSymbol(line []byte) []byte {
	if len(line) < 6 || line[0] != 'f' && line[0] != 't' && line[0] != 'v' && line[0] != 'c' {
		return nil
	}
	keyword, rest, _ := bytes.Cut(line, []byte(" "))
	switch string(keyword) {
	case "func", "type", "var", "const":
		name, _ := word(rest) // none for a method or a group
		return name
	}
	return nil
}

// typeSymbol also takes a public type that a namespace has indented once.
func typeSymbol(topLevel language) language {
	return func(line []byte) []byte {
		for _, indent := range [...]string{"    public ", "\tpublic ", "    internal "} {
			if rest, ok := bytes.CutPrefix(line, []byte(indent)); ok {
				return topLevel(rest)
			}
		}
		return topLevel(line)
	}
}

// cSymbol takes a function's name from before the first bracket of a line that isn't indented.
func cSymbol(types language) language {
	return func(line []byte) []byte {
		if !identifier(line[0]) {
			return nil
		}
		head, _, isFunction := bytes.Cut(line, []byte("("))
		if !isFunction {
			return types(line)
		}
		head = bytes.TrimRight(head, " ")
		start := len(head)
		for start > 0 && identifier(head[start-1]) {
			start--
		}
		name := head[start:]
		if bytes.ContainsAny(head, "=\"") || bytes.HasPrefix(line, []byte("typedef")) || bytes.Equal(name, bytes.ToUpper(name)) {
			return nil
		}
		return name
	}
}

func shellSymbol(keyword language) language {
	return func(line []byte) []byte {
		if name, rest := word(line); bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("()")) {
			return name
		}
		return keyword(line)
	}
}
