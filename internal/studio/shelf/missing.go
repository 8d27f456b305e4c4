package shelf

import (
	"fmt"
	"io/fs"
	"strings"
)

// Missing is the error for a record that isn't there. It is [fs.ErrNotExist].
type Missing struct {
	What, Name string
	// Known are the names that are there.
	Known []string
}

func (m *Missing) Error() string {
	const shown = 12
	known := strings.Join(m.Known[:min(len(m.Known), shown)], ", ")
	if len(m.Known) > shown {
		known += fmt.Sprintf(" and %d more", len(m.Known)-shown)
	}
	if known == "" {
		return fmt.Sprintf("there is no %s %.80q, nor any other yet", m.What, m.Name)
	}
	return fmt.Sprintf("there is no %s %.80q; choose from %s", m.What, m.Name, known)
}

func (m *Missing) Unwrap() error { return fs.ErrNotExist }

// NotIn returns the [Missing] error for a record of parent.
func NotIn(parent, what, name string) error {
	known, _ := Names(parent) // only a hint
	return &Missing{What: what, Name: name, Known: known}
}
