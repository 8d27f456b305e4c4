package lettering

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// Text is shaped once at this size, and measured in ems.
const shapingSize = 1024

func ems(v fixed.Int26_6) float64 { return float64(v) / 64 / shapingSize }

// A text is a line's words with a face, a direction and a width for each character.
type text struct {
	runes   []rune
	runs    []run
	offsets []float64 // offsets[i] is the width of runes[:i]
	leading float64
	rtl     bool
}

// A run has one face, script and direction.
type run struct {
	shaping.Input
	level int // of the bidirectional algorithm
}

// tidy composes accents, makes each stretch of white space one space, and keeps the line breaks.
func tidy(words string) []rune {
	words = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n").Replace(norm.NFC.String(words))
	rows := strings.Split(strings.TrimSpace(words), "\n")
	for i, row := range rows {
		fields := strings.FieldsFunc(row, func(r rune) bool { return r == ' ' || unicode.IsControl(r) })
		rows[i] = strings.Join(fields, " ")
	}
	return []rune(strings.Join(rows, "\n"))
}

func invisible(r rune) bool {
	return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

func (l *Letterer) shape(words string) (*text, error) {
	t := &text{runes: tidy(words), leading: 1.14}
	lang := languageOfLine(words, l.language)
	t.rtl = startsRightToLeft(t.runes, lang)
	faces, err := l.chooseFaces(t.runes, lang)
	if err != nil {
		return nil, err
	}
	for start := 0; start < len(t.runes); {
		end := start
		for end < len(t.runes) && t.runes[end] != '\n' {
			end++
		}
		t.runs = append(t.runs, splitRuns(t.runes, start, end, faces, lang)...)
		start = end + 1
	}
	t.offsets = make([]float64, len(t.runes)+1)
	for _, r := range t.runs {
		for _, glyph := range l.shaper.Shape(r.Input).Glyphs {
			at := glyph.TextIndex()
			if glyph.GlyphID == 0 && !invisible(t.runes[at]) {
				return nil, missingGlyph(t.runes[at])
			}
			_, drawable := r.Face.GlyphDataOutline(glyph.GlyphID)
			if !drawable && !invisible(t.runes[at]) {
				return nil, fmt.Errorf("the font %q can't draw %q; choose another font", r.Face.Describe().Family, t.runes[at])
			}
			t.offsets[at+1] += ems(glyph.Advance)
			// Tall scripts and stacked accents need more room between rows.
			above := ems(glyph.YBearing+glyph.YOffset) - baseline
			below := baseline - ems(glyph.YBearing+glyph.YOffset+glyph.Height)
			t.leading = max(t.leading, above+below, min(1.7, above+0.64), min(1.7, below+0.56))
		}
	}
	if slices.ContainsFunc(t.runes, isCJK) {
		t.leading = max(t.leading, 1.3)
	}
	for i := range t.runes {
		t.offsets[i+1] += t.offsets[i]
	}
	return t, nil
}

// chooseFaces gives each rune a face. A word keeps to one face where one has all of it.
func (l *Letterer) chooseFaces(runes []rune, lang string) ([]*font.Face, error) {
	faces := make([]*font.Face, len(runes))
	inWord := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Cf) && !isCJK(r) }
	// Latin words look alike only if they all come from one face.
	latin := l.fonts.find(slices.DeleteFunc(slices.Clone(runes), func(r rune) bool { return !unicode.Is(unicode.Latin, r) }), lang)
	for start := 0; start < len(runes); {
		end := start + 1
		for end < len(runes) && (inWord(runes[start]) && inWord(runes[end]) || unicode.IsMark(runes[end])) {
			end++
		}
		word := slices.DeleteFunc(slices.Clone(runes[start:end]), invisible)
		whole := latin
		if latin == nil || !covers(latin.Cmap, word) {
			whole = l.fonts.find(word, lang)
		}
		for i := start; i < end; i++ {
			switch {
			case invisible(runes[i]) && i > 0:
				faces[i] = faces[i-1]
			case whole != nil || invisible(runes[i]):
				faces[i] = whole
			default:
				faces[i] = l.fonts.find(runes[i:i+1], lang)
			}
			if faces[i] == nil && !invisible(runes[i]) {
				return nil, missingGlyph(runes[i])
			}
			if faces[i] == nil {
				faces[i] = l.fonts.first[0]
			}
		}
		start = end
	}
	matchPunctuation(runes, faces)
	return faces, nil
}

