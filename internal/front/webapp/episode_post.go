package webapp

import (
	"image"
	"mime"
	"net/http"

	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/storyboard"
)

func optionsOf(r *http.Request) post.Options {
	return post.Options{Size: r.FormValue("size"), Layout: r.FormValue("layout"), PDF: r.FormValue("pdf") == "true"}
}

// A pageView is a page as it will be exported, with where its words are.
type pageView struct {
	PNG    []byte      `json:"png"`
	Width  int         `json:"width"`
	Height int         `json:"height"`
	Panels []panelView `json:"panels"`
}

// An area is left, top, width and height, in fractions of the page.
type area [4]float64

type panelView struct {
	Shot  string `json:"shot"`
	Frame area   `json:"frame"`
	// Picture is where the whole picture would lie, of which the frame shows a part. A line's at and tail are fractions of it.
	Picture area       `json:"picture"`
	Lines   []lineView `json:"lines"`
}

type lineView struct {
	Box  area              `json:"box"`
	At   storyboard.Point  `json:"at"`
	Tail *storyboard.Point `json:"tail,omitempty"`
	Note string            `json:"note,omitempty"`
}

func (s *Site) page(r *http.Request) (pageView, error) {
	e, err := s.episode(r)
	if err != nil {
		return pageView{}, err
	}
	page, err := e.posts.Preview(r.Context(), e.series, e.board, r.FormValue("shot"), optionsOf(r))
	if err != nil {
		return pageView{}, err
	}
	v := pageView{PNG: page.PNG, Width: page.Size.Width, Height: page.Size.Height}
	onPage := func(box image.Rectangle) area {
		width, height := float64(v.Width), float64(v.Height)
		return area{float64(box.Min.X) / width, float64(box.Min.Y) / height, float64(box.Dx()) / width, float64(box.Dy()) / height}
	}
	for i, frame := range page.Frames {
		panel := panelView{Shot: page.Shots[i], Frame: onPage(frame.Bounds), Lines: []lineView{}}
		width, height := panel.Frame[2]/frame.Shown.Width, panel.Frame[3]/frame.Shown.Height
		panel.Picture = area{panel.Frame[0] - frame.Shown.Left*width, panel.Frame[1] - frame.Shown.Top*height, width, height}
		for _, placed := range page.Placed[i] {
			panel.Lines = append(panel.Lines, lineView{onPage(placed.Box), placed.At, placed.Tail, placed.Note})
		}
		v.Panels = append(v.Panels, panel)
	}
	return v, nil
}

func (s *Site) zip(w http.ResponseWriter, r *http.Request) {
	e, err := s.episode(r)
	if err != nil {
		refuse(w, statusOf(err, http.StatusInternalServerError), err.Error())
		return
	}
	out := &zipDownload{w: w, name: e.series.ID + "-" + e.record.ID + ".zip"}
	err = e.posts.Zip(r.Context(), e.series, e.record, optionsOf(r), out)
	switch {
	case err != nil && out.begun:
		panic(http.ErrAbortHandler) // so that the browser doesn't save half an archive
	case err != nil:
		refuse(w, http.StatusUnprocessableEntity, err.Error())
	}
}

// A zipDownload sends its headers with its first bytes, until when the request can still be refused.
type zipDownload struct {
	w     http.ResponseWriter
	name  string
	begun bool
}

func (d *zipDownload) Write(data []byte) (int, error) {
	if !d.begun {
		d.w.Header().Set("Content-Type", "application/zip")
		d.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
		d.begun = true
	}
	return d.w.Write(data)
}
