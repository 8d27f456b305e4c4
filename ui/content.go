package ui

import "encoding/json"

// TextProps describe plain text.
type TextProps struct {
	Value     string `json:"value"`
	Size      Size   `json:"size,omitempty"`
	Weight    Weight `json:"weight,omitempty"`
	Color     Color  `json:"color,omitempty"`
	Align     Align  `json:"align,omitempty"`
	ClassName string `json:"className,omitempty"`
}

// HeadingProps describe a heading.
type HeadingProps struct {
	Value string `json:"value"`
	Level int    `json:"level,omitempty" enum:"1 2 3 4 5 6"`
	Color Color  `json:"color,omitempty"`
	Align Align  `json:"align,omitempty"`
}

// MarkdownProps describe Markdown text.
type MarkdownProps struct {
	Value string `json:"value"`
	Size  Size   `json:"size,omitempty"`
	Color Color  `json:"color,omitempty"`
}

// StreamingTextProps describe the joined text of all events of a type; Markdown is on unless set.
type StreamingTextProps struct {
	EventType string `json:"eventType"`
	Size      Size   `json:"size,omitempty"`
	Weight    Weight `json:"weight,omitempty"`
	Color     Color  `json:"color,omitempty"`
	Align     Align  `json:"align,omitempty"`
	Markdown  *bool  `json:"markdown,omitempty"`
}

// BadgeProps describe a small tag.
type BadgeProps struct {
	Label   string `json:"label"`
	Variant string `json:"variant,omitempty" enum:"primary secondary success danger warning outline"`
	Size    Size   `json:"size,omitempty"`
}

// ImageProps describe a picture.
type ImageProps struct {
	Src       string `json:"src"`
	Alt       string `json:"alt,omitempty"`
	Width     Length `json:"width,omitempty"`
	Height    Length `json:"height,omitempty"`
	Radius    Radius `json:"radius,omitempty"`
	ObjectFit string `json:"objectFit,omitempty" enum:"cover contain fill"`
	GroupID   string `json:"groupId,omitempty"`
}

// VideoProps describe a video; its controls show unless set.
type VideoProps struct {
	Src         string `json:"src"`
	Poster      string `json:"poster,omitempty"`
	AutoPlay    bool   `json:"autoPlay,omitempty"`
	Controls    *bool  `json:"controls,omitempty"`
	Loop        bool   `json:"loop,omitempty"`
	Muted       bool   `json:"muted,omitempty"`
	AspectRatio string `json:"aspectRatio,omitempty" enum:"16/9 4/3 1/1 9/16"`
	Width       Length `json:"width,omitempty"`
	Height      Length `json:"height,omitempty"`
	Radius      Radius `json:"radius,omitempty"`
}

// IconProps describe an icon, by its Lucide name.
type IconProps struct {
	Name  string `json:"name"`
	Size  Length `json:"size,omitempty"`
	Color Color  `json:"color,omitempty"`
}

// ChartProps describe a chart of one series.
type ChartProps struct {
	Data         []Point `json:"data"`
	ChartType    string  `json:"chartType,omitempty" enum:"bar line area pie"`
	Title        string  `json:"title,omitempty"`
	Height       Length  `json:"height,omitempty"`
	ShowValues   bool    `json:"showValues,omitempty"`
	ShowGrid     bool    `json:"showGrid,omitempty"`
	ShowTooltips bool    `json:"showTooltips,omitempty"`
}

// A Point is one value of a chart.
type Point struct {
	Label string  `json:"label"`
	Value float64 `json:"value"`
	Color Color   `json:"color,omitempty"`
}

// ThreadProps describe a whole chat pane, whose composer sends user:text.
type ThreadProps struct {
	Placeholder string          `json:"placeholder,omitempty"`
	Messages    json.RawMessage `json:"messages,omitempty"`
	AutoFocus   bool            `json:"autoFocus,omitempty"`
}

func (TextProps) nodeType() string          { return "text" }
func (HeadingProps) nodeType() string       { return "heading" }
func (MarkdownProps) nodeType() string      { return "markdown" }
func (StreamingTextProps) nodeType() string { return "streamingText" }
func (BadgeProps) nodeType() string         { return "badge" }
func (ImageProps) nodeType() string         { return "image" }
func (VideoProps) nodeType() string         { return "video" }
func (IconProps) nodeType() string          { return "icon" }
func (ChartProps) nodeType() string         { return "chart" }
func (ThreadProps) nodeType() string        { return "thread" }
