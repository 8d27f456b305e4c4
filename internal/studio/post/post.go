// Package post computes a post from an episode's storyboard: its lettered
// pages, caption and alt text, in a folder that is ready to publish.
package post

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/artifact"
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

// CheckFormat says why a series can't be lettered here, such as a font that only a teammate has.
func CheckFormat(home shelf.Home, in space.Space) error {
	format, err := FormatOf(home, in)
	if err == nil && in.Font != "" {
		_, err = format.Letterer(nil)
	}
	return err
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
	video          *keptVideo
}

type page struct {
	pages.Page
	name, alt string
	// staged is the file that holds the PNG.
	staged string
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

// compose leaves the pages' bytes in the folder stage, so that a long episode takes no more memory than a short one.
func (p *post) compose(ctx context.Context, format pages.Format, stage string) error {
	staged := func(made pages.Page) string { return filepath.Join(stage, artifact.Hash([]byte(made.Shots[0]))) }
	composed, err := pages.ComposeEach(ctx, panelsOf(pictured(p.takes)), format, func(made *pages.Page) error {
		data := made.PNG
		made.PNG = nil
		return os.WriteFile(staged(*made), data, 0o600)
	})
	if err != nil {
		return err
	}
	p.layout = format.Layout
	digits := max(2, len(fmt.Sprint(len(composed))))
	for i, made := range composed {
		shown := slices.DeleteFunc(slices.Clone(p.takes), func(t take) bool { return !slices.Contains(made.Shots, t.shot.ID) })
		p.pages = append(p.pages, page{made, fmt.Sprintf("%0*d.png", digits, i+1), altText(shown, p.title), staged(made)})
	}
	return nil
}

// files returns what the post's folder holds, pages first.
func (p *post) files(withPDF bool) ([]file, error) {
	var files []file
	var alts []string
	for _, page := range p.pages {
		files = append(files, file{name: page.name, from: page.staged})
		alts = append(alts, page.name+"\n"+page.alt+"\n")
	}
	caption := file{name: "caption.txt"}
	if p.caption != "" {
		caption.data = []byte(p.caption + "\n")
	}
	alt := file{name: "alt.txt", data: []byte(strings.Join(alts, "\n"))}
	files = append(files, caption, alt, file{name: "index.html", data: p.sheet(withPDF)})
	if p.video != nil {
		files = append(files, p.video.files...)
	}
	if !withPDF {
		return files, nil
	}
	pdf, err := p.pdf()
	return append(files, file{name: pdfName, data: pdf}), err
}

func (p *post) pdf() ([]byte, error) {
	composed := make([]pages.Page, len(p.pages))
	for i, page := range p.pages {
		var err error
		composed[i] = page.Page
		composed[i].PNG, err = os.ReadFile(page.staged)
		if err != nil {
			return nil, err
		}
	}
	return pages.PDF(composed, p.title)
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
