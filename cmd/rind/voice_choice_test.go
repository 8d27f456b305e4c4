//go:build unix

package main

import (
	"strings"
	"testing"
)

const withPiper = "--speech-model=piper:voices"

// programsBox has stand-ins for espeak-ng, which is the model in use and notes its arguments, and for Piper with two English voices.
func programsBox(t *testing.T) *box {
	b := newVoiceBox(t)
	const record = `echo "$*" > "$HOME/args"; for last; do :; done; printf 'RIFF%0100d' 0 > "$last"`
	b.onlyPrograms(map[string]string{"espeak-ng": record, "piper": record})
	for _, name := range []string{"john", "ljspeech"} {
		b.write("voices/"+name+".onnx", "")
		b.write("voices/"+name+".onnx.json", `{"dataset": "`+name+`", "language": {"code": "en_US"}}`)
	}
	b.run("config", "set", "speech_model", "system")
	b.run("space", "create", "cafe")
	return b
}

// notesOn returns what an audition says on stderr.
func (b *box) notesOn(args ...string) string {
	b.t.Helper()
	_, stderr, status := b.try(append([]string{"voice", "say", "--no-play"}, args...)...)
	if status != 0 {
		b.t.Fatalf("%v: exit %d: %s", args, status, stderr)
	}
	return stderr
}

func TestALineInAnotherScriptIsSpokenInItsLanguageOrWarnedOf(t *testing.T) {
	t.Parallel()
	b := programsBox(t)
	b.run("space", "set", "cafe", "--language", "English", "--narrator", "f2")
	const chinese = "你好，还有咖啡吗？"
	for text, voice := range map[string]string{chinese: "cmn-latn-pinyin+f2", "Привет": "ru+f2", "Hello": "en-us+f2"} {
		if notes := b.notesOn("narrator", text, "--space=cafe"); strings.Contains(notes, "misread") {
			t.Error(notes)
		}
		wantParts(t, b.read(b.home+"/args"), "-v "+voice)
	}
	wantParts(t, b.notesOn("f2", "Welcome to our cafe in 北京"), "words in Chinese on a line of their own")
	wantParts(t, b.notesOn("f2", "日本のこえ"), "no kanji")
	const kokoro = "--speech-model=openrouter:hexgrad/kokoro-82m"
	b.notesOn("lin", "Hello", kokoro)
	// The second time, Kokoro isn't asked for its voices.
	for _, args := range [][]string{{"lin", kokoro}, {"narrator", "--space=cafe", withPiper}, {"john", withPiper}} {
		wantParts(t, b.notesOn(append(args, chinese)...), "will be misread", "speaks English, not Chinese", "--speech-model")
	}
	if notes := b.notesOn("zm_yunxi", chinese, kokoro); strings.Contains(notes, "misread") {
		t.Error(notes)
	}
}

func TestAVoiceThatWasValidWhenSetGetsAStandIn(t *testing.T) {
	t.Parallel()
	b := programsBox(t)
	b.run("character", "add", "mei", "--voice", "f2")
	b.run("space", "set", "cafe", "--narrator", "m4")
	wantParts(t, b.notesOn("mei", "hi", withPiper), "stays f2", "it is ljspeech")
	wantParts(t, b.notesOn("narrator", "hi", "--space=cafe", withPiper), "stays m4", "it is john")
	b.try("character", "add", "bao", "--voice", "f22")
	b.wantFailure(`no voice "f22"`, "voice", "say", "bao", "hi", withPiper)
}

func TestTheAgentIsRefusedAnUnknownVoiceAndToldTheKnown(t *testing.T) {
	t.Parallel()
	b := programsBox(t)
	wantParts(t, b.run("voice", "list"), "SOUND", "deepest, 70-110 Hz")
	w := b.studioClient("--allow", "save_character")
	w.use("save_character", `{"slug":"bao","voice":"m3"}`)
	w.use("set_space_format", `{"space_id":"cafe","narrator":"f5"}`)
	inOrder(t, w.use("save_character", `{"slug":"bao","voice":"deep"}`), "failed: ", `no voice "deep"`, "m4 (male, deepest")
	inOrder(t, w.use("set_space_format", `{"space_id":"cafe","size":"huge","narrator":"warm"}`), "failed: ", "huge", `no voice "warm"`, "f5 (female")
	w.hangUp()
	wantParts(t, b.notesOn("bao", "hi", withPiper), "stays m3")
	wantParts(t, b.notesOn("narrator", "hi", "--space=cafe", withPiper), "stays f5")
}
