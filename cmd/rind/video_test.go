package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

const (
	fakeVoices = "openai:kokoro"
	videoBoard = ".rind/spaces/cafe/episodes/decaf/storyboard.json"
	videoDir   = "exports/cafe/decaf/"
)

// newFilm has the episode cafe/decaf, with the pictures a.png and b.png.
func newFilm(t testing.TB, script llmtest.Script, board string) *box {
	b := newBox(t, script)
	b.run("init")
	b.addCharacter("lin", "Lin")
	b.run("space", "create", "cafe")
	b.write("a.png", string(llmtest.PNG(90, 160, "a")))
	b.write("b.png", string(llmtest.PNG(160, 160, "b")))
	b.write(videoBoard, board)
	return b
}

func TestWithoutFFmpegNoSpeechIsPaidFor(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, `{"shots": [{"image": "a.png", "lines": ["Tea?"]}]}`)
	b.env = append(b.env, "PATH="+t.TempDir())
	_, stderr, status := b.try("export", "cafe/decaf", "--video", "--speech-model", fakeVoices)
	wantParts(t, stderr, "ffmpeg", "install")
	if paid := b.fake.SpeechRequests(); status != 1 || len(paid) > 0 {
		t.Errorf("exit %d after %d speech requests", status, len(paid))
	}
}

func TestDrawKeepsTheLinesWhenGivenASpeechModel(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, `{"shots": [{"image": "a.png", "lines": [{"kind": "title", "text": "Decaf"},
		{"speaker": "Lin", "text": "Tea?"}, {"text": "Mine.", "audio": "mine.wav"}]}]}`)
	for range 2 {
		b.run("draw", "cafe/decaf", "--speech-model", fakeVoices)
	}
	if paid := b.fake.SpeechRequests(); len(paid) != 1 || paid[0].Prompt != "Tea?" {
		t.Errorf("the speech requests are %+v", paid)
	}
	if left, _ := filepath.Glob(b.path(".rind/sessions/*")); len(left) > 0 {
		t.Errorf("a command with no model left the conversations %v", left)
	}
}

func TestAShotWithOnlyAClipIsOnNoPage(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, `{"shots": [{"id": "street", "clip": "street.mp4"}, {"image": "a.png"}]}`)
	stdout, stderr, _ := b.try("export", "cafe/decaf")
	wantParts(t, stdout+stderr, "Exported 1 image", "shot street has only a clip")
	b.write(videoBoard, `{"shots": [{"clip": "street.mp4"}]}`)
	_, stderr, _ = b.try("export", "cafe/decaf")
	wantParts(t, stderr, "only clips", "--video")
}

func TestAMistakeInDirectionIsNamed(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, `{"shots": [{"image": "a.png", "motion": "Zoom In", "transition": "Cross-fade", "seconds": "2.5"}]}`)
	b.run("export", "cafe/decaf")
	for field, want := range map[string]string{
		`"motion": "spin"`: "zoom-in, zoom-out", `"transition": "wipe"`: "fade, cut", `"seconds": -1`: "from 0.2 to 600", `"seconds": 1e9`: "600",
	} {
		b.write(videoBoard, `{"shots": [{"id": "door", "image": "a.png", `+field+`}]}`)
		_, stderr, _ := b.try("export", "cafe/decaf")
		wantParts(t, stderr, "door", strings.Split(field, `"`)[1], want)
	}
}
