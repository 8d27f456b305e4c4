//go:build media && linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// program runs ffmpeg or ffprobe in the box, and returns all that it prints.
func (b *box) program(name string, args ...string) string {
	b.t.Helper()
	cmd := exec.CommandContext(b.t.Context(), name, append([]string{"-hide_banner"}, args...)...)
	cmd.Dir = b.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}

// render exports a small video, and returns what rind printed.
func (b *box) render(speech string) string {
	b.t.Helper()
	stdout, stderr, status := b.try("export", "cafe/decaf", "--video", "--size", "360x640", "--out", videoDir, "--speech-model", speech)
	if status != 0 {
		b.t.Fatalf("exit %d\n%s%s", status, stdout, stderr)
	}
	return stdout + stderr
}

// numbers returns what a pattern captures in a text.
func numbers(pattern, text string) (found []float64) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		number, _ := strconv.ParseFloat(match[1], 64)
		found = append(found, number)
	}
	return found
}

// colourAt returns the red, green and blue of the video at a time and a place.
func (b *box) colourAt(seconds float64, x, y int) []byte {
	crop := fmt.Sprintf("format=rgb24,crop=1:1:%d:%d", x, y)
	return []byte(b.program("ffmpeg", "-v", "error", "-ss", fmt.Sprint(seconds), "-i", videoDir+"episode.mp4",
		"-frames:v", "1", "-vf", crop, "-f", "rawvideo", "-"))
}

func (b *box) pieces() int {
	found, _ := filepath.Glob(b.path(".rind/state/video/*.mp4"))
	return len(found)
}

const spokenBoard = `{"title": "Decaf", "shots": [
	{"id": "door", "image": "a.png", "lines": [{"kind": "narration", "text": "Midnight."}, {"speaker": "lin", "text": "Any coffee left?"}]},
	{"id": "cup", "image": "b.png", "lines": [{"kind": "sound", "text": "CLINK"}, {"speaker": "Bao", "text": "Only decaf."}]},
	{"id": "sigh", "image": "a.png", "motion": "pan-up", "lines": [{"speaker": "lin", "text": "Oh dear."}]}]}`

func TestMediaAnEpisodeIsVoicedBySystemAndInStep(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, spokenBoard)
	stdout, stderr, _ := b.try("export", "cafe/decaf", "--video")
	wantParts(t, stdout+stderr, "3 images and a video of", "Rendering: 50%")
	streams := b.program("ffprobe", "-v", "error", "-show_streams", videoDir+"episode.mp4")
	wantParts(t, streams, "codec_name=h264", "pix_fmt=yuv420p", "width=1080", "height=1920", "avg_frame_rate=30/1", "codec_name=aac")
	if lengths := numbers(`(?m)^duration=(.*)`, streams); math.Abs(lengths[0]-lengths[1]) > 0.05 {
		t.Errorf("the picture and the sound last %v", lengths)
	}
	if file := b.read(videoDir + "episode.mp4"); strings.Index(file, "moov") > strings.Index(file, "mdat") {
		t.Error("the index is not at the front")
	}
	wantParts(t, b.read(videoDir + "cover.jpg")[:3], "\xff\xd8\xff")
	wantParts(t, b.read(videoDir+"index.html"), `<video src="episode.mp4"`)

	heard := b.program("ffmpeg", "-i", videoDir+"episode.mp4", "-af", "ebur128=framelog=verbose,silencedetect=n=-45dB:d=0.3", "-f", "null", "-")
	if loudness := numbers(`I: +(\S+) LUFS`, heard); math.Abs(loudness[0]+14) > 1 {
		t.Errorf("the loudness is %v LUFS", loudness)
	}
	voices, cues := numbers(`silence_end: (\S+)`, heard), numbers(`00:00:(\S+) -->`, b.read(videoDir+"episode.vtt"))
	if len(cues) != 4 || len(voices) < 4 {
		t.Fatalf("voices start at %v, and subtitles at %v", voices, cues)
	}
	for i, cue := range cues {
		if math.Abs(voices[i]-cue) > 0.12 {
			t.Errorf("voices start at %v, and subtitles at %v", voices, cues)
		}
	}
}

const oldVideo = "episode.mp4 is from before the last change"

func TestMediaAVideoIsOutOfDateOnlyAfterAChangeThatItShows(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, spokenBoard)
	b.render(fakeVoices)
	isOld := func() bool {
		_, stderr, _ := b.try("export", "cafe/decaf")
		return strings.Contains(stderr, oldVideo)
	}
	b.write(videoBoard, strings.Replace(spokenBoard, `"title"`, `"caption": "New words", "title"`, 1))
	if isOld() {
		t.Error("a new caption put the video out of date")
	}
	changes := map[string]func(){
		".rind/characters/lin/character.json": func() { b.run("character", "add", "lin", "--update", "--voice", "another") },
		".rind/spaces/cafe/space.json":        func() { b.run("space", "set", "cafe", "--narrator", "another") },
		"b.png":                               func() { b.write("b.png", b.read("a.png")) },
	}
	for path, change := range changes {
		before := b.read(path)
		change()
		if !isOld() {
			t.Errorf("the video counts as up to date after %s changed", path)
		}
		b.write(path, before)
		if isOld() {
			t.Errorf("the video counts as out of date after %s was put back", path)
		}
	}
}

