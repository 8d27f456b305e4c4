package video

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/rind/rind/internal/base/ffmpeg"
)

// Sound is handled as 16-bit stereo. A sample here is one value for each side.
const (
	sampleRate      = 48_000
	sampleBytes     = 4
	samplesPerFrame = sampleRate / FrameRate
	// window is the samples that one measure of power covers.
	window = sampleRate / 100
)

func rawSound() []string { return []string{"-f", "s16le", "-ar", fmt.Sprint(sampleRate), "-ac", "2"} }

// A sound is a stretch of a decoded recording, in samples.
type sound struct {
	SHA256   string
	From, To int
	path     string
	// level is the mean amplitude of its loud parts, from 0 to 1. first and end enclose all that isn't silence.
	level      float64
	first, end int
}

func (s sound) seconds() float64 { return float64(s.To-s.From) / sampleRate }

// trimmed drops the silence around a line, so that its subtitle comes with its voice.
func (s sound) trimmed() sound {
	s.From = max(s.From, s.first-3*window)
	s.To = min(s.To, s.end+6*window)
	if s.level == 0 {
		s.To = s.From
	}
	return s
}

// sound decodes a file, unless that has been done.
func (c cache) sound(ctx context.Context, file File) (sound, error) {
	name := keyOf(file.SHA256) + ".pcm"
	err := c.piece(name, func(path string) error {
		args := slices.Concat(ffmpeg.Input(file.Path), []string{"-map", "0:a:0", "-t", fmt.Sprint(MaxLength.Seconds())}, rawSound())
		_, err := ffmpeg.Call{Args: append(args, "file:"+path)}.Run(ctx)
		return err
	})
	if err != nil {
		return sound{}, fmt.Errorf("read the sound of %s: %w", file.Name, err)
	}
	decoded, err := os.Open(c.path(name))
	if err != nil {
		return sound{}, err
	}
	defer decoded.Close()
	s, err := measure(decoded)
	s.SHA256, s.path = file.SHA256, c.path(name)
	return s, err
}

func measure(pcm io.Reader) (sound, error) {
	var s sound
	var powers []float64
	buffered := bufio.NewReaderSize(pcm, 64<<10)
	chunk := make([]byte, window*sampleBytes)
	for {
		n, err := io.ReadFull(buffered, chunk)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return s, err
		}
		power := 0.0
		for i := range n / 2 {
			value := valueAt(chunk, i)
			power += value * value / (2 * window)
		}
		powers = append(powers, power)
		s.To += n / sampleBytes
	}
	const silence, audible, loud = 1e-7, 3e-4, 1e-2 // -70 dB, and then 35 and 20 dB under the peak
	peak := slices.Max(append(powers, 0))
	if peak < silence {
		return s, nil
	}
	var sum, count float64
	for i, power := range powers {
		if power > audible*peak && s.end == 0 {
			s.first = i * window
		}
		if power > audible*peak {
			s.end = (i + 1) * window
		}
		if power > loud*peak {
			sum += power
			count++
		}
	}
	s.level = math.Sqrt(sum / count)
	return s, nil
}

// valueAt returns one side of a sample, from -1 to 1.
func valueAt(pcm []byte, index int) float64 {
	return float64(int16(binary.LittleEndian.Uint16(pcm[2*index:]))) / (1 << 15)
}
