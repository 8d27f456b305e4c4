package server

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rind/rind/internal/base/disk"
)

// The files in a thread's folder.
const (
	recordFile = "thread.json"
	eventsFile = "events.jsonl"
	cancelFile = "cancel"
)

// NewFileStore returns a store that keeps a folder for each thread under dir,
// which it makes when first needed. Processes on one machine can share it.
func NewFileStore(dir string) Store { return fileStore{dir} }

type fileStore struct{ dir string }

// path keeps ids apart on file systems that ignore letter case, and clear of
// the names that Windows reserves.
func (f fileStore) path(id, file string) string {
	var name strings.Builder
	name.WriteString("t-")
	for _, c := range []byte(id) {
		if c >= 'A' && c <= 'Z' {
			name.WriteByte('+')
		}
		name.WriteByte(c)
	}
	return filepath.Join(f.dir, name.String(), file)
}

func (f fileStore) Claim(_ context.Context, id string, cancel func()) (Claim, error) {
	if !ValidThreadID(id) {
		return nil, fmt.Errorf("thread id %q is malformed", id)
	}
	if err := os.MkdirAll(f.path(id, ""), 0o700); err != nil {
		return nil, err
	}
	c := &fileClaim{store: f, id: id, lock: flock.New(f.path(id, disk.LockName)), released: make(chan struct{})}
	if held, err := c.lock.TryLock(); !held {
		return nil, cmp.Or(err, ErrBusy)
	}
	if err := c.open(); err != nil {
		return nil, errors.Join(err, c.lock.Close())
	}
	go c.watch(cancel)
	return c, nil
}

func (f fileStore) Cancel(_ context.Context, id string) error {
	if err := os.WriteFile(f.path(id, cancelFile), nil, 0o600); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f fileStore) Thread(_ context.Context, id string) (Thread, error) {
	record, err := readRecord(f.path(id, recordFile))
	return record.Thread, err
}

func readRecord(path string) (Record, error) {
	var record Record
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return record, ErrNotFound
	} else if err != nil {
		return record, err
	}
	if err := json.Unmarshal(text, &record); err != nil {
		return record, fmt.Errorf("%s: %w", path, err)
	}
	return record, nil
}

// Threads leaves out a thread that can't be read, so that it doesn't hide the rest.
func (f fileStore) Threads(_ context.Context, limit int) ([]Thread, error) {
	folders, err := os.ReadDir(f.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var threads []Thread
	for _, folder := range folders {
		if record, err := readRecord(filepath.Join(f.dir, folder.Name(), recordFile)); err == nil {
			threads = append(threads, record.Thread)
		}
	}
	slices.SortFunc(threads, func(a, b Thread) int { return b.Updated.Compare(a.Updated) })
	return threads[:min(limit, len(threads))], nil
}

// Events stops before a line that has no end: it is being written, or was torn by a crash.
func (f fileStore) Events(_ context.Context, id string, after int) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		file, err := os.Open(f.path(id, eventsFile))
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				yield(nil, err)
			}
			return
		}
		defer file.Close()
		lines := bufio.NewReaderSize(file, 64<<10)
		for n := 1; ; n++ {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				}
				return
			}
			if n > after && !yield(line[:len(line)-1], nil) {
				return
			}
		}
	}
}

type fileClaim struct {
	store    fileStore
	id       string
	lock     *flock.Flock
	log      *os.File
	size     int64
	record   Record
	count    int
	released chan struct{}
}

func (c *fileClaim) open() (err error) {
	c.record, err = readRecord(c.store.path(c.id, recordFile))
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if err := os.Remove(c.store.path(c.id, cancelFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for event, err := range c.store.Events(context.Background(), c.id, 0) {
		if err != nil {
			return err
		}
		c.count++
		c.size += int64(len(event)) + 1
	}
	c.log, err = os.OpenFile(c.store.path(c.id, eventsFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := c.log.Truncate(c.size); err != nil {
		return errors.Join(err, c.log.Close())
	}
	return nil
}

func (c *fileClaim) watch(cancel func()) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-c.released:
			return
		case <-ticker.C:
			if _, err := os.Stat(c.store.path(c.id, cancelFile)); err == nil {
				cancel()
			}
		}
	}
}

func (c *fileClaim) Stored() (Record, int) { return c.record, c.count }

func (c *fileClaim) Write(_ context.Context, events []json.RawMessage, record *Record) error {
	var lines []byte
	for _, event := range events {
		lines = append(append(lines, event...), '\n')
	}
	n, err := c.log.WriteAt(lines, c.size)
	c.size += int64(n)
	if err != nil || record == nil {
		return err
	}
	if err := c.log.Sync(); err != nil {
		return err
	}
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return disk.Write(c.store.path(c.id, recordFile), text, 0o600)
}

// Discard removes the thread, and ends the claim in place of Release.
func (c *fileClaim) Discard(ctx context.Context) error {
	// Windows removes no open file, so the folder goes after the claim.
	err := c.log.Truncate(0)
	if err == nil {
		err = os.RemoveAll(c.store.path(c.id, recordFile))
	}
	if err := errors.Join(err, c.Release(ctx)); err != nil {
		return err
	}
	return os.RemoveAll(c.store.path(c.id, ""))
}

func (c *fileClaim) Release(context.Context) error {
	close(c.released)
	return errors.Join(c.log.Close(), c.lock.Close())
}
