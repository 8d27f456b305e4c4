package index

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/tools/workspace/content"
)

const (
	maxMapBytes     = 1300
	maxOutlineBytes = 300
	symbolsPerFile  = 5
)

// rows gives each file a line, until the map is full.
func rows(files []inspected, t *terms) (lines []string) {
	room := maxMapBytes
	for _, f := range files {
		line := content.Name(f.path())
		if list := pickSymbols(f, t); list != "" {
			line += ": " + list
		}
		room -= len(line) + 1
		if room < 0 && len(lines) > 0 {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

// pickSymbols lists symbols as name:line. Those that the message mentions come
// first, methods among them; the others only fill a short list.
func pickSymbols(f inspected, t *terms) string {
	declares := languageOf(f.file.name)
	if declares == nil {
		return ""
	}
	type symbol struct {
		name        string
		line, terms int
	}
	var found []symbol
	number, unmentioned := 0, 0
	for line := range bytes.Lines(f.source) {
		number++
		name, nested := declaredAt(declares, line)
		if len(name) < 2 || len(name) > maxSymbolBytes {
			continue
		}
		starts, whole := t.in(string(name))
		if starts == 0 && (nested || unmentioned == symbolsPerFile) {
			continue
		}
		if starts == 0 {
			unmentioned++
		}
		found = append(found, symbol{string(name), number, bits.OnesCount32(starts) + bits.OnesCount32(whole)})
	}
	sorting.Stable(found, func(a, b symbol) int { return cmp.Compare(b.terms, a.terms) })
	var list []string
	for i, s := range found[:min(len(found), symbolsPerFile)] {
		if s.terms > 0 || i < 3 {
			list = append(list, fmt.Sprintf("%s:%d", strings.ToValidUTF8(s.name, ""), s.line))
		}
	}
	return strings.Join(list, " ")
}

// declaredAt also finds methods, where a keyword marks them.
func declaredAt(declares language, line []byte) (name []byte, nested bool) {
	if name := declares(line); len(name) > 0 {
		return name, false
	}
	inner := bytes.TrimLeft(line, " \t")
	if len(inner) == 0 || strings.IndexByte("adfp", inner[0]) < 0 { // most lines end here, which keeps the map quick
		return nil, false
	}
	if bytes.HasPrefix(line, []byte("func (")) {
		_, rest, _ := bytes.Cut(line, []byte(") "))
		name, _ = word(rest)
		return name, true
	}
	for _, keyword := range [...]string{"def ", "async def ", "fn ", "pub fn ", "fun ", "func ", "function "} {
		if rest, ok := bytes.CutPrefix(inner, []byte(keyword)); ok {
			name, _ = word(rest)
			return name, true
		}
	}
	return nil, false
}

// outline names what is at the top of the project, folders first.
func (x *Index) outline() string {
	root := x.folder("")
	if root == nil {
		return ""
	}
	var shown, hidden []string
	add := func(name, suffix string) {
		list := &shown
		if name[0] == '.' {
			list = &hidden
		}
		if len(*list) < maxOutlineBytes/2 && !x.config.Policy.Protected(x.abs(name)) {
			*list = append(*list, content.Name(name+suffix))
		}
	}
	for _, name := range root.subfolders {
		add(name, "/")
	}
	for _, f := range root.files {
		if f.kind != binary {
			add(f.name, "")
		}
	}
	text := ""
	for _, name := range append(shown, hidden...) {
		if len(text)+len(name) > maxOutlineBytes {
			text += " …"
			break
		}
		text += " " + name
	}
	if text == "" {
		return ""
	}
	return "At the top of the project:" + text
}
