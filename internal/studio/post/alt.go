package post

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rind/rind/internal/base/words"
)

const (
	// maxAlt is the platforms' limit. Some count UTF-16 units, so rind does too.
	maxAlt = 1000
	// A scene gets what the words leave, within these bounds.
	minScene, maxScene = 40, 300
)

// altText describes a page: each shot's scene in short, then its words.
func altText(takes []take, otherwise string) string {
	scripts := make([]string, len(takes))
	room := maxAlt
	for i, t := range takes {
		for _, line := range t.shot.Script() {
			scripts[i] += " " + ended(line)
		}
		room -= length(scripts[i]) + len("(00)  ")
	}
	perScene := min(max(room/max(len(takes), 1), minScene), maxScene)
	var parts []string
	for i, t := range takes {
		scene := ended(opening(words.Line(t.shown())))
		part := strings.TrimSpace(shorten(scene, perScene) + scripts[i])
		if len(takes) > 1 && part != "" {
			part = fmt.Sprintf("(%d) %s", i+1, part)
		}
		parts = append(parts, part)
	}
	return shorten(cmp.Or(words.Line(strings.Join(parts, " ")), words.Line(otherwise)), maxAlt)
}

// shown returns the scene that the picture shows, which may no longer be the shot's.
func (t take) shown() string {
	if t.kept.Outdated(t.shot) {
		return t.kept.Provenance.Shot.Scene
	}
	return cmp.Or(t.shot.Scene, t.kept.Asked())
}

// opening returns a scene's first two sentences. The rest is usually light and camera.
func opening(scene string) string {
	runes := []rune(scene)
	sentences := 0
	for i, r := range runes {
		spaced := i+1 < len(runes) && runes[i+1] == ' '
		if strings.ContainsRune("。！？", r) || spaced && strings.ContainsRune(".!?", r) && !endsInTitle(string(runes[:i])) {
			sentences++
		}
		if sentences == 2 {
			return string(runes[:i+1])
		}
	}
	return scene
}

func endsInTitle(text string) bool {
	return slices.Contains([]string{"Mr", "Mrs", "Ms", "Dr", "St"}, text[strings.LastIndex(text, " ")+1:])
}

// ended adds a full stop, at which a screen reader pauses.
func ended(text string) string {
	runes := []rune(text)
	if len(runes) == 0 || unicode.IsPunct(runes[len(runes)-1]) {
		return text
	}
	if unicode.In(runes[len(runes)-1], unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return text + "。"
	}
	return text + "."
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }

// shorten cuts at the end of a word, if one is near.
func shorten(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	used := 1 // the ellipsis
	for at, r := range text {
		used += utf16.RuneLen(r)
		if used > limit {
			text = text[:at]
			break
		}
	}
	if space := strings.LastIndex(text, " "); space > 0 && len(text)-space < 20 {
		text = text[:space]
	}
	return text + "…"
}
