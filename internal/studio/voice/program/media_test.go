//go:build media

package program

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/rind/rind/llm"
)

func TestMediaEspeakReadsTextAsText(t *testing.T) {
	system, err := System(os.Environ)
	if err != nil {
		t.Fatal(err)
	}
	speak := func(text, voice, language string) []byte {
		reply, err := system.Speak(t.Context(), llm.SpeechRequest{Text: text, Voice: voice, Language: language})
		if err != nil {
			t.Fatalf("%q by %s: %v", text, voice, err)
		}
		return reply.Audio
	}
	voices, _ := system.Voices(t.Context())
	heard := map[string]bool{}
	for _, voice := range voices {
		heard[string(speak("Any coffee left?", voice.Name, ""))] = true
	}
	if len(heard) != len(voices) {
		t.Errorf("%d voices make %d sounds", len(voices), len(heard))
	}
	for marked, plain := range map[string]string{"a [[hello]] b": "a hello b", "one\x01450S two": "one 450S two", "one\ntwo": "one two"} {
		if !bytes.Equal(speak(marked, "m3", "en"), speak(plain, "m3", "en")) {
			t.Errorf("%q isn't read as %q", marked, plain)
		}
	}
	speak("--version", "m3", "")
	if bytes.Equal(speak("还有咖啡吗", "f3", "zh-CN"), speak("还有咖啡吗", "f3", "en")) {
		t.Error("the language changes nothing")
	}
	_, err = system.Speak(t.Context(), llm.SpeechRequest{Text: "Hello", Voice: "m3", Language: "xx"})
	if err == nil || !strings.Contains(err.Error(), `doesn't speak "xx"`) {
		t.Errorf("an unknown language: %v", err)
	}
}
