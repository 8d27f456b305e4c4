package space

import (
	"bytes"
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

// readJournal gives records that share an id, as OpenMelon's can, one each:
// the second is read as id-2. Lines are only added, so those ids are stable.
func readJournal[T any, R record[T]](s Store, id, file string) ([]T, error) {
	path, err := s.path(id, file)
	if err != nil {
		return nil, err
	}
	records, broken, err := disk.ReadLines[T](path)
	for _, line := range broken {
		s.Skip(fmt.Errorf("%s: line %d is not a sound record; mend or delete it", path, line))
	}
	seen := map[string]bool{"": true}
	for i := range records {
		name, _ := R(&records[i]).identity()
		if *name == "" {
			*name = "line"
		}
		*name = slug.Free(*name, func(free string) bool { return seen[free] })
		seen[*name] = true
	}
	return records, err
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

// setStatus changes the status of a journal's nth sound record and nothing
// else in the file. The caller holds the lock.
func setStatus[T any](s Store, id, file string, n int, status string) error {
	path := filepath.Join(s.Folder(id), file)
	text, err := disk.ReadText(path)
	if err != nil {
		return err
	}
	var out []byte
	for line := range bytes.Lines([]byte(text)) {
		if json.Unmarshal(line, new(T)) == nil {
			if n == 0 {
				line = withStatus(line, status)
			}
			n--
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
