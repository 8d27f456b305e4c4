package space

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/slug"
)

// The JSON Lines files of a space.
const (
	decisionsFile   = "decisions.jsonl"
	feedbackFile    = "feedback.jsonl"
	memoryFile      = "memory.jsonl"
	compactionsFile = "compactions.jsonl"
)

// A record is a line of a journal.
type record[T any] interface {
	*T
	identity() (id *string, created *time.Time)
}

// A journal is a file's records, each once, and what its lines say of them.
type journal[T any] struct {
	records []T
	// By record: the id that it is read with, and the id and status in the file.
	ids, storedIDs, storedStatuses []string
	// recordOf gives, for each sound line, the position of its record.
	recordOf []int
}

// statusOf returns a record's status, for a kind that has one.
func statusOf[T any](record *T) *string {
	switch r := any(record).(type) {
	case *Decision:
		return &r.Status
	case *MemoryItem:
		return &r.Status
	}
	return new("")
}

// lateness orders statuses as a record passes through them.
func lateness(status string) int {
	return slices.Index([]string{Rejected, Superseded, Promoted}, status)
}

// loadJournal reads lines that differ only in status, as a union merge leaves
// them, as one record with the later status. Other records that share an id, as
// OpenMelon's can, get one each: the second is read as id-2.
func loadJournal[T any, R record[T]](s Store, id, file string) (journal[T], error) {
	var j journal[T]
	path, err := s.path(id, file)
	if err != nil {
		return j, err
	}
	lines, broken, err := disk.ReadLines[T](path)
	for _, line := range broken {
		s.Skip(fmt.Errorf("%s: line %d is not a sound record; mend or delete it", path, line))
	}
	positions := map[string]int{}
	seen := map[string]bool{"": true}
	for _, line := range lines {
		state := status(*statusOf(&line), "")
		*statusOf(&line) = ""
		content, _ := json.Marshal(line) // what was read from JSON encodes
		at, repeated := positions[string(content)]
		if !repeated {
			at = len(j.records)
			positions[string(content)] = at
			name, _ := R(&line).identity()
			j.storedIDs = append(j.storedIDs, *name)
			*name = slug.Free(cmp.Or(*name, "line"), func(free string) bool { return seen[free] })
			seen[*name] = true
			j.ids = append(j.ids, *name)
			j.records = append(j.records, line)
			j.storedStatuses = append(j.storedStatuses, state)
		}
		if lateness(state) > lateness(j.storedStatuses[at]) {
			j.storedStatuses[at] = state
		}
		*statusOf(&j.records[at]) = j.storedStatuses[at]
		j.recordOf = append(j.recordOf, at)
	}
	return j, err
}

func readJournal[T any, R record[T]](s Store, id, file string) ([]T, error) {
	j, err := loadJournal[T, R](s, id, file)
	return j.records, err
}

func indexOf[T any, R record[T]](records []T, id string) int {
	return slices.IndexFunc(records, func(r T) bool {
		name, _ := R(&r).identity()
		return *name == id
	})
}

func idsOf[T any, R record[T]](records []T) []string {
	ids := make([]string, len(records))
	for i := range records {
		name, _ := R(&records[i]).identity()
		ids[i] = *name
	}
	return ids
}

// appendJournal dates a record, gives it an id if it has none, and stores it.
// The caller holds the lock.
func appendJournal[T any, R record[T]](s Store, id, file, prefix string, added R) error {
	records, err := readJournal[T, R](s, id, file)
	if err != nil {
		return err
	}
	taken := idsOf[T, R](records)
	name, created := added.identity()
	if created.IsZero() {
		*created = time.Now().UTC()
	}
	if *name == "" {
		*name = slug.Free(prefix+"-"+slug.Stamp(*created), func(free string) bool { return slices.Contains(taken, free) })
	} else if slices.Contains(taken, *name) {
		return fmt.Errorf("the id %s is taken in %s; choose another, or give none", *name, file)
	}
	return disk.AppendLine(filepath.Join(s.Folder(id), file), added)
}

// setStatus changes the status of the records at some positions, and nothing
// else in the file. The caller holds the lock.
func setStatus[T any, R record[T]](s Store, id, file, status string, positions ...int) error {
	s.Warn = nil // the caller has read the file
	j, err := loadJournal[T, R](s, id, file)
	if err != nil {
		return err
	}
	path := filepath.Join(s.Folder(id), file)
	text, err := disk.ReadText(path)
	if err != nil {
		return err
	}
	var out []byte
	rest := j.recordOf
	for line := range bytes.Lines([]byte(text)) {
		if len(rest) > 0 && json.Unmarshal(line, new(T)) == nil {
			if slices.Contains(positions, rest[0]) {
				line = withStatus(line, status)
			}
			rest = rest[1:]
		}
		out = append(out, line...)
	}
	return disk.Write(path, out, 0o644)
}

// withStatus splices a status into a line that is valid JSON.
func withStatus(line []byte, status string) []byte {
	value := []byte(strconv.Quote(status))
	decoder := json.NewDecoder(bytes.NewReader(line))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return line
	}
	from, to, comma := 0, 0, ""
	for decoder.More() {
		key, _ := decoder.Token()
		var old json.RawMessage
		if decoder.Decode(&old) != nil {
			return line
		}
		if name, _ := key.(string); strings.EqualFold(name, "status") {
			to = int(decoder.InputOffset())
			from = to - len(old)
		}
		comma = ","
	}
	if to == 0 {
		from = bytes.LastIndexByte(line, '}')
		to = from
		value = append([]byte(comma+`"status":`), value...)
	}
	return slices.Concat(line[:from], value, line[to:])
}