// matchPunctuation sets punctuation in the face of the words around it: a Chinese ellipsis is wider and higher than a Latin one.
func matchPunctuation(runes []rune, faces []*font.Face) {
	letter := slices.IndexFunc(runes, unicode.IsLetter)
	if letter < 0 {
		return
	}
	for i, r := range runes {
		if unicode.IsLetter(r) {
			letter = i
		}
		if unicode.In(r, unicode.Punct, unicode.Digit) && covers(faces[letter].Cmap, runes[i:i+1]) {
			faces[i] = faces[letter]
		}
	}
}

type oneFace struct{ face *font.Face }

func (o oneFace) ResolveFace(rune) *font.Face { return o.face }

// splitRuns cuts the paragraph runes[start:end] wherever its direction, script or face changes.
func splitRuns(runes []rune, start, end int, faces []*font.Face, lang string) []run {
	if start == end {
		return nil
	}
	whole := shaping.Input{Text: runes, RunStart: start, RunEnd: end, Size: fixed.I(shapingSize), Language: language.NewLanguage(lang)}
	base := bidi.LeftToRight
	if startsRightToLeft(runes[start:end], lang) {
		base = bidi.RightToLeft
		whole.Direction = di.DirectionRTL
	}
	levels := make([]int, len(runes))
	directions := new(bidi.Paragraph).Segment(runes[start:end], base)
	for i := range directions.NumRuns() {
		part := directions.Run(i)
		for at := part.Start; at < part.End; at++ {
			levels[start+at] = int(part.Level)
		}
	}
	var runs []run
	for _, part := range new(shaping.Segmenter).Split(whole, oneFace{faces[start]}) {
		for at := part.RunStart; at < part.RunEnd; at++ {
			if at == part.RunStart || faces[at] != faces[at-1] || levels[at] != levels[at-1] {
				next := run{part, levels[at]}
				next.RunStart = at
				next.Face = faces[at]
				runs = append(runs, next)
			}
			runs[len(runs)-1].RunEnd = at + 1
		}
	}
	return runs
}

// visualRuns returns the runs of a row from left to right.
func (t *text) visualRuns(r row) []run {
	var runs []run
	deepest := 0
	for _, part := range t.runs {
		part.RunStart = max(part.RunStart, r.start)
		part.RunEnd = min(part.RunEnd, r.end)
		if part.RunStart < part.RunEnd {
			runs = append(runs, part)
			deepest = max(deepest, part.level)
		}
	}
	for level := deepest; level > 0; level-- {
		for start := 0; start < len(runs); start++ {
			end := start
			for end < len(runs) && runs[end].level >= level {
				end++
			}
			slices.Reverse(runs[start:end])
			start = end
		}
	}
	return runs
}

// baseline is how far under the middle of a row its letters stand, in ems.
const baseline = 0.34

// outline returns the letters of a row in ems, from the middle of its left edge.
func (l *Letterer) outline(t *text, r row) path {
	l.mu.Lock()
	defer l.mu.Unlock()
	var letters path
	x := 0.0
	for _, part := range t.visualRuns(r) {
		unit := 1 / float64(part.Face.Upem())
		for _, glyph := range l.shaper.Shape(part.Input).Glyphs {
			origin := point{x + ems(glyph.XOffset), baseline - ems(glyph.YOffset)}
			x += ems(glyph.Advance)
			if glyph.GlyphID == 0 {
				continue // shape lets through only white space that the face lacks
			}
			drawn, _ := part.Face.GlyphDataOutline(glyph.GlyphID)
			letters = append(letters, flatten(drawn).mapped(func(p point) point { return origin.add(point{p.x, -p.y}.mul(unit)) })...)
		}
	}
	return letters
}
