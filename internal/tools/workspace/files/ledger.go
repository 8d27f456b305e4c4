package files

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
	return entry{hash: string(data[1:]), read: data[0] == 'r'}
}

func (l ledger) put(rel string, e entry) error {
	// Entries have one length, so there is no need to truncate, which is slow.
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
	_, err = file.WriteString(kind + e.hash)
	return errors.Join(err, file.Close())
}

func (l ledger) forget(rel string) { _ = os.Remove(l.file(rel)) }
