package video

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"
)

// tone is a sound with half a second of silence on each side. Its left and right have these amplitudes.
func tone(t *testing.T, seconds, left, right float64) sound {
	pcm := make([]byte, sampleRate/2*sampleBytes)
	for i := range int(seconds * sampleRate) {
		wave := math.Sin(2*math.Pi*400*float64(i)/sampleRate) * math.MaxInt16
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(left*wave)))
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(right*wave)))
	}
	pcm = append(pcm, make([]byte, sampleRate/2*sampleBytes)...)
	s, err := measure(bytes.NewReader(pcm))
	s.path = filepath.Join(t.TempDir(), "tone.pcm")
	if err != nil || os.WriteFile(s.path, pcm, 0o600) != nil {
		t.Fatal("the tone was not made", err)
	}
	return s.trimmed()
}

// decibels is the power of one side of a mix, for a tenth of a second from a time on.
func decibels(pcm []byte, side int, from float64) float64 {
	power := 0.0
	for i := range sampleRate / 10 {
		value := valueAt(pcm, 2*(int(from*sampleRate)+i)+side)
		power += value * value / (sampleRate / 10)
	}
	return 10 * math.Log10(power)
}

func TestSilenceAroundALineIsDropped(t *testing.T) {
	if got := tone(t, 1, 0.5, 0.5).seconds(); math.Abs(got-1.09) > 0.011 {
		t.Errorf("a second of sound lasts %v", got)
	}
	if got := tone(t, 1, 0, 0).seconds(); got != 0 {
		t.Errorf("silence lasts %v", got)
	}
}

func TestVoicesAreEvenAndMusicDucksUnderThem(t *testing.T) {
	const voice, music = 0, 1 // each has a side to itself
	mixed := track{
		Samples: 12 * sampleRate, Music: tone(t, 4.7, 0, 0.9),
		Lines: []placed{{tone(t, 1, 0.9, 0), 2 * sampleRate}, {tone(t, 1, 0.02, 0), 3.44 * sampleRate}},
	}
	var out bytes.Buffer
	if err := mixed.mix(t.Context(), &out); err != nil || out.Len() != mixed.Samples*sampleBytes {
		t.Fatalf("%d bytes: %v", out.Len(), err)
	}
	pcm := out.Bytes()
	alone := decibels(pcm, music, 1)
	for name, c := range map[string]struct{ got, want float64 }{
		"a loud voice against a faint one": {decibels(pcm, voice, 2.5) - decibels(pcm, voice, 4), 0},
		"music under a line":               {decibels(pcm, music, 2.5) - alone, -13},
		"music between two lines":          {decibels(pcm, music, 3.2) - alone, -12.3},
		"music in its second run":          {decibels(pcm, music, 8) - alone, 0},
		"music at the end":                 {decibels(pcm, music, 11.8) - alone, -20},
	} {
		if !(math.Abs(c.got-c.want) < 1) {
			t.Errorf("%s: %.1f dB, want %v", name, c.got, c.want)
		}
	}
}
