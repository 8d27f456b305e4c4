//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm/llmtest"
)

const geminiSpeech = "gemini:gemini-3.8-flash-tts"

func newVoiceBox(t *testing.T, steps ...llmtest.Step) *box {
	b := newBox(t, llmtest.Script{Speech: steps})
	b.run("init")
	b.run("character", "add", "lin", "--name", "Lin Wei", "--description", "A nurse. She works nights.")
	b.run("config", "set", "speech_model", geminiSpeech)
	return b
}

func (b *box) audition(args ...string) (kept artifact.Artifact) {
	b.t.Helper()
	if err := json.Unmarshal([]byte(b.run(append([]string{"voice", "say", "--json"}, args...)...)), &kept); err != nil {
		b.t.Fatal(err)
	}
	return kept
}

// onlyPrograms leaves nothing on rind's PATH but shell scripts.
func (b *box) onlyPrograms(scripts map[string]string) {
	for name, script := range scripts {
		path := filepath.Join(b.home, "bin", name)
		b.write(path, "#!/bin/sh\nPATH='"+os.Getenv("PATH")+"'\n"+script)
		if err := os.Chmod(path, 0o755); err != nil {
			b.t.Fatal(err)
		}
	}
	b.env = append(b.env, "PATH="+filepath.Join(b.home, "bin"))
}

func (b *box) wantFailure(part string, args ...string) {
	b.t.Helper()
	if _, stderr, status := b.try(args...); status == 0 || !strings.Contains(stderr, part) {
		b.t.Errorf("rind %v: exit %d, and no %q in %q", args, status, part, stderr)
	}
}

func TestVoicesLastAcrossModels(t *testing.T) {
	t.Parallel()
	b := newVoiceBox(t)
	const file = ".rind/characters/lin/character.json"
	b.write(file, strings.Replace(b.read(file), "{", `{"mine": 1,`, 1))
	first := b.audition("Lin Wei", "Any", "coffee?")
	if record := first.Provenance; record.Settings.Voice != "Kore" || record.Prompt != "Any coffee?" || *record.Cost <= 0 {
		t.Errorf("record %+v", record)
	}
	wantParts(t, b.read(file), `"mine": 1`, `"voice": "Kore"`)
	wantParts(t, b.run("character", "show", "lin"), "Voice: Kore")

	const other = "--speech-model=openrouter:hexgrad/kokoro-82m"
	stdout, stderr, _ := b.try("voice", "say", "--no-play", other, "lin", "Any coffee?")
	wantParts(t, stdout+stderr, "sound.mp3", "stays Kore", "af_bella")
	wantParts(t, b.run("voice", "list", other), "Kore (af_bella with this model)", "zm_yunxi")
	if again := b.audition("lin", "Any coffee?"); again.Ref() != first.Ref() || len(b.fake.SpeechRequests()) != 2 {
		t.Errorf("%s after %s, in %d requests", again.Ref(), first.Ref(), len(b.fake.SpeechRequests()))
	}

	b.run("space", "create", "cafe")
	_, stderr, _ = b.try("space", "set", "cafe", "--narrator", "Pukc")
	wantParts(t, stderr, `no voice "Pukc"`, "Puck")
	_, stderr, _ = b.try("character", "add", "bao", "--voice", "Oros")
	wantParts(t, stderr, `no voice "Oros"`, "Orus")
	b.wantFailure(`no voice "Pukc" for the narrator of cafe; gemini has Kore (female), `, "voice", "say", "narrator", "--space", "cafe")
	b.run("space", "set", "cafe", "--narrator", "puck")
	wantParts(t, b.audition("narrator", "--space", "cafe").Provenance.Settings.Voice, "Puck")
	b.wantFailure("budget", "voice", "say", "Orus", "--budget", "0.00001")
	b.wantFailure("the speech model is none", "voice", "say", "lin", "--speech-model", "none")
	b.wantFailure("PROVIDER:MODEL", "config", "set", "speech_model", "kokoro")
	if err := b.fake.Err(); err != nil {
		t.Error(err)
	}
}

func TestSpokenLinesAreVerifiedButNotListed(t *testing.T) {
	t.Parallel()
	b := newVoiceBox(t)
	kept := b.audition("lin", "Decaf.")
	b.audition("lin", "Tea.")
	if out := b.run("artifact", "list", "--json") + b.run("search", "decaf", "--json"); strings.Contains(out, kept.Slug) {
		t.Errorf("a line is listed: %s", out)
	}
	wantParts(t, b.run("artifact", "show", kept.Slug), "Voice: Kore", "Decaf.")
	wantParts(t, b.run("artifact", "verify"), "2 spoken lines")
	b.wantFailure("is a spoken line", "artifact", "reproduce", kept.Slug)
	b.write(kept.Path, "RIFF")
	b.wantFailure("1 of 2 versions", "artifact", "verify")
	if b.audition("lin", "Decaf.").Ref() == kept.Ref() {
		t.Error("a damaged line was used")
	}
}

