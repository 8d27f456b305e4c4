package files

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A ledger holds the hash of each file as the model last knew it, in a small
// file per path, so that every process sees the same. Nothing is synced: a
// lost entry only makes the model read again.
type ledger struct{ dir string }

// An entry's zero value is for a file that the model has not met.
type entry struct {
	hash string
	// read is unset if the model has only edited the file.
	read bool
	// unread is what its reads have left out.
	unread spans
}

func (l ledger) file(rel string) string {
	sum := sha256.Sum256([]byte(rel))
	return filepath.Join(l.dir, hex.EncodeToString(sum[:16]))
}

func (l ledger) get(rel string) entry {
	data, _ := os.ReadFile(l.file(rel))
	if len(data) == 0 {
		return entry{}
	}
	hash, unread, partial := strings.Cut(string(data[1:]), " ")
	e := entry{hash: hash, read: data[0] == 'r'}
	if partial && json.Unmarshal([]byte(unread), &e.unread) != nil {
		return entry{hash: hash}
	}
	return e
}

func (l ledger) put(rel string, e entry) error {
	// Emptying a file is slow, so the entry is written over the last and then cut to size.
	file, err := os.OpenFile(l.file(rel), os.O_WRONLY|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(l.dir, 0o755)
		if err == nil {
			file, err = os.OpenFile(l.file(rel), os.O_WRONLY|os.O_CREATE, 0o600)
		}
	}
	if err != nil {
		return err
	}
	kind := "e"
	if e.read {
		kind = "r"
	}
	text := kind + e.hash
	if len(e.unread) > 0 {
		unread, _ := json.Marshal(e.unread) // numbers always encode
		text += " " + string(unread)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Truncate(int64(len(text))), file.Close())
}

func (l ledger) forget(rel string) { _ = os.Remove(l.file(rel)) }
