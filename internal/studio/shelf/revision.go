package shelf

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
)

// ErrChanged refuses an edit that was made to an earlier state of a record.
var ErrChanged = errors.New("it was changed meanwhile, by the agent or in another window")

// Revision names the state of a record, or of a part of one. An editor is given it with the record, and sends it back with an edit.
func Revision[T any](record T) string {
	text, _ := json.Marshal(record) // records are read from JSON
	return fmt.Sprintf("%.12x", sha256.Sum256(text))
}

// Unchanged fails with [ErrChanged] unless a record is as the editor saw it. The caller holds the record's lock until it has written.
func Unchanged[T any](what string, record T, seen string) error {
	if Revision(record) != seen {
		return fmt.Errorf("%s was not saved: %w", what, ErrChanged)
	}
	return nil
}
