package card

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/internal/front/render/markdown"
	"github.com/rind/rind/ui"
)

// minColumn is the least width that a child of a row, or a frame, is drawn in.
const minColumn = 18

// A Pen is what a card is drawn with. All but the Look may be nil.
type Pen struct {
	*cells.Look
	// Focus is the control that has the keyboard.
	Focus *Control
	// Editor draws the text of the field in focus.
	Editor func(width int) []string
	// Image draws a picture, or returns nil.
	Image func(src string, width int) []string

	card *Card
}

// A Spot is where a control, or one option of it, was drawn.
type Spot struct {
	Control *Control
	// Option is the value that a click here picks.
	Option     string
	X, Y, W, H int
}

// A Drawing is lines, and the places of the controls among them.
type Drawing struct {
	Lines []string
	Spots []Spot
}

// Draw returns the card in lines of at most width cells.
func (c *Card) Draw(pen Pen, width int) Drawing {
	pen.card = c
	return pen.part(c.root, width)
}

func (d *Drawing) mark(other Drawing, x, y int) {
	for _, spot := range other.Spots {
		spot.X, spot.Y = spot.X+x, spot.Y+y
		d.Spots = append(d.Spots, spot)
	}
}

// below adds another drawing underneath.
func (d *Drawing) below(other Drawing) {
	d.mark(other, 0, len(d.Lines))
	d.Lines = append(d.Lines, other.Lines...)
}

func (pen *Pen) words(style highlight.Style, text string, width int) Drawing {
	if text == "" {
		return Drawing{}
	}
	return Drawing{Lines: pen.Wrap(style.Paint(plaintext.Clean(text)), width)}
}

func (pen *Pen) part(p part, width int) Drawing {
	switch props := p.props.(type) {
	case ui.CardProps:
		return pen.frame(pen.Faint, props.Title, width, func(width int) Drawing {
			d := pen.words(pen.Muted, props.Subtitle, width)
			d.below(pen.column(p.children, width))
			return d
		})
	case ui.BoxProps:
		if props.Border || p.control != nil {
			return pen.box(p, width)
		}
	case ui.RowProps, ui.DropdownProps:
		return pen.row(p.children, width)
	case ui.ListItemProps:
		return pen.item(p, width)
	case ui.ChartProps:
		return pen.chart(props, width)
	case ui.ImageProps:
		var d Drawing
		if pen.Image != nil {
			d.Lines = pen.Image(props.Src, width)
		}
		d.below(pen.words(pen.Muted, strings.TrimSpace(props.Alt+" "+plaintext.Line(props.Src, 200)), width))
		return d
	default:
		if p.control != nil {
			return pen.control(p.control, width)
		}
		if d := pen.leaf(props, width); d.Lines != nil {
			return d
		}
	}
	return pen.column(p.children, width)
}

func (pen *Pen) leaf(props ui.Props, width int) Drawing {
	switch p := props.(type) {
	case ui.TextProps:
		style := pen.colour(string(p.Color))
		if p.Weight == "bold" || p.Weight == "semibold" {
			style += pen.Bold
		}
		return pen.words(style, p.Value, width)
	case ui.HeadingProps:
		return pen.words(pen.Bold+pen.colour(string(p.Color)), p.Value, width)
	case ui.LabelProps:
		return pen.words(pen.Muted, p.Value, width)
	case ui.MarkdownProps:
		return Drawing{Lines: markdown.Render(pen.Look, p.Value, width)}
	case ui.BadgeProps:
		return pen.words(pen.colour(cmp.Or(p.Variant, "primary")), "("+p.Label+")", width)
	case ui.VideoProps:
		return pen.words(pen.Link, "Video: "+plaintext.Line(p.Src, 200), width)
	case ui.DividerProps:
		return pen.words(pen.Faint, cells.Rule(width), width)
	case ui.SpacerProps:
		return Drawing{Lines: []string{""}}
	case ui.UploadProps:
		return pen.words(pen.Muted, cmp.Or(p.Label, "Upload")+": send the file as @path in a message", width)
	case ui.Custom:
		return pen.words(pen.Muted, "("+p.Type+" can't be shown in a terminal)", width)
	}
	return Drawing{}
}

