package ui

// Card returns a titled panel.
func Card(title string, children ...Node) Node { return New(CardProps{Title: title}, children...) }

// Row lays children out side by side.
func Row(children ...Node) Node { return New(RowProps{}, children...) }

// Col lays children out one above another.
func Col(children ...Node) Node { return New(ColProps{}, children...) }

// Box returns a plain container.
func Box(children ...Node) Node { return New(BoxProps{}, children...) }

// Spacer returns empty space.
func Spacer(size Space) Node { return New(SpacerProps{Size: size}) }

// Divider returns a horizontal rule.
func Divider() Node { return New(DividerProps{}) }

// Float lays children over their parent, at a position such as "top-right".
func Float(position string, children ...Node) Node {
	return New(FloatProps{Position: position}, children...)
}

// Sticky keeps children at the top of the view.
func Sticky(children ...Node) Node { return New(StickyProps{Top: Pixels(0)}, children...) }

// List returns a list of [ListItem] nodes.
func List(items ...Node) Node { return New(ListProps{}, items...) }

// ListItem returns an item of a list. onClick may be nil.
func ListItem(onClick *Action, children ...Node) Node {
	return New(ListItemProps{OnClickAction: onClick}, children...)
}

// Popover shows children when trigger is pressed.
func Popover(trigger Node, children ...Node) Node {
	return New(PopoverProps{Trigger: &trigger}, children...)
}

// Text returns plain text.
func Text(value string) Node { return New(TextProps{Value: value}) }

// Heading returns a heading of level 1 to 6.
func Heading(level int, value string) Node { return New(HeadingProps{Value: value, Level: level}) }

// Markdown returns formatted text.
func Markdown(value string) Node { return New(MarkdownProps{Value: value}) }

// StreamingText shows the joined text of all events of a type.
func StreamingText(eventType string) Node { return New(StreamingTextProps{EventType: eventType}) }

// Badge returns a small tag.
func Badge(label string) Node { return New(BadgeProps{Label: label}) }

// Image returns a picture, with text for those who can't see it.
func Image(src, alt string) Node { return New(ImageProps{Src: src, Alt: alt}) }

// Video returns a video player.
func Video(src string) Node { return New(VideoProps{Src: src}) }

// Icon returns an icon by its Lucide name.
func Icon(name string) Node { return New(IconProps{Name: name}) }

// Chart returns a bar chart.
func Chart(title string, data ...Point) Node { return New(ChartProps{Title: title, Data: data}) }

// Thread returns a whole chat pane.
func Thread() Node { return New(ThreadProps{}) }

// Button returns a button that sends an action.
func Button(label string, onClick *Action) Node {
	return New(ButtonProps{Label: label, OnClickAction: onClick})
}

// Submit returns the button that sends the form it is in.
func Submit(label string) Node { return New(ButtonProps{Label: label, Type: "submit"}) }

// Dropdown returns a menu that opens from trigger.
func Dropdown(trigger Node, items ...MenuItem) Node { return New(DropdownProps{Items: items}, trigger) }

// Form sends onSubmit with the values of the fields under it. It needs a [Submit] button.
func Form(onSubmit *Action, children ...Node) Node {
	return New(FormProps{OnSubmitAction: onSubmit}, children...)
}

// Input returns a one-line field.
func Input(name, label string) Node { return New(InputProps{Name: name, Label: label}) }

// Textarea returns a field of several lines.
func Textarea(name, label string) Node { return New(TextareaProps{Name: name, Label: label}) }

// Select returns a choice from a list that drops down.
func Select(name, label string, options ...Option) Node {
	return New(SelectProps{Name: name, Label: label, Options: options})
}

// Checkbox returns a box to tick.
func Checkbox(name, label string) Node { return New(CheckboxProps{Name: name, Label: label}) }

// RadioGroup returns a choice with every option in view.
func RadioGroup(name, label string, options ...Option) Node {
	return New(RadioGroupProps{Name: name, Label: label, Options: options})
}

// ColorPicker returns a colour field.
func ColorPicker(name, label string) Node { return New(ColorPickerProps{Name: name, Label: label}) }

// Hidden returns a fixed value for its form to send.
func Hidden(name, value string) Node { return New(HiddenProps{Name: name, Value: value}) }

// Label returns a field's caption.
func Label(value string) Node { return New(LabelProps{Value: value}) }

// Upload returns a file picker that sends onUpload with the files.
func Upload(label string, onUpload *Action) Node {
	return New(UploadProps{Label: label, OnUploadAction: onUpload})
}

// ThemeToggle returns a switch between light and dark.
func ThemeToggle() Node { return New(ThemeToggleProps{}) }
