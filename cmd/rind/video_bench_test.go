//go:build media && linux

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/studio/video"
	"github.com/rind/rind/llm/llmtest"
)

const benchShotSeconds = 5

// benchFilm has shots of five seconds, each with a detailed picture and a line of its own, and its speech kept.
func benchFilm(b *testing.B, shots int) *box {
	var listed []string
	for i := range shots {
		listed = append(listed, fmt.Sprintf(`{"image": "%d.png", "seconds": %d, "lines": [{"speaker": "lin",
			"text": "This is cup number %[1]d, and it is still only decaf."}]}`, i, benchShotSeconds))
	}
	film := newFilm(b, llmtest.Script{}, `{"shots": [`+strings.Join(listed, ",")+`]}`)
	film.program("ffmpeg", "-f", "lavfi", "-i", "mandelbrot=s=1024x1536:start_scale=0.5:maxiter=200,noise=alls=6:allf=t",
		"-frames:v", fmt.Sprint(shots), "-start_number", "0", "%d.png")
	film.run("draw", "cafe/decaf", "--speech-model", fakeVoices)
	return film
}

// timedExport returns an export's seconds, and the peaks of rind's resident memory and of its sum with its children's.
func (b *box) timedExport() (seconds, own, all float64) {
	cmd := b.command("export", "cafe/decaf", "--video", "--speech-model", fakeVoices)
	start := time.Now()
	if err := cmd.Start(); err != nil {
		b.t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for tick := time.Tick(200 * time.Millisecond); ; {
		select {
		case err := <-ended:
			if err != nil {
				b.t.Fatal(err)
			}
			return time.Since(start).Seconds(), own, all
		case <-tick:
			sum := residentMB(cmd.Process.Pid)
			own = max(own, sum)
			for _, child := range children(cmd.Process.Pid) {
				sum += residentMB(child)
			}
			all = max(all, sum)
		}
	}
}

func residentMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it may have ended
	return slices.Max(append(numbers(`VmRSS:\s+(\d+)`, string(status)), 0)) / 1024
}

// plainPan times one ffmpeg command that zooms over the pictures, with no words, fades or sound.
func (b *box) plainPan(shots int) float64 {
	const frames = benchShotSeconds * video.FrameRate
	filter := fmt.Sprintf("scale=1280:1920,crop=1080:1920,format=yuv420p,"+
		"zoompan=z='1+0.1*mod(on,%d)/%[1]d':x='(iw-iw/zoom)/2':y='(ih-ih/zoom)/2':d=%[1]d:s=1080x1920:fps=%d", frames, video.FrameRate)
	args := []string{"-y", "-i", "%d.png", "-vf", filter, "-frames:v", fmt.Sprint(shots * frames)}
	start := time.Now()
	b.program("ffmpeg", slices.Concat(args, video.Encoding(), []string{"-movflags", "+faststart", "plain.mp4"})...)
	return time.Since(start).Seconds()
}

// BenchmarkVideo has these targets: 1.3 x-ffmpeg; 0.4 x-again, with 1 request; 11 x-time and 1.5 x-memory at ten times the length.
func BenchmarkVideo(b *testing.B) {
	for b.Loop() {
		short := benchFilm(b, 6)
		plain := short.plainPan(6)
		first, own, all := short.timedExport()
		short.write(videoBoard, strings.Replace(short.read(videoBoard), "number 3,", "number three,", 1))
		again, _, _ := short.timedExport()
		b.ReportMetric(first/plain, "x-ffmpeg")
		b.ReportMetric(again/first, "x-again")
		b.ReportMetric(float64(len(short.fake.SpeechRequests())-6), "requests-again")
		b.Logf("30 s: ffmpeg %.1f s, rind %.1f s in %.0f MB (%.0f MB with ffmpeg), again %.1f s", plain, first, own, all, again)
		if testing.Short() {
			continue
		}
		long, longOwn, longAll := benchFilm(b, 60).timedExport()
		b.ReportMetric(long/first, "x-time")
		b.ReportMetric(longAll/all, "x-memory")
		b.ReportMetric(longOwn/own, "x-own-memory")
		b.Logf("300 s: rind %.1f s in %.0f MB (%.0f MB with ffmpeg)", long, longOwn, longAll)
	}
}
