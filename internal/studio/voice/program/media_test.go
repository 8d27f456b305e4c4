//go:build media

package program

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

func TestMediaEspeakReadsChineseAsChinese(t *testing.T) {
	phonemes, err := exec.Command("espeak-ng", "-q", "-x", "-v", espeakLanguage("zh")+"+f2", "你好，还有咖啡吗？").Output()
	if err != nil || len(phonemes) == 0 || bytes.Contains(phonemes, []byte("(en)")) {
		t.Errorf("%s, %v", phonemes, err)
	}
}

func TestMediaEspeaksHintsAreThoseOfItsFiles(t *testing.T) {
	version, err := exec.Command("espeak-ng", "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	_, data, _ := strings.Cut(string(version), "Data at:")
	voices, _ := espeak{}.Voices(t.Context())
	for _, voice := range voices {
		file, err := os.ReadFile(filepath.Join(strings.TrimSpace(data), "voices", "!v", voice.Name))
		if err != nil {
			t.Fatal(err)
		}
		pitch := ""
		for line := range strings.Lines(string(file)) {
			if fields := strings.Fields(line); len(fields) >= 3 && fields[0] == "pitch" {
				pitch = fmt.Sprintf("%s-%s Hz", fields[1], fields[2])
			}
		}
		samePitch := strings.HasSuffix(voice.Sound, pitch) && strings.Contains(voice.Sound, "Hz") == (pitch != "")
		if !samePitch || !bytes.Contains(file, []byte("gender "+voice.Gender)) {
			t.Errorf("%+v, but its file has the pitch %q", voice, pitch)
		}
	}
}
