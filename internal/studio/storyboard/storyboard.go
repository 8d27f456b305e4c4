// Package storyboard reads and writes an episode's storyboard: its shots in
// order, each with a picture and its words. The post is computed from it.
package storyboard

import (
	"fmt"
	"slices"
	"strings"
)

// The limits of a storyboard. Texts are counted in characters.
const (
	MaxBytes    = 1 << 20
	MaxShots    = 60
	MaxLines    = 12
	MaxCast     = 12
	MaxHashtags = 30
	MaxID       = 40
	MaxLineText = 500
	MaxScene    = 8000
	MaxTitle    = 200
	MaxCaption  = 5000
)

// A Board is an episode's storyboard.json.
type Board struct {
	Title    string   `json:"title,omitempty"`
	Caption  string   `json:"caption,omitempty"`
	Hashtags []string `json:"hashtags,omitempty"`
	Music    string   `json:"music,omitempty"`
	Shots    []Shot   `json:"shots"`
}

// A Shot is one picture and its words.
type Shot struct {
	ID    string `json:"id"`
	Scene string `json:"scene,omitempty"`
	// Characters are slugs, each perhaps with a look: "bao:raincoat". Nil means
	// whoever the scene names, and an empty list means nobody.
	Characters []string `json:"characters,omitzero"`
	// References are slugs. Nil means those that the scene names.
	References []string `json:"references,omitzero"`
	// Image is the chosen take, as a path from the project's root.
	Image string `json:"image,omitempty"`
	Lines []Line `json:"lines,omitempty"`

	// The rest is for video. Each may be left to rind. Clip is a video of the user's, shown in place of Image.
	Seconds    float64    `json:"seconds,omitempty"`
	Motion     Motion     `json:"motion,omitempty"`
	Transition Transition `json:"transition,omitempty"`
	Clip       string     `json:"clip,omitempty"`
}

// A Kind says how a line is lettered.
type Kind string

// The kinds. A board that has been read has one on every line.
const (
	Speech    Kind = "speech"
	Thought   Kind = "thought"
	Narration Kind = "narration"
	Title     Kind = "title"
	Sound     Kind = "sound"
)

// A Line is words on a picture.
type Line struct {
	Kind    Kind   `json:"kind,omitempty"`
	Speaker string `json:"speaker,omitempty"`
	Text    string `json:"text"`
	// At is the centre of the words, and Tail is what the balloon points at. Nil leaves either to rind.
	At   *Point `json:"at,omitempty"`
	Tail *Point `json:"tail,omitempty"`
	// Audio is the user's own recording of the line, as a path from the project's root.
	Audio string `json:"audio,omitempty"`
}

// Spoken reports whether a voice says the line in a video. Titles and sounds are only shown.
func (l Line) Spoken() bool { return l.Kind != Title && l.Kind != Sound }

// A Point is fractions of the picture's width and height, from its top left.
type Point [2]float64

// Index finds a shot by its id, in any letter case.
func (b Board) Index(id string) (int, error) {
	at := slices.IndexFunc(b.Shots, func(s Shot) bool { return strings.EqualFold(s.ID, strings.TrimSpace(id)) })
	if at >= 0 {
		return at, nil
	}
	ids := make([]string, len(b.Shots))
	for i, s := range b.Shots {
		ids[i] = s.ID
	}
	return 0, fmt.Errorf("there is no shot %q; the shots are: %s", id, strings.Join(ids, ", "))
}

// Media returns the paths of the board's music, clips and recordings.
func (b Board) Media() []string {
	paths := []string{b.Music}
	for _, shot := range b.Shots {
		paths = append(paths, shot.Clip)
		for _, line := range shot.Lines {
			paths = append(paths, line.Audio)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// SplitLook parts "bao:raincoat" into the character and the look, which may be empty.
func SplitLook(member string) (character, look string) {
	character, look, _ = strings.Cut(strings.ReplaceAll(member, "：", ":"), ":")
	return strings.TrimSpace(character), strings.TrimSpace(look)
}

// Script returns a shot's words as plain lines, each after its speaker.
func (s Shot) Script() []string {
	var script []string
	for _, line := range s.Lines {
		text := strings.Join(strings.Fields(line.Text), " ")
		switch {
		case line.Speaker != "" && line.Kind == Thought:
			text = line.Speaker + " (thinking): " + text
		case line.Speaker != "":
			text = line.Speaker + ": " + text
		}
		script = append(script, text)
	}
	return script
}