func TestMediaAChangedLineCostsOneRequestAndOneShot(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, spokenBoard)
	b.render(fakeVoices)
	first := b.read(videoDir + "episode.mp4")
	if said := b.render(fakeVoices); strings.Contains(said, "Rendering") || b.read(videoDir+"episode.mp4") != first {
		t.Errorf("the same video was made again:\n%s", said)
	}
	b.write(videoBoard, strings.Replace(spokenBoard, "Only decaf.", "Nothing but decaf, I am afraid.", 1))
	b.render(fakeVoices)
	if requests := len(b.fake.SpeechRequests()); requests != 5 || b.pieces() != 4 {
		t.Errorf("%d lines were spoken and %d shots rendered, want 5 and 4", requests, b.pieces())
	}
	if faults := b.program("ffmpeg", "-v", "error", "-i", videoDir+"episode.mp4", "-f", "null", "-"); faults != "" {
		t.Errorf("the joined video doesn't decode: %s", faults)
	}

	b.write(videoBoard, spokenBoard)
	_, stderr, _ := b.try("export", "cafe/decaf")
	wantParts(t, stderr, oldVideo)
	b.read(videoDir + "episode.srt")

	b.run("artifact", "verify", "cafe-decaf-video")
	records, _ := filepath.Glob(b.path(".rind/artifacts/cafe-decaf-video/*/provenance.json"))
	var record struct {
		Sources []struct{ Role, Path, Artifact string }
	}
	if err := json.Unmarshal([]byte(b.read(records[1])), &record); err != nil || len(record.Sources) != 7 {
		t.Fatalf("the sources are %+v: %v", record.Sources, err)
	}
	line := record.Sources[6]
	b.write(line.Path, "damaged")
	stdout, _, status := b.try("artifact", "verify", "cafe-decaf-video")
	if line.Role != "line" || line.Artifact == "" || status != 1 || !strings.Contains(stdout, line.Path) {
		t.Errorf("with %+v damaged, verify exits %d:\n%s", line, status, stdout)
	}
}

func TestMediaClipsMusicAndRecordingsUnderOddNames(t *testing.T) {
	t.Parallel()
	const clip, music, own = "-y [0];%d 'a'.mov", "concat:x|y.mp3", "pipe:0.m4a"
	b := newFilm(t, llmtest.Script{}, fmt.Sprintf(`{"music": %q, "shots": [
		{"clip": %q, "seconds": 2},
		{"image": "a.png", "lines": [{"text": "<i>Tea</i>'; {\\an8} %%{pts}", "audio": %q}]},
		{"clip": %[2]q, "transition": "cut"}]}`, music, clip, own))
	b.program("ffmpeg", "-f", "lavfi", "-i", "color=red:320x180:r=25:d=1", "-f", "lavfi", "-i", "sine=d=1", "file:"+clip)
	b.program("ffmpeg", "-f", "lavfi", "-i", "sine=200:d=1.5", "file:"+music)
	b.program("ffmpeg", "-f", "lavfi", "-i", "sine=500:d=1", "file:"+own)
	wantParts(t, b.render(fakeVoices), "a video of 5 s")
	if paid := b.fake.SpeechRequests(); len(paid) > 0 {
		t.Errorf("a line with a recording was spoken: %+v", paid)
	}
	for _, at := range []float64{0.5, 1.8, 4.5} { // 1.8 is past the clip's end
		inset, ground := b.colourAt(at, 180, 270), b.colourAt(at, 180, 600)
		if inset[0] < 240 || inset[1] > 15 || ground[0] < 100 || ground[0] > 150 {
			t.Errorf("at %v s the clip is %v, and its backdrop %v", at, inset, ground)
		}
	}
	wantParts(t, b.read(videoDir+"episode.vtt"), "00:00:02.400 -->", "&lt;i&gt;Tea")
}

