package program

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/llm"
)

// Espeak is the name of the system's voice outside macOS.
const Espeak = "espeak-ng"

// espeak's voices are its variants, each of which speaks every language.
type espeak struct{ runner }

func (espeak) Name() string { return Espeak }

func (espeak) ModelFor(req llm.SpeechRequest) string {
	return "espeak-ng:" + espeakLanguage(req.Language)
}

// Voices has the variants that every release ships, those least alike first. How they
// sound is from the pitch, age, roughness, breath and echo in their files; m5 sets no pitch.
func (espeak) Voices(context.Context) ([]llm.Voice, error) {
	return []llm.Voice{
		{Name: "m3", Gender: "male", Sound: "middle, 80-122 Hz"},
		{Name: "f3", Gender: "female", Sound: "lively, breathy, 140-240 Hz"},
		{Name: "m1", Gender: "male", Sound: "deep, old, rough, 75-109 Hz"},
		{Name: "f2", Gender: "female", Sound: "middle, breathy, 142-220 Hz"},
		{Name: "m7", Gender: "male", Sound: "lively, 75-125 Hz"},
		{Name: "f4", Gender: "female", Sound: "low, slight echo, 142-200 Hz"},
		{Name: "m2", Gender: "male", Sound: "higher, level, slight echo, 88-115 Hz"},
		{Name: "f1", Gender: "female", Sound: "low, old, rough, 140-200 Hz"},
		{Name: "m4", Gender: "male", Sound: "deepest, 70-110 Hz"},
		{Name: "f5", Gender: "female", Sound: "highest, smooth, very breathy, 160-228 Hz"},
		{Name: "m6", Gender: "male", Sound: "middle, 82-117 Hz"},
		{Name: "m5", Gender: "male", Sound: "middle"},
	}, nil
}

func (e espeak) Speak(ctx context.Context, req llm.SpeechRequest) (llm.SpeechReply, error) {
	language := espeakLanguage(req.Language)
	reply, err := e.record(ctx, req.Text, "-v", language+"+"+req.Voice, "-b", "1", "--stdin", "-w")
	if err != nil && strings.Contains(err.Error(), "voice does not exist") {
		return reply, fmt.Errorf("espeak-ng doesn't speak %q; change the space's language, or set speech_model", req.Language)
	}
	return reply, err
}

// espeakLanguage keeps only a tag's letters, since espeak-ng takes anything else for a path.
func espeakLanguage(tag string) string {
	tag = strings.ReplaceAll(strings.ToLower(tag), "_", "-")
	primary, _, _ := strings.Cut(tag, "-")
	switch {
	case slices.Contains([]string{"en-gb", "pt-br", "es-419", "fr-be", "fr-ch"}, tag):
		return tag
	case tag == "zh-hk":
		return "yue"
	case primary == "zh":
		return "cmn-latn-pinyin" // plain cmn spells Han characters in pinyin, and reads that as English: "nee three"
	case primary == "" || primary == "en" || strings.Trim(primary, "abcdefghijklmnopqrstuvwxyz") != "" || len(primary) > 3:
		return "en-us"
	}
	return primary
}

// say is the voice of macOS.
type say struct{ runner }

func (say) Name() string { return "say" }

func (say) ModelFor(llm.SpeechRequest) string { return "say:macos" }

func (s say) Voices(ctx context.Context) ([]llm.Voice, error) {
	list, err := s.run(ctx, "", "-v", "?")
	return sayVoices(list), err
}

// sayVoices reads lines such as "Eddy (German (Germany)) de_DE    # Hallo!". The
// voices that are known to be people come first, since others are bells and bubbles.
func sayVoices(list string) []llm.Voice {
	women := strings.Fields("Samantha Karen Moira Tessa Victoria Fiona Kathy Flo Sandy Shelley Grandma Anna Amélie Alice Kyoko Yuna " +
		"Tingting Meijia Sinji Mónica Paulina Luciana Milena")
	men := strings.Fields("Alex Daniel Rishi Fred Ralph Eddy Reed Rocko Grandpa Thomas Jacques Xander Majed")
	var known, others []llm.Voice
	for line := range strings.Lines(list) {
		head, _, _ := strings.Cut(line, "#")
		fields := strings.Fields(head)
		if len(fields) < 2 {
			continue
		}
		last := len(fields) - 1
		voice := llm.Voice{Name: strings.Join(fields[:last], " "), Language: strings.ReplaceAll(fields[last], "_", "-")}
		voice.Gender = genderOf(fields[0], women, men)
		if voice.Gender == "" {
			others = append(others, voice)
		} else {
			known = append(known, voice)
		}
	}
	order := slices.Concat(women[:4], men[:3]) // the most natural
	rank := func(v llm.Voice) int { return cmp.Or(slices.Index(order, v.Name)+1, len(order)+1) }
	sorting.Stable(known, func(a, b llm.Voice) int { return rank(a) - rank(b) })
	return append(known, others...)
}

func genderOf(name string, women, men []string) string {
	switch {
	case slices.Contains(women, name):
		return "female"
	case slices.Contains(men, name):
		return "male"
	}
	return ""
}

func (s say) Speak(ctx context.Context, req llm.SpeechRequest) (llm.SpeechReply, error) {
	return s.record(ctx, req.Text, "-v", req.Voice, "--file-format=WAVE", "--data-format=LEI16@22050", "-f", "-", "-o")
}
