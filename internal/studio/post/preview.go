package post

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"slices"

	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// Preview makes the page that a shot is on, as an export would. A shot that has no picture yet is lettered on blank paper.
func (x Exporter) Preview(ctx context.Context, in space.Space, board storyboard.Board, shotID string, o Options) (pages.Page, error) {
	format, _, err := x.format(in, space.Episode{}, o)
	if err != nil {
		return pages.Page{}, err
	}
	people := cast{library.Store{Home: x.Home}, map[string]library.Item{}}
	var panels []pages.Panel
	for _, shot := range board.Shots {
		if shot.Image == "" && shot.Clip != "" {
			continue
		}
		t, err := findTake(x.Home, x.Guard, shot)
		if err != nil {
			return pages.Page{}, fmt.Errorf("shot %s: image: %w", shot.ID, err)
		}
		if shot.Image == "" {
			t.panel.Picture = blankPaper()
		}
		people.identify(&t)
		panels = append(panels, t.panel)
	}
	at := slices.IndexFunc(panels, func(p pages.Panel) bool { return p.Shot == shotID })
	if at < 0 {
		return pages.Page{}, fmt.Errorf("the page of shot %.40s: %w", shotID, fs.ErrNotExist)
	}
	return pages.ComposeOne(ctx, panels, format, at)
}

func blankPaper() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 80, 100), color.Palette{color.RGBA{222, 219, 212, 255}})) // memory can't fail
	return file.Bytes()
}
