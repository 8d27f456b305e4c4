package shell

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rind/rind/internal/base/disk"
)

const (
	// maxSpool is how much of one command's output is saved, and shown live.
	maxSpool = 8 << 20
	// spoolHeld is how much waits in memory, since most output is never cut and needs no file.
	spoolHeld   = 256 << 10
	spoolPrefix = "output-"
)

// SaveOutputIn names the folder for output that is too long for a result, and
// lets the model read what earlier runs saved there. Call it before the first command.
func (s *Shell) SaveOutputIn(dir string) {
	s.outputDir = dir
	entries, _ := os.ReadDir(dir) // it may never have been made
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasPrefix(entry.Name(), spoolPrefix) {
			s.policy.Attach(filepath.Join(dir, entry.Name()))
		}
	}
}

// A spool keeps a job's clean and redacted output, in a file once that is needed.
type spool struct {
	// dir is empty if there is nowhere to save.
	dir string

	mu   sync.Mutex
	held []byte
	size int
	over bool
	path string
	err  error
}

func (s *spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.over {
		return len(p), nil
	}
	kept := p
	if room := maxSpool - s.size; len(p) > room {
		kept = p[:bytes.LastIndexByte(p[:room], '\n')+1]
		s.over = true
	}
	s.size += len(kept)
	s.held = append(s.held, kept...)
	if len(s.held) > spoolHeld {
		s.flush()
	}
	return len(p), nil
}

func (s *spool) full() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.over
}

func (s *spool) flush() {
	if s.dir != "" && s.err == nil {
		s.err = s.appendHeld()
	}
	s.held = nil
}

func (s *spool) appendHeld() error {
	if s.path == "" {
		s.path = filepath.Join(s.dir, spoolPrefix+strings.ToLower(rand.Text()[:8])+".txt")
		return disk.Create(s.path, s.held, 0o600)
	}
	if info, err := os.Lstat(s.path); err != nil || !info.Mode().IsRegular() {
		return os.ErrNotExist // the command may have removed or replaced it
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(s.held)
	return err
}

// save brings the file up to date. It returns the file, if there is one, and a sentence about it.
func (s *spool) save() (path, note string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flush()
	switch {
	case s.dir == "":
		return "", ""
	case s.err != nil:
		return "", fmt.Sprintf("The whole output could not be saved: %v.", disk.Cause(s.err))
	case s.over:
		return s.path, fmt.Sprintf("The first %d MB of the output, which is the limit, are in %s", maxSpool>>20, s.path)
	}
	return s.path, "The whole output is in " + s.path
}

// A feed passes output on until the spool is full, since cleaning a flood would slow the command down.
type feed struct {
	lines *echo
	spool *spool
	live  *live
	// endless is set when someone reads every line.
	endless bool
	ended   bool
}

func (f *feed) Write(p []byte) (int, error) {
	if f.endless || !f.spool.full() {
		return f.lines.Write(p)
	}
	if !f.ended {
		f.ended = true
		f.lines.discard()
		fmt.Fprintf(f.live, "[live output stops at %d MB; the result has the end]\n", maxSpool>>20)
	}
	return len(p), nil
}
