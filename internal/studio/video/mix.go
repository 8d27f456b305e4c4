package video

import (
	"context"
	"encoding/binary"
	"io"
	"math"
	"os"
	"slices"
)

// Levels are amplitudes in the mix, which leaves room for peaks. The encoder then raises the whole.
const (
	voiceLevel = 0.06
	musicLevel = voiceLevel / 2.2
	// ducked is what is left of the music, or of a clip's sound, under speech: -13 dB.
	ducked = 0.22
	// mostClipGain keeps a clip's faint background from being raised to a voice's level.
	mostClipGain = 1.5
)

// In samples. The music starts to give way before a line does, and comes back slowly.
const (
	duckIn     = sampleRate * 3 / 10
	duckOut    = sampleRate * 9 / 10
	musicFade  = 3 * sampleRate / 2
	clickGuard = window
)

// A track is the video's sound. Its exported fields are all that it depends on.
type track struct {
	Samples      int
	Lines, Clips []placed
	Music        sound
}

// A placed sound starts At a sample of the track.
type placed struct {
	Sound sound
	At    int
}

func (p placed) until() int { return p.At + p.Sound.To - p.Sound.From }

// mix writes the track a second at a time, so that its length costs no memory.
func (t track) mix(ctx context.Context, out io.Writer) error {
	block := make([]float64, 2*sampleRate)
	pcm := make([]byte, sampleRate*sampleBytes)
	music := t.musicRuns()
	voices := slices.Clone(t.Lines)
	for _, clip := range t.Clips {
		// A clip that loud may hold speech.
		if clip.Sound.level*mostClipGain > voiceLevel/3 {
			voices = append(voices, clip)
		}
	}
	for start := 0; start < t.Samples && ctx.Err() == nil; start += sampleRate {
		m := mixer{start: start, values: block[:2*min(sampleRate, t.Samples-start)], pcm: pcm}
		clear(m.values)
		underLines, underVoices := m.near(t.Lines), m.near(voices)
		for _, line := range t.Lines {
			m.add(line, func(int) float64 { return voiceLevel / line.Sound.level })
		}
		for _, clip := range t.Clips {
			m.add(clip, func(at int) float64 { return min(mostClipGain, voiceLevel/clip.Sound.level) * duck(underLines, at) })
		}
		for _, run := range music {
			m.add(run, func(at int) float64 {
				return musicLevel / run.Sound.level * duck(underVoices, at) * min(1, float64(t.Samples-at)/musicFade)
			})
		}
		if m.err != nil {
			return m.err
		}
		if _, err := out.Write(m.encode()); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// musicRuns repeats the music up to the track's end.
func (t track) musicRuns() (runs []placed) {
	length := t.Music.To - t.Music.From
	for at := 0; length > 0 && at < t.Samples; at += max(length, sampleRate/4) {
		runs = append(runs, placed{t.Music, at})
	}
	return runs
}

// duck returns the gain that makes way for some voices at a sample.
func duck(voices []placed, at int) float64 {
	free := 1.0
	for _, voice := range voices {
		free = min(free, max(0, float64(voice.At-at)/duckIn, float64(at-voice.until())/duckOut))
	}
	// Squared, it hardly rises in the pause between two lines.
	return ducked + (1-ducked)*free*free
}

// A mixer adds up one block of the track. Its first failure stays in err.
type mixer struct {
	start  int
	values []float64
	pcm    []byte
	err    error
}

func (m *mixer) end() int { return m.start + len(m.values)/2 }

// near returns the voices that anything in the block could duck for.
func (m *mixer) near(voices []placed) (found []placed) {
	for _, voice := range voices {
		if voice.At-duckIn < m.end() && voice.until()+duckOut > m.start {
			found = append(found, voice)
		}
	}
	return found
}

func (m *mixer) add(p placed, gain func(at int) float64) {
	from, to := max(m.start, p.At), min(m.end(), p.until())
	if from >= to || p.Sound.level == 0 || m.err != nil {
		return
	}
	pcm := m.pcm[:(to-from)*sampleBytes]
	m.err = readAt(p.Sound.path, pcm, (p.Sound.From+from-p.At)*sampleBytes)
	for at := from; at < to; at++ {
		by := gain(at) * min(1, float64(at-p.At)/clickGuard, float64(p.until()-at)/clickGuard)
		for side := range 2 {
			m.values[2*(at-m.start)+side] += by * valueAt(pcm, 2*(at-from)+side)
		}
	}
}

func readAt(path string, into []byte, offset int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.ReadAt(into, int64(offset))
	return err
}

func (m *mixer) encode() []byte {
	pcm := m.pcm[:0]
	for _, value := range m.values {
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(math.Round(min(max(value, -1), 1)*math.MaxInt16))))
	}
	return pcm
}
