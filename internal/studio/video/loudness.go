package video

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/ffmpeg"
)

// Loudness is what the platforms play at, in LUFS.
const Loudness = -14

func (t track) name() string { return keyOf(t) + ".m4a" }

// encode writes the track as AAC. One gain serves for all of it: a filter
// that follows the loudness would raise the music again where it ducks.
func (t track) encode(ctx context.Context, c cache, path string) error {
	mixed, err := os.Create(c.path(disk.TempName()))
	if err != nil {
		return err
	}
	defer os.Remove(mixed.Name())
	if err := errors.Join(t.mix(ctx, mixed), mixed.Close()); err != nil {
		return err
	}
	input := append(rawSound(), "-i", "file:"+mixed.Name())
	// The second measure makes up for what the limiter takes. The most gain leaves a near silence quiet.
	const mostGain = 18
	gain := 0.0
	for range 2 {
		measured, err := loudnessOf(ctx, input, raised(gain))
		if err != nil {
			return err
		}
		gain = min(gain+Loudness-measured, mostGain)
	}
	output := []string{"-af", raised(gain), "-c:a", "aac", "-aac_coder", "fast", "-b:a", "192k", "-f", "mp4", "file:" + path}
	_, err = ffmpeg.Call{Args: slices.Concat(input, output)}.Run(ctx)
	return err
}

// raised is a filter that adds decibels, and keeps the peaks under -2 dB, since AAC overshoots.
func raised(gain float64) string {
	return fmt.Sprintf("volume=%.2fdB,alimiter=limit=0.79:level=0", gain)
}

func loudnessOf(ctx context.Context, input []string, filter string) (float64, error) {
	args := slices.Concat(input, []string{"-af", filter + ",ebur128=framelog=verbose", "-f", "null", "-"})
	log, err := ffmpeg.Call{Args: args, Verbose: true}.Run(ctx)
	if err != nil {
		return 0, err
	}
	found := regexp.MustCompile(`I:\s+(-?[\d.]+) LUFS`).FindAllStringSubmatch(log, -1)
	if found == nil {
		return 0, errors.New("ffmpeg reported no loudness; install a newer one")
	}
	return strconv.ParseFloat(found[len(found)-1][1], 64)
}
