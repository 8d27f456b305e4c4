//go:build chromium

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm/llmtest"
)

// busyPicture has detail at every scale and grain, so that neither it nor its thumbnail compresses better than a photograph.
func busyPicture(t *testing.T, seed uint64, width, height int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var noise [64][64][3]float64
	for i := range 64 * 64 * 3 {
		noise[i/192][i/3%64][i%3] = random.Float64() - 0.5
	}
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		x, y := i%width, i/width
		grain := 16 * random.Float64()
		channels := [3]float64{120 + grain, 110 + grain, 100 + grain}
		for scale := 2; scale <= 256; scale *= 2 {
			cell := noise[(x/scale+scale)%64][(y/scale+x/scale/64*7)%64]
			for c := range channels {
				channels[c] += (cell[0] + cell[c]) * (14 + 3*math.Log2(float64(scale)))
			}
		}
		level := func(c int) uint8 { return uint8(max(0, min(255, channels[c]))) }
		m.SetRGBA(x, y, color.RGBA{level(0), level(1), level(2), 255})
	}
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, m); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func (b *box) writeDrawing(name string, saved time.Time, prompt, picture string) {
	dir := ".rind/artifacts/" + name + "/" + slug.Stamp(saved)
	b.write(dir+"/image.png", picture)
	b.write(dir+"/provenance.json", fmt.Sprintf(
		`{"version":1,"created_at":%q,"asked":%q,"prompt":%q,"model":"fake","settings":{},"space":"market","characters":["mei"],"cost":0.04,
		"outputs":[{"path":"image.png","sha256":%q}]}`,
		saved.Format(time.RFC3339), prompt, prompt+strings.Repeat(" Soft light, ink and wash.", 60), artifact.Hash([]byte(picture))))
}

func TestWebGallery(t *testing.T) {
	b := newStudioBox(t)
	newest := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	small := string(llmtest.PNG(64, 64, "old"))
	for i := range 3000 {
		picture, place := small, "The night market"
		if i < 24 {
			picture = busyPicture(t, uint64(i), 1024, 1024)
		}
		if i%10 == 0 {
			place = "The Café"
		}
		prompt := fmt.Sprintf("%s, take %d: Mei lifts noodles from the pot while the queue waits under paper lanterns", place, i)
		b.writeDrawing(fmt.Sprintf("scene-%d", i), newest.Add(-time.Duration(i)*time.Hour), prompt, picture)
	}
	b.fake.Add(llmtest.Say("Here: ![the first scene](.rind/artifacts/scene-0/" + slug.Stamp(newest) + "/image.png)"))
	b.browse(t, "gallery")
	t.Log(b.read("measured.txt"))
}

func TestWebLibrary(t *testing.T) {
	b := newDemoBox(t)
	b.run("config", "set", "speech_model", geminiSpeech)
	b.write("tall.png", busyPicture(t, 1, 400, 1000))
	b.write("second.png", busyPicture(t, 2, 300, 300))
	b.write("third.png", busyPicture(t, 3, 300, 200))
	b.browse(t, "library")
	wantParts(t, b.run("character", "show", "zoe-b-park-b"), "Voice: Puck", "a green scarf", "Role: courier", "zoe-b-park-b:rain-coat · a red poncho")
	if spoken := len(b.fake.SpeechRequests()); spoken != 1 {
		t.Errorf("one voice was heard twice, in %d requests", spoken)
	}
}

func TestWebSpaces(t *testing.T) {
	b := newDemoBox(t)
	b.run("space", "decision", "night-shift", "The apron is red", "--target", "mei")
	b.run("space", "episode", "night-shift", "Closing time", "--brief", "First line\nSecond line")
	b.run("space", "episode", "night-shift", "Torn")
	b.run("space", "memory", "night-shift", "Rain does well", "--source", "model")
	b.run("space", "memory", "night-shift", "Puns in every title", "--source", "model")
	b.run("space", "asset", "night-shift", "The lantern arch", "--status", "experimental")
	b.run("space", "create", "dawn")
	b.run("space", "memory", "dawn", "Quiet mornings, in pencil", "--target", "space_activation")
	b.browse(t, "spaces")
	wantParts(t, b.run("space", "show", "tea-house"),
		"Status: active", "Size: webtoon", "Layout: strip", "Language: zh-CN", "Cast: mei", "Mine <i>and</i> theirs", "First Brew")
	wantParts(t, b.run("space", "show", "dawn"), "Status: active", "Quiet mornings", "Memory items: 0")
	wantParts(t, b.run("space", "show", "night-shift"), "The apron is blue", "Rain does well", "canonical")
}