func TestALineIsPaidForOnceByTwoProcessesAfterAKill(t *testing.T) {
	t.Parallel()
	arrived := make(chan struct{})
	stall := func(llmtest.Request) llmtest.Step {
		close(arrived)
		return llmtest.Step{Silent: true}
	}
	b := newVoiceBox(t, llmtest.Step{Func: stall}, llmtest.Step{Delay: 300 * time.Millisecond})
	start := func() *exec.Cmd {
		cmd := b.command("voice", "say", "--no-play", "lin", "Hello.")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		return cmd
	}
	killed := start()
	<-arrived
	waiting := []*exec.Cmd{start(), start()}
	_ = killed.Process.Kill()
	_ = killed.Wait()
	for _, cmd := range waiting {
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	}
	if sent := len(b.fake.SpeechRequests()); sent != 2 {
		t.Errorf("%d requests, want the killed one and one more", sent)
	}
}

func TestPiperGetsOnlyWordsAndEndsWithRind(t *testing.T) {
	t.Parallel()
	b := newVoiceBox(t)
	b.onlyPrograms(map[string]string{
		"piper": `echo "$* key=$GEMINI_API_KEY" > "$HOME/args"; cat > "$HOME/text"
if grep -q slow "$HOME/text"; then echo $$ > "$HOME/new"; mv "$HOME/new" "$HOME/pid"; exec sleep 60; fi
printf 'RIFF%0100d' 0 > "$6"`,
		"afplay": `echo "$1" > "$HOME/played"`,
	})
	b.write("my voices/crowd.onnx", "")
	b.write("my voices/crowd.onnx.json", "\ufeff"+`{"language": {"code": "en_GB"}, "speaker_id_map": {"p1": 0, "p2": 1}}`)
	b.write(".rind/project.json", strings.Replace(b.read(".rind/project.json"), geminiSpeech, "piper:my voices", 1))
	b.run("trust")
	path := b.run("voice", "say", "--", "crowd#p2", "--help [[ h ]]\nnow")
	wantParts(t, b.read(b.home+"/args"), "my voices/crowd.onnx --speaker 1 --output_file", "key=\n")
	wantParts(t, b.read(b.home+"/played"), path)
	if text := b.read(b.home + "/text"); text != "--help h now\n" {
		t.Errorf("piper read %q", text)
	}

	cmd := b.command("voice", "say", "lin", "slow")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for range 3000 {
		if _, err := os.Stat(b.home + "/pid"); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	pid, _ := strconv.Atoi(strings.TrimSpace(b.read(b.home + "/pid")))
	_ = cmd.Process.Signal(os.Interrupt)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || syscall.Kill(pid, 0) == nil {
		t.Errorf("exit %d, or piper still runs", cmd.ProcessState.ExitCode())
	}
	wantParts(t, stderr.String(), "rind: interrupted\n")
}

func TestAStrangersProjectCannotLoadPiperVoices(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Models: []string{"fake"}})
	b.onlyPrograms(map[string]string{"piper": "exit 1"})
	b.write(".rind/project.json", `{"id": "cloned", "defaults": {"speech_model": "piper:voices"}}`)
	b.wantFailure("install espeak-ng", "voice", "say", "narrator")
	var findings []struct{ Check, Status, Detail, Remedy string }
	stdout, _, _ := b.try("doctor", "--json")
	if err := json.Unmarshal([]byte(stdout), &findings); err != nil {
		t.Fatal(err)
	}
	var report string
	for _, f := range findings {
		report += f.Status + " " + f.Check + ": " + f.Detail + "; " + f.Remedy + "\n"
	}
	wantParts(t, report, "ignores: the Piper voices", "skip speech: ", "skip ffmpeg: ")
}

func TestAVideoLeadsBackToItsLines(t *testing.T) {
	t.Parallel()
	b := newVoiceBox(t)
	line := b.audition("lin", "Decaf.")
	store := artifact.Open(b.dir, b.path(".rind"))
	source, err := store.NewSource("line", "door", store.File(line))
	if err != nil {
		t.Fatal(err)
	}
	record := artifact.NewProvenance("")
	record.Sources = []artifact.Source{source}
	video, err := store.Save("decaf-video", artifact.Draft{Kind: artifact.Video, Data: []byte("frames"), Ext: ".mp4", Record: record})
	if err != nil {
		t.Fatal(err)
	}
	wantParts(t, b.run("artifact", "list"), "decaf-video  video")
	wantParts(t, b.run("artifact", "show", "decaf-video"), "Source: line of door: "+line.Ref())

	s := b.serve()
	if got := getJSON[struct{ Items []artifact.Artifact }](s, "/api/gallery").Items; len(got) != 1 || got[0].Kind != artifact.Video {
		t.Errorf("the gallery has %+v", got)
	}
	route := "/api/gallery/decaf-video/" + video.Version
	if got := s.Get(route); got.Header.Get("Content-Type") != "video/mp4" || got.Text() != "frames" {
		t.Errorf("status %d, type %q", got.StatusCode, got.Header.Get("Content-Type"))
	}
	b.write(b.home+"/private", "not the project's")
	if err := errors.Join(os.Remove(b.path(video.Path)), os.Symlink(b.home+"/private", b.path(video.Path))); err != nil {
		t.Fatal(err)
	}
	s.Get(route).Want(404)
}
