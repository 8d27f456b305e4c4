package video

import (
	"unicode"

	"github.com/rind/rind/internal/studio/storyboard"
)

// In seconds. The lead is as long as a fade, so that a line starts on its own picture.
const (
	lead        = 0.4
	pause       = 0.35
	hold        = 0.5
	wordlessRun = 3
	soundShown  = 0.8
)

// A span is when a line is said, in seconds from its shot's start. Its words stay up to until.
type span struct{ from, to, until float64 }

// timeLines returns when each line is said, and the shot's length. heard has the length of each line's
// recording, or 0. The shot lasts as asked, if that isn't 0, unless a recording would be cut short.
func timeLines(lines []Line, heard []float64, asked float64) (spans []span, length float64) {
	// A title with no recording is shown beside the other lines, and takes no turn among them.
	takesTurn := func(i int) bool { return lines[i].Kind != storyboard.Title || heard[i] > 0 }
	var recorded, read, pauses, titles float64
	for i, line := range lines {
		switch {
		case !takesTurn(i):
			titles += readingTime(line.Line)
		case heard[i] > 0:
			recorded += heard[i]
			pauses += pause
		default:
			read += readingTime(line.Line)
			pauses += pause
		}
	}
	if pauses > 0 {
		pauses += lead + hold - pause
	}
	// Pauses and reading give way to a length that is asked for, down to a third.
	pace := 1.0
	switch {
	case asked > 0 && pauses > 0:
		pace = min(max((asked-recorded)/(read+pauses), 1.0/3), 1)
		length = max(asked, recorded+pace*(read+pauses))
	case asked > 0:
		length = asked
	case pauses > 0:
		length = max(recorded+read+pauses, titles)
	default:
		length = max(wordlessRun, titles+lead)
	}
	at := pace * lead
	for i, line := range lines {
		if !takesTurn(i) {
			spans = append(spans, span{0, length, length})
			continue
		}
		s := span{from: at, to: at + heard[i]}
		if heard[i] == 0 {
			s.to = at + pace*readingTime(line.Line)
		}
		at = s.to + pace*pause
		s.until = min(at, length)
		spans = append(spans, s)
	}
	return spans, length
}

// readingTime allows 16 letters a second, or 6 Chinese, Japanese or Korean characters.
func readingTime(line storyboard.Line) float64 {
	if line.Kind == storyboard.Sound {
		return soundShown
	}
	seconds := 0.5
	for _, r := range line.Text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			seconds += 1.0 / 6
		} else {
			seconds += 1.0 / 16
		}
	}
	return max(1.1, seconds)
}
