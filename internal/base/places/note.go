package places

// An Outcome is what became of a part of the set-up.
type Outcome int

const (
	// Taken is in force.
	Taken Outcome = iota
	// Skipped is left out by design.
	Skipped
	// Failed is left out though its author would expect it to hold, so the user is warned.
	Failed
)

// A Note says what became of a file, or of a part of one.
type Note struct {
	Outcome Outcome
	// File is as [Places.Name] gives it.
	File string
	// Detail says how it is used, or why it isn't and then, after a semicolon, what to try.
	Detail string
}

// String names the file first.
func (n Note) String() string {
	if n.Detail == "" {
		return n.File
	}
	return n.File + ": " + n.Detail
}

// Warnings returns a sentence for each note that failed.
func Warnings(notes []Note) []string {
	var warnings []string
	for _, note := range notes {
		if note.Outcome == Failed {
			warnings = append(warnings, note.String())
		}
	}
	return warnings
}
