package ui

// ButtonProps describe a button; in a form, one of Type "submit" sends it.
type ButtonProps struct {
	Label         string  `json:"label"`
	Type          string  `json:"type,omitempty" enum:"button submit reset"`
	Variant       string  `json:"variant,omitempty" enum:"primary secondary success danger outline ghost link"`
	Size          Size    `json:"size,omitempty"`
	Disabled      bool    `json:"disabled,omitempty"`
	Width         Length  `json:"width,omitempty"`
	OnClickAction *Action `json:"onClickAction,omitempty"`
	Justify       Justify `json:"justify,omitempty"`
	Truncate      bool    `json:"truncate,omitempty"`
}

// DropdownProps describe a menu, whose children are its trigger.
type DropdownProps struct {
	Items            []MenuItem `json:"items"`
	ClassName        string     `json:"className,omitempty"`
	TriggerClassName string     `json:"triggerClassName,omitempty"`
}

// A MenuItem is one row of a dropdown.
type MenuItem struct {
	Label         string  `json:"label"`
	Icon          string  `json:"icon,omitempty"`
	OnClickAction *Action `json:"onClickAction,omitempty"`
}

// FormProps describe fields that are sent together.
type FormProps struct {
	OnSubmitAction *Action `json:"onSubmitAction,omitempty"`
	Gap            Space   `json:"gap,omitempty"`
}

// InputProps describe a one-line field.
type InputProps struct {
	Name           string  `json:"name"`
	Label          string  `json:"label,omitempty"`
	Placeholder    string  `json:"placeholder,omitempty"`
	DefaultValue   string  `json:"defaultValue,omitempty"`
	InputType      string  `json:"inputType,omitempty" enum:"text password email number tel url"`
	OnChangeAction *Action `json:"onChangeAction,omitempty"`
	Disabled       bool    `json:"disabled,omitempty"`
	Required       bool    `json:"required,omitempty"`
	Width          Length  `json:"width,omitempty"`
}

// TextareaProps describe a field of several lines.
type TextareaProps struct {
	Name           string  `json:"name"`
	Label          string  `json:"label,omitempty"`
	Placeholder    string  `json:"placeholder,omitempty"`
	DefaultValue   string  `json:"defaultValue,omitempty"`
	Rows           int     `json:"rows,omitempty"`
	OnChangeAction *Action `json:"onChangeAction,omitempty"`
	Disabled       bool    `json:"disabled,omitempty"`
	Required       bool    `json:"required,omitempty"`
	Width          Length  `json:"width,omitempty"`
	OnSubmitAction *Action `json:"onSubmitAction,omitempty"`
	SubmitOnEnter  bool    `json:"submitOnEnter,omitempty"`
}

// SelectProps describe a choice from a list that drops down.
type SelectProps struct {
	Name           string   `json:"name"`
	Options        []Option `json:"options"`
	Label          string   `json:"label,omitempty"`
	DefaultValue   string   `json:"defaultValue,omitempty"`
	Placeholder    string   `json:"placeholder,omitempty"`
	OnChangeAction *Action  `json:"onChangeAction,omitempty"`
	Disabled       bool     `json:"disabled,omitempty"`
	Required       bool     `json:"required,omitempty"`
	Width          Length   `json:"width,omitempty"`
}

// CheckboxProps describe a box to tick; in a form it gives "on" or nothing.
type CheckboxProps struct {
	Name           string  `json:"name"`
	Label          string  `json:"label,omitempty"`
	Checked        bool    `json:"checked,omitempty"`
	OnChangeAction *Action `json:"onChangeAction,omitempty"`
	Disabled       bool    `json:"disabled,omitempty"`
}

// RadioGroupProps describe a choice with every option in view.
type RadioGroupProps struct {
	Name           string      `json:"name"`
	Options        []Option    `json:"options"`
	Label          string      `json:"label,omitempty"`
	DefaultValue   string      `json:"defaultValue,omitempty"`
	Orientation    Orientation `json:"orientation,omitempty"`
	OnChangeAction *Action     `json:"onChangeAction,omitempty"`
	Disabled       bool        `json:"disabled,omitempty"`
}

// An Option is one choice of a select or a radio group.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Disabled bool   `json:"disabled,omitempty"`
}

// ColorPickerProps describe a colour field.
type ColorPickerProps struct {
	Name           string  `json:"name"`
	Label          string  `json:"label,omitempty"`
	DefaultValue   string  `json:"defaultValue,omitempty"`
	OnChangeAction *Action `json:"onChangeAction,omitempty"`
	Disabled       bool    `json:"disabled,omitempty"`
}

// HiddenProps describe a fixed value that its form sends.
type HiddenProps struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// LabelProps describe a field's caption.
type LabelProps struct {
	Value    string `json:"value"`
	Required bool   `json:"required,omitempty"`
	Size     Size   `json:"size,omitempty"`
	Color    Color  `json:"color,omitempty"`
	HTMLFor  string `json:"htmlFor,omitempty"`
}

// UploadProps describe a file picker.
type UploadProps struct {
	Label          string  `json:"label,omitempty"`
	Multiple       bool    `json:"multiple,omitempty"`
	Accept         string  `json:"accept,omitempty"`
	InitialFiles   []Link  `json:"initialFiles,omitempty"`
	OnUploadAction *Action `json:"onUploadAction,omitempty"`
	Mode           string  `json:"mode,omitempty" enum:"append replace"`
	Disabled       bool    `json:"disabled,omitempty"`
}

// A Link is a file that an upload starts with.
type Link struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// ThemeToggleProps describe a switch between light and dark.
type ThemeToggleProps struct {
	Theme string `json:"theme,omitempty" enum:"light dark system"`
}

func (ButtonProps) nodeType() string      { return "button" }
func (DropdownProps) nodeType() string    { return "dropdown" }
func (FormProps) nodeType() string        { return "form" }
func (InputProps) nodeType() string       { return "input" }
func (TextareaProps) nodeType() string    { return "textarea" }
func (SelectProps) nodeType() string      { return "select" }
func (CheckboxProps) nodeType() string    { return "checkbox" }
func (RadioGroupProps) nodeType() string  { return "radioGroup" }
func (ColorPickerProps) nodeType() string { return "colorPicker" }
func (HiddenProps) nodeType() string      { return "hidden" }
func (LabelProps) nodeType() string       { return "label" }
func (UploadProps) nodeType() string      { return "upload" }
func (ThemeToggleProps) nodeType() string { return "themeToggle" }
