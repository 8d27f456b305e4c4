package storyboard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A shotError is a mistake in one shot.
type shotError struct {
	number int
	id     string
	cause  error
}

func (e *shotError) Error() string {
	if e.id == "" {
		return fmt.Sprintf("shot %d: %v", e.number, e.cause)
	}
	return fmt.Sprintf("shot %d (%.40s): %v", e.number, e.id, e.cause)
}

func inShot(index int, shot Shot, err error) error {
	if err == nil {
		return nil
	}
	return &shotError{index + 1, shot.ID, err}
}

// Tidy fills in what may be left out, evens what may be typed in several ways,
// and returns the first mistake.
func (b *Board) Tidy() error {
	b.Title = strings.TrimSpace(b.Title)
	b.Caption = tidyText(b.Caption)
	b.Hashtags = tidyHashtags(b.Hashtags)
	b.Music = tidyPath(b.Music)
	err := cmp.Or(
		atMost("shots", len(b.Shots), MaxShots), atMost("hashtags", len(b.Hashtags), MaxHashtags),
		short("title", b.Title, MaxTitle), short("caption", b.Caption, MaxCaption),
	)
	if err != nil {
		return err
	}
	if len(b.Shots) == 0 {
		return errors.New(`shots: there are none; write at least one, like {"shots": [{"id": "door", "scene": "..."}]}`)
	}
	for i := range b.Shots {
		shot := &b.Shots[i]
		shot.ID = strings.TrimSpace(shot.ID)
		if shot.ID == "" {
			shot.ID = b.freeID(i + 1)
		}
		if first, _ := b.Index(shot.ID); first != i {
			return inShot(i, *shot, fmt.Errorf("id: shot %d has it too; give each shot its own", first+1))
		}
		if err := shot.tidy(); err != nil {
			return inShot(i, *shot, err)
		}
	}
	return nil
}

func (b Board) freeID(number int) string {
	for ; ; number++ {
		id := fmt.Sprint("shot-", number)
		if _, err := b.Index(id); err != nil {
			return id
		}
	}
}

func (s *Shot) tidy() error {
	s.Scene = tidyText(s.Scene)
	s.Image = tidyPath(s.Image)
	s.Clip = tidyPath(s.Clip)
	s.Characters = tidyNames(s.Characters)
	s.References = tidyNames(s.References)
	if s.Scene == "" && s.Image == "" && s.Clip == "" {
		return errors.New("scene: it is empty; describe the picture, or give an image of your own")
	}
	if strings.ContainsFunc(s.ID, unicode.IsControl) {
		return errors.New("id: it must be one line")
	}
	err := cmp.Or(
		short("id", s.ID, MaxID), short("scene", s.Scene, MaxScene), atMost("lines", len(s.Lines), MaxLines),
		atMost("characters", len(s.Characters), MaxCast), atMost("references", len(s.References), MaxCast),
		s.tidyCamera(),
	)
	if err != nil {
		return err
	}
	if len(s.Lines) == 0 {
		s.Lines = nil
	}
	for i := range s.Lines {
		if err := s.Lines[i].tidy(); err != nil {
			return fmt.Errorf("lines: line %d: %w", i+1, err)
		}
	}
	return nil
}

func (l *Line) tidy() error {
	l.Kind = cmp.Or(Kind(strings.ToLower(strings.TrimSpace(string(l.Kind)))), Speech)
	l.Speaker = strings.TrimSpace(l.Speaker)
	l.Text = tidyText(l.Text)
	l.Audio = tidyPath(l.Audio)
	if !slices.Contains([]Kind{Speech, Thought, Narration, Title, Sound}, l.Kind) {
		return fmt.Errorf("kind: %.40q must be speech, thought, narration, title or sound", l.Kind)
	}
	if l.Text == "" {
		return errors.New("text: it is empty; write the words, or remove the line")
	}
	return cmp.Or(short("text", l.Text, MaxLineText), l.At.check("at"), l.Tail.check("tail"))
}

func (p *Point) check(name string) error {
	inside := func(fraction float64) bool { return fraction >= 0 && fraction <= 1 }
	if p == nil || inside(p[0]) && inside(p[1]) {
		return nil
	}
	return fmt.Errorf("%s: [%v, %v] must be fractions of the picture, from 0 to 1, such as [0.3, 0.15]", name, p[0], p[1])
}

func tidyText(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

func tidyPath(path string) string { return strings.ReplaceAll(strings.TrimSpace(path), `\`, "/") }

// tidyNames keeps an empty list apart from none.
func tidyNames(names []string) []string {
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// tidyHashtags drops the marks, and the spaces that would end a tag. "#a #b" is two tags.
func tidyHashtags(typed []string) (tags []string) {
	for _, item := range typed {
		for tag := range strings.FieldsFuncSeq(item, func(r rune) bool { return r == '#' || r == '＃' }) {
			tag = strings.Join(strings.Fields(tag), "")
			if tag != "" && !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

func atMost(name string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("%s: there are %d, over the limit of %d; remove some", name, count, limit)
	}
	return nil
}

func short(name, text string, limit int) error {
	if length := utf8.RuneCountInString(text); length > limit {
		return fmt.Errorf("%s: it has %d characters, over the limit of %d; shorten it", name, length, limit)
	}
	return nil
}