func TestMediaBadFilesAreRefusedBeforeAnythingIsPaidFor(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, spokenBoard)
	b.program("ffmpeg", "-f", "lavfi", "-i", "color=red:64x64:d=1", "../private.ts")
	b.program("ffmpeg", "-f", "lavfi", "-i", "color=red:64x64:d=1", "mute.mp4")
	b.write("list.mp4", "ffconcat version 1.0\nfile mute.mp4\n")
	b.write("play.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n"+b.path("../private.ts")+"\n#EXT-X-ENDLIST\n")
	if err := os.Symlink(b.path("../private.ts"), b.path("link.ts")); err != nil {
		t.Fatal(err)
	}
	for fields, want := range map[string]string{
		`"clip": "list.mp4"}]`:                    "list.mp4: it is not a sound or a video",
		`"clip": "play.m3u8"}]`:                   "play.m3u8: it is not a sound or a video",
		`"clip": "link.ts"}]`:                     "outside the project",
		`"clip": "gone.mp4"}]`:                    "there is no file gone.mp4",
		`"image": "a.png"}], "music": "mute.mp4"`: "music: mute.mp4: it has no sound",
		`"image": "a.png", "seconds": 600}, {"image": "a.png", "seconds": 600}, {"image": "a.png", "seconds": 9}]`: "20 minutes",
	} {
		b.write(videoBoard, `{"shots": [{"lines": ["Tea?"], `+fields+`}`)
		_, stderr, _ := b.try("export", "cafe/decaf", "--video", "--speech-model", fakeVoices)
		wantParts(t, stderr, want)
	}
	if paid := b.fake.SpeechRequests(); len(paid) > 0 {
		t.Errorf("%d lines were paid for", len(paid))
	}
}

func TestMediaWithNoVoicesItIsTimedForReading(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, `{"shots": [{"image": "a.png", "lines": ["Is there any coffee?", "No."]}]}`)
	b.render("none")
	want := "1\n00:00:00,400 --> 00:00:02,500\nIs there any coffee?\n\n2\n00:00:02,500 --> 00:00:03,967\nNo.\n\n"
	if got := b.read(videoDir + "episode.srt"); got != want {
		t.Errorf("the subtitles are %q, want %q", got, want)
	}
	// The white of the letters is brighter than any of the picture.
	brightest := func(at string) float64 {
		return numbers(`YMAX=(\d+)`, b.program("ffmpeg", "-ss", at, "-i", videoDir+"episode.mp4", "-frames:v", "1",
			"-vf", "crop=360:80:0:390,signalstats,metadata=print", "-f", "null", "-"))[0]
	}
	if before, during := brightest("0.2"), brightest("1"); during < 225 || before > 215 {
		t.Errorf("the subtitle's band is as bright as %v before the line, and %v during it", before, during)
	}
}

func TestMediaTheAgentMakesAVideo(t *testing.T) {
	t.Parallel()
	const episode = `"space_id": "cafe", "episode_id": "decaf"`
	b := newFilm(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("edit_shot", `{`+episode+`, "shot": "door", "seconds": 2, "motion": "pan-left"}`),
		llmtest.Use("export_episode", `{`+episode+`, "video": true, "size": "360x640"}`),
		llmtest.Say("Done."),
	}}, `{"shots": [{"id": "door", "image": "a.png", "lines": ["Tea?"]}]}`)
	b.run("--speech-model", fakeVoices, "-p", "Make decaf a video")
	wantParts(t, b.fake.Requests()[2].Last().Text(), "episode.mp4", `"video_seconds":2`)
	wantParts(t, b.read(videoBoard), "pan-left")
}

func TestMediaACancelLeavesNoProcessAndNoHalfFile(t *testing.T) {
	t.Parallel()
	b := newFilm(t, llmtest.Script{}, `{"shots": [{"image": "a.png", "seconds": 20}, {"clip": "clip.mp4", "seconds": 20}]}`)
	b.program("ffmpeg", "-f", "lavfi", "-i", "testsrc=d=1", "clip.mp4")
	cmd := b.command("export", "cafe/decaf", "--video", "--size", "720x1280")
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("rind did not start", err)
	}
	for lines := bufio.NewScanner(stderr); lines.Scan() && lines.Text() != "Rendering: 10%"; {
		t.Log(lines.Text())
	}
	encoders := children(cmd.Process.Pid)
	if err := cmd.Process.Signal(os.Interrupt); err != nil || len(encoders) < 2 {
		t.Fatalf("rind had the children %v: %v", encoders, err)
	}
	_, _ = io.Copy(io.Discard, stderr)
	if err := cmd.Wait(); err == nil {
		t.Error("a cancelled export succeeded")
	}
	for _, pid := range encoders {
		if _, err := os.Stat(fmt.Sprint("/proc/", pid)); err == nil {
			t.Errorf("process %d is still there", pid)
		}
	}
	for _, pattern := range []string{"exports/*", ".rind/artifacts/*", ".rind/state/video/.*", ".rind/state/video/*.mp4"} {
		if left, _ := filepath.Glob(b.path(pattern)); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

// children returns the processes that one has started.
func children(parent int) (pids []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path) // it may have ended
		_, rest, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); len(fields) > 1 && fields[1] == fmt.Sprint(parent) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}
