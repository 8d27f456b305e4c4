package ui

// Frame is the sizing that rows, columns and boxes share.
type Frame struct {
	Padding  Space   `json:"padding,omitempty"`
	Width    Length  `json:"width,omitempty"`
	MaxWidth Length  `json:"maxWidth,omitempty"`
	Height   Length  `json:"height,omitempty"`
	Flex     float64 `json:"flex,omitempty"`
	Overflow string  `json:"overflow,omitempty" enum:"hidden visible scroll auto"`
	Group    bool    `json:"group,omitempty"`
}

// CardProps describe a titled panel.
type CardProps struct {
	Title      string `json:"title,omitempty"`
	Subtitle   string `json:"subtitle,omitempty"`
	Background Color  `json:"background,omitempty"`
	Padding    Space  `json:"padding,omitempty"`
	Radius     Radius `json:"radius,omitempty"`
	Shadow     Shadow `json:"shadow,omitempty"`
	Streaming  bool   `json:"streaming,omitempty"`
	Group      bool   `json:"group,omitempty"`
}

// RowProps describe children side by side.
type RowProps struct {
	Frame
	Align       Align   `json:"align,omitempty"`
	Justify     Justify `json:"justify,omitempty"`
	Gap         Space   `json:"gap,omitempty"`
	Wrap        Wrap    `json:"wrap,omitempty"`
	Background  Color   `json:"background,omitempty"`
	Border      bool    `json:"border,omitempty"`
	BorderColor Color   `json:"borderColor,omitempty"`
	Radius      Radius  `json:"radius,omitempty"`
	Shadow      Shadow  `json:"shadow,omitempty"`
}

// ColProps describe children one above another.
type ColProps RowProps

// BoxProps describe a plain container, which may be clicked.
type BoxProps struct {
	Frame
	Background        Color   `json:"background,omitempty"`
	Border            bool    `json:"border,omitempty"`
	BorderColor       Color   `json:"borderColor,omitempty"`
	Radius            Radius  `json:"radius,omitempty"`
	Shadow            Shadow  `json:"shadow,omitempty"`
	Margin            Space   `json:"margin,omitempty"`
	PaddingVertical   Space   `json:"paddingVertical,omitempty"`
	PaddingHorizontal Space   `json:"paddingHorizontal,omitempty"`
	MarginVertical    Space   `json:"marginVertical,omitempty"`
	MarginHorizontal  Space   `json:"marginHorizontal,omitempty"`
	OnClickAction     *Action `json:"onClickAction,omitempty"`
}

// SpacerProps describe empty space.
type SpacerProps struct {
	Size      Space       `json:"size,omitempty"`
	Direction Orientation `json:"direction,omitempty"`
}

// DividerProps describe a rule.
type DividerProps struct {
	Orientation Orientation `json:"orientation,omitempty"`
	Color       Color       `json:"color,omitempty"`
	Margin      Space       `json:"margin,omitempty"`
}

// FloatProps describe children laid over their parent.
type FloatProps struct {
	Position    string `json:"position,omitempty" enum:"top-left top-center top-right bottom-left bottom-center bottom-right left-center right-center center"`
	OffsetX     Space  `json:"offsetX,omitempty"`
	OffsetY     Space  `json:"offsetY,omitempty"`
	ShowOnHover bool   `json:"showOnHover,omitempty"`
}

// StickyProps describe children that stay in view while the page scrolls.
type StickyProps struct {
	Top        Length `json:"top,omitempty"`
	Bottom     Length `json:"bottom,omitempty"`
	Left       Length `json:"left,omitempty"`
	Right      Length `json:"right,omitempty"`
	ZIndex     int    `json:"zIndex,omitempty"`
	Background Color  `json:"background,omitempty"`
	Padding    Space  `json:"padding,omitempty"`
	Width      Length `json:"width,omitempty"`
	MaxWidth   Length `json:"maxWidth,omitempty"`
}

// ListProps describe a list of items.
type ListProps struct {
	Padding Space  `json:"padding,omitempty"`
	Gap     Space  `json:"gap,omitempty"`
	Width   Length `json:"width,omitempty"`
}

// ListItemProps describe an item of a list, which may be clicked.
type ListItemProps struct {
	OnClickAction *Action `json:"onClickAction,omitempty"`
	Gap           Space   `json:"gap,omitempty"`
	Padding       Space   `json:"padding,omitempty"`
	Background    Color   `json:"background,omitempty"`
	Radius        Radius  `json:"radius,omitempty"`
	Align         Align   `json:"align,omitempty"`
	Truncate      bool    `json:"truncate,omitempty"`
}

// PopoverProps describe children that appear when Trigger is pressed.
type PopoverProps struct {
	Trigger     *Node   `json:"trigger,omitempty"`
	Side        string  `json:"side,omitempty" enum:"top right bottom left"`
	Align       Align   `json:"align,omitempty"`
	SideOffset  float64 `json:"sideOffset,omitempty"`
	AlignOffset float64 `json:"alignOffset,omitempty"`
	Modal       bool    `json:"modal,omitempty"`
}

func (CardProps) nodeType() string     { return "card" }
func (RowProps) nodeType() string      { return "row" }
func (ColProps) nodeType() string      { return "col" }
func (BoxProps) nodeType() string      { return "box" }
func (SpacerProps) nodeType() string   { return "spacer" }
func (DividerProps) nodeType() string  { return "divider" }
func (FloatProps) nodeType() string    { return "float" }
func (StickyProps) nodeType() string   { return "sticky" }
func (ListProps) nodeType() string     { return "list" }
func (ListItemProps) nodeType() string { return "listItem" }
func (PopoverProps) nodeType() string  { return "popover" }
