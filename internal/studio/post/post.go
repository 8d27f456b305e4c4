// Package post computes a post from an episode's storyboard: its lettered
// pages, caption and alt text, in a folder that is ready to publish.
package post

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// FormatOf returns a series' own format.
func FormatOf(home shelf.Home, in space.Space) (pages.Format, error) {
	format := pages.Format{
		Font: in.Font, Language: in.Language,
		FontsDir: filepath.Join(home.Dir, "fonts"),
	}
	var err error
	format.Size, format.Layout, err = parseShape(in.Size, in.Layout)
	if err != nil {
		return pages.Format{}, fmt.Errorf("the space %s: %w; change it with `rind space set %[1]s`", in.ID, err)
	}
	return format, nil
}

// parseShape spells out the defaults, so that two shapes can be compared.
func parseShape(typedSize, typedLayout string) (pages.Size, pages.Layout, error) {
	size, sizeErr := pages.ParseSize(cmp.Or(typedSize, "instagram"))
	layout, layoutErr := pages.ParseLayout(cmp.Or(typedLayout, string(pages.Pages)))
	return size, layout, cmp.Or(sizeErr, layoutErr)
}

// A post is an episode with its pages composed.
type post struct {
	series         space.Space
	episode        space.Episode
	title, caption string
	layout         pages.Layout
	takes          []take
	pages          []page
}

type page struct {
	pages.Page
	name, alt string
}

// moves names the lines that could not go where the storyboard put them.
func (p page) moves() []string {
	var notes []string
	for i, placements := range p.Placed {
		for line, placed := range placements {
			if placed.Note != "" {
				notes = append(notes, fmt.Sprintf("shot %s: line %d: %s", p.Shots[i], line+1, placed.Note))
			}
		}
	}
	return notes
}

func (p *post) compose(ctx context.Context, format pages.Format) error {
	composed, err := pages.Compose(ctx, panelsOf(p.takes), format)
	if err != nil {
		return err
	}
	p.layout = format.Layout
	digits := max(2, len(fmt.Sprint(len(composed))))
	for i, made := range composed {
		shown := slices.DeleteFunc(slices.Clone(p.takes), func(t take) bool { return !slices.Contains(made.Shots, t.shot.ID) })
		p.pages = append(p.pages, page{made, fmt.Sprintf("%0*d.png", digits, i+1), altText(shown, p.title)})
	}
	return nil
}

// files returns what the post's folder holds, pages first.
func (p *post) files(withPDF bool) ([]file, error) {
	var files []file
	var composed []pages.Page
	var alts []string
	for _, page := range p.pages {
		files = append(files, file{page.name, page.PNG})
		composed = append(composed, page.Page)
		alts = append(alts, page.name+"\n"+page.alt+"\n")
	}
	caption := file{name: "caption.txt"}
	if p.caption != "" {
		caption.data = []byte(p.caption + "\n")
	}
	files = append(files, caption, file{"alt.txt", []byte(strings.Join(alts, "\n"))}, file{"index.html", p.sheet(withPDF)})
	if !withPDF {
		return files, nil
	}
	pdf, err := pages.PDF(composed, p.title)
	return append(files, file{pdfName, pdf}), err
}

const pdfName = "episode.pdf"

// captionOf adds the hashtags that the caption doesn't have yet.
func captionOf(board storyboard.Board, title string) string {
	caption := cmp.Or(board.Caption, title)
	present := regexp.MustCompile(`#[\pL\pM\pN_]+`).FindAllString(caption, -1)
	var tags []string
	for _, tag := range board.Hashtags {
		if !slices.ContainsFunc(present, func(other string) bool { return strings.EqualFold(other, "#"+tag) }) {
			tags = append(tags, "#"+tag)
		}
	}
	return strings.TrimSpace(caption + "\n\n" + strings.Join(tags, " "))
}