func (pen *Pen) colour(name string) highlight.Style {
	switch name {
	case "primary", "success":
		return pen.Good
	case "danger":
		return pen.Bad
	case "warning":
		return pen.Warn
	case "info", "link":
		return pen.Link
	case "secondary", "muted", "mutedForeground":
		return pen.Muted
	}
	return ""
}

func (pen *Pen) column(parts []part, width int) Drawing {
	var d Drawing
	for _, p := range parts {
		d.below(pen.part(p, width))
	}
	return d
}

// row shares the width among its children, and flows onto more rows when they don't fit.
func (pen *Pen) row(parts []part, width int) Drawing {
	columns := max(min(len(parts), (width+1)/(minColumn+1)), 1)
	drawings := make([]Drawing, len(parts))
	for i, p := range parts {
		share := (width+1)/columns - 1
		if _, button := p.props.(ui.ButtonProps); button {
			share = width
		}
		drawings[i] = pen.part(p, share)
	}
	return pen.flow(drawings, width)
}

func (pen *Pen) flow(drawings []Drawing, width int) Drawing {
	var all, row Drawing
	x := 0
	for _, d := range drawings {
		w := pen.Widest(d.Lines)
		if w == 0 {
			continue
		}
		if x > 0 && x+w > width {
			all.below(row)
			row, x = Drawing{}, 0
		}
		row.mark(d, x, 0)
		for y, line := range d.Lines {
			if y == len(row.Lines) {
				row.Lines = append(row.Lines, "")
			}
			row.Lines[y] = pen.Fit(row.Lines[y], x) + line
		}
		x += w + 1
	}
	all.below(row)
	return all
}

func (pen *Pen) frame(border highlight.Style, title string, width int, inside func(width int) Drawing) Drawing {
	if width < minColumn {
		d := pen.words(pen.Bold, title, width)
		d.below(inside(width))
		return d
	}
	body := inside(width - 2*cells.FrameInset)
	d := Drawing{Lines: pen.Frame(border, pen.Bold.Paint(plaintext.Line(title, width)), body.Lines, width)}
	d.mark(body, cells.FrameInset, 1)
	return d
}

func (pen *Pen) box(p part, width int) Drawing {
	border, title := pen.Faint, ""
	if p.control != nil && p.control == pen.Focus {
		border, title = pen.Accent, "❯"
	}
	d := pen.frame(border, title, width, func(width int) Drawing { return pen.column(p.children, width) })
	return d.whole(p.control, width)
}

func (pen *Pen) item(p part, width int) Drawing {
	mark := pen.Muted.Paint("• ")
	if p.control != nil {
		mark = pen.Accent.Paint("› ")
		if p.control == pen.Focus {
			mark = (pen.Accent + pen.Reverse).Paint("❯") + " "
		}
	}
	body := pen.row(p.children, width-2)
	d := Drawing{Lines: cells.Hang(mark, "  ", body.Lines)}
	d.mark(body, 2, 0)
	return d.whole(p.control, width)
}

// whole makes all of a drawing a control's spot, behind those already in it.
func (d Drawing) whole(control *Control, width int) Drawing {
	if control != nil {
		d.Spots = append(d.Spots, Spot{Control: control, W: width, H: len(d.Lines)})
	}
	return d
}

// chart draws every kind of chart as bars.
func (pen *Pen) chart(chart ui.ChartProps, width int) Drawing {
	d := pen.words(pen.Bold, chart.Title, width)
	var labels, values []string
	var most float64
	for _, point := range chart.Data {
		labels = append(labels, plaintext.Line(point.Label, max(width/3, 1)))
		values = append(values, strconv.FormatFloat(point.Value, 'g', 10, 64))
		most = max(most, math.Abs(point.Value))
	}
	labelWidth := pen.Widest(labels)
	room := width - labelWidth - pen.Widest(values) - 2
	for i, point := range chart.Data {
		length := 0
		if share := math.Abs(point.Value) / most; share <= 1 { // false for NaN
			length = max(int(math.Round(share*float64(room))), 0)
		}
		bar := cmp.Or(pen.colour(string(point.Color)), pen.Accent).Paint(strings.Repeat("▇", length))
		d.Lines = append(d.Lines, pen.Clip(pen.Fit(labels[i], labelWidth)+" "+bar+" "+pen.Muted.Paint(values[i]), width))
	}
	return d
}
