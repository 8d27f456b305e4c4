package video

import (
	"fmt"
	"strings"
	"time"
)

// A Cue is one subtitle, of one or two lines.
type Cue struct {
	From, To time.Duration
	Text     string
}

func timeOf(frame int) time.Duration { return time.Duration(frame) * time.Second / FrameRate }

// SRT returns a SubRip file. That format has no escapes, so the marks that
// players take for tags are replaced by look-alikes.
func SRT(cues []Cue) []byte {
	plain := strings.NewReplacer("<", "‹", ">", "›", "{", "｛", "}", "｝", `\`, "＼")
	var file []byte
	for i, cue := range cues {
		file = fmt.Appendf(file, "%d\n%s --> %s\n%s\n\n", i+1, clock(cue.From, ","), clock(cue.To, ","), plain.Replace(cue.Text))
	}
	return file
}

// VTT returns a WebVTT file.
func VTT(cues []Cue) []byte {
	escaped := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	file := []byte("WEBVTT\n\n")
	for _, cue := range cues {
		file = fmt.Appendf(file, "%s --> %s\n%s\n\n", clock(cue.From, "."), clock(cue.To, "."), escaped.Replace(cue.Text))
	}
	return file
}

func clock(at time.Duration, point string) string {
	return time.Time{}.Add(at.Round(time.Millisecond)).Format("15:04:05" + point + "000")
}
