package voice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/base/language"
	"github.com/rind/rind/internal/studio/voice/program"
)

// misreadings has a note for each voice and language that don't go together, with the first such line.
func (m Model) misreadings(script []cue, parts map[string]part) (notes []string) {
	var told []string
	for _, line := range script {
		fault := m.misreading(line, parts[line.speaker])
		if fault != "" && !slices.Contains(told, fault) {
			told = append(told, fault)
			notes = append(notes, fmt.Sprintf("%.40q will be misread: %s.", line.text, fault))
		}
	}
	return notes
}

// misreading says why a voice can't read a line, and what to do. It is empty if the voice can, or nothing is known of it.
func (m Model) misreading(line cue, voice part) string {
	if voice.Language != "" {
		foreign := language.Foreign(line.text, voice.Language)
		if foreign == "" {
			return ""
		}
		return fmt.Sprintf("the voice %s speaks %s, not %s. Give the speaker a voice that does (see `rind voice list`), "+
			"use another --speech-model, or give the line a recording of its own", voice.Voice, language.Name(voice.Language), language.Name(foreign))
	}
	if m.Family != program.Espeak {
		return ""
	}
	if language.Primary(line.language) == "ja" && strings.ContainsFunc(line.text, isKanji) {
		return "espeak-ng reads kana, but no kanji. Write the line in kana, or use another --speech-model"
	}
	if foreign := language.Foreign(line.text, line.language); foreign != "" {
		return fmt.Sprintf("espeak-ng reads a line in one language, here %s. Put the words in %s on a line of their own",
			language.Name(cmp.Or(line.language, "en")), language.Name(foreign))
	}
	return ""
}

func isKanji(r rune) bool { return unicode.Is(unicode.Han, r) }
