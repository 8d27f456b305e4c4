package session

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/llm"
)

// A Session is the folder that one sitting writes. The folder is made when
// there is something to keep. It is safe for concurrent use.
type Session struct {
	store Store

	mu   sync.Mutex
	meta Meta
	logs map[string]*disk.Log
	seq  int
	// held are the entries that came before anything worth a folder.
	held []Entry
	// prompted is whether the chain's messages open with a system prompt already.
	prompted bool
	trace    trace
	// parentSize is how large the session that this one continues was when it was read.
	parentSize int64
}

// Begin starts a session in a thread, after a chain that may be the zero Chain.
func (s Store) Begin(thread string, after Chain) *Session {
	meta := Meta{Version: openMelonVersion, Format: formatVersion, ProjectID: s.ProjectID, Thread: thread}
	if s.ProjectID == "" {
		meta.WorkspaceRoot = s.Root
	}
	if after.last.ID != "" {
		meta.ResumedFrom, meta.ResumedSeq, meta.Intent = after.last.ID, &after.seq, after.last.Intent
	}
	return &Session{store: s, meta: meta, logs: map[string]*disk.Log{}, prompted: after.last.ID != "", parentSize: after.size}
}

// SetModel names the model in meta.json, if that is yet to be written.
func (s *Session) SetModel(provider, model string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.meta.Provider, s.meta.Model = provider, model
}

// Newest returns the id and folder of the chain's newest session: this one,
// or, until it has a folder, the one that it continues. Both may be empty.
func (s *Session) Newest() (id, dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id = cmp.Or(s.meta.ID, s.meta.ResumedFrom)
	if id == "" {
		return "", ""
	}
	return id, filepath.Join(s.store.Dir, id)
}

// Started reports whether the session has a folder of its own yet.
func (s *Session) Started() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.meta.ID != ""
}

// Stale reports whether the session has yet to store anything, and the one that
// it continues has grown since it was read.
func (s *Session) Stale() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.meta.ID == "" && s.meta.ResumedFrom != "" && s.store.size(s.meta.ResumedFrom) != s.parentSize
}

// Folder returns the session's own id and folder, which it makes if need be.
func (s *Session) Folder() (id, dir string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.create()
	return s.meta.ID, s.dir(), err
}

func (s *Session) dir() string { return filepath.Join(s.store.Dir, s.meta.ID) }

func (s *Session) create() error {
	if s.meta.ID != "" {
		return nil
	}
	meta := s.meta
	var random [4]byte
	_, _ = rand.Read(random[:]) // never fails
	meta.StartedAt = time.Now().UTC()
	meta.ID = slug.Stamp(meta.StartedAt) + "-" + hex.EncodeToString(random[:])
	text, err := humanjson.Indent(meta)
	if err != nil {
		return err
	}
	if err := disk.WriteFast(filepath.Join(s.store.Dir, meta.ID, metaFile), text, 0o644); err != nil {
		return err
	}
	if err := disk.WriteFast(s.store.headPath(meta.Thread), []byte(meta.ID), 0o644); err != nil {
		return err
	}
	s.meta = meta
	return nil
}

// Append stores an entry.
func (s *Session) Append(e Entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.meta.ID == "" && s.canWait(e) {
		s.held = append(s.held, e)
		return nil
	}
	if s.meta.ID == "" && e.Message != nil && e.Message.Role == llm.RoleUser {
		s.meta.Intent = plaintext.Head(e.Message.Content, 2000)
	}
	if err := s.create(); err != nil {
		return err
	}
	for len(s.held) > 0 {
		if err := s.write(s.held[0]); err != nil {
			return err
		}
		s.held = s.held[1:]
	}
	if err := s.write(e); err != nil {
		return err
	}
	s.traceEntry(e.Entry)
	return nil
}

// canWait reports whether an entry is not worth a folder by itself.
func (s *Session) canWait(e Entry) bool {
	if e.Reset != nil && e.Reset.Prefix != "" {
		return true
	}
	onlySetsUp := e.Reset != nil || e.Notes != nil && e.Message == nil
	return onlySetsUp && s.meta.ResumedFrom == ""
}

func (s *Session) write(e Entry) error {
	s.seq++
	r := record{Entry: e.Entry, Marks: e.Marks, Seq: s.seq}
	r.Entry.Message, r.Shown = nil, nil
	if e.Reset != nil && e.Task == "" {
		if err := s.writePrompt(*e.Reset); err != nil {
			return err
		}
	}
	if e.Message == nil {
		return s.append(journalFile, r)
	}
	r.Message = &line{Message: *e.Message, Marks: e.Marks, Shown: relocate(e.Shown, s.store.relative)}
	if s := e.Shown; s != nil && s.Content == nil && s.Summary+s.Diff+s.Needs == "" && len(s.Images)+len(s.Artifacts) == 0 {
		r.Message.Shown = nil
	}
	for _, image := range e.Message.Images {
		sum := sha256.Sum256(image.Data)
		file := "previews/" + hex.EncodeToString(sum[:12]) + "." + filepath.Base(image.MIME)
		if err := disk.WriteFast(filepath.Join(s.dir(), file), image.Data, 0o600); err != nil {
			return err
		}
		r.Message.Images = append(r.Message.Images, preview{image.MIME, file, image.Source})
	}
	if e.Task != "" {
		return s.append(journalFile, r)
	}
	r.Message.Seq = s.seq
	return s.append(messagesFile, r.Message)
}

// writePrompt puts the system prompt where OpenMelon expects it: first in a
// conversation, and again after it is cleared.
func (s *Session) writePrompt(reset agent.Reset) error {
	s.prompted = s.prompted && !reset.Clear
	if s.prompted || reset.System == "" {
		return nil
	}
	s.prompted = true
	return s.append(messagesFile, line{Message: llm.Message{Role: roleSystem, Content: reset.System}})
}

func (s *Session) append(name string, record any) error {
	if s.logs[name] == nil {
		log, err := disk.OpenLog(filepath.Join(s.dir(), name), 0o600)
		if err != nil {
			return err
		}
		s.logs[name] = log
	}
	return s.logs[name].Append(record)
}

// Claim takes an approval's id. The claim lies outside the session, so that it
// holds against every other resume of it.
func (s *Session) Claim(id string) (bool, error) {
	sum := sha256.Sum256([]byte(id))
	err := disk.Create(filepath.Join(s.store.State, "claims", hex.EncodeToString(sum[:16])), nil, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	return err == nil, err
}

// A summary says how a session's last run ended.
type summary struct {
	ID         string    `json:"id"`
	Finished   bool      `json:"finished"`
	Summary    string    `json:"summary"`
	Artifacts  []string  `json:"artifacts"`
	FinishedAt time.Time `json:"finished_at"`
}

// Finish ends a run: it writes summary.json, flushes the session to the device
// and closes its files, which the next entry opens again.
func (s *Session) Finish(completed bool, text string, artifacts []string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.logs) == 0 {
		return nil
	}
	var errs []error
	for name, log := range s.logs {
		if name == messagesFile || name == journalFile {
			errs = append(errs, log.Sync())
		}
		errs = append(errs, log.Close())
	}
	clear(s.logs)
	artifacts = relocate(&agent.Shown{Artifacts: artifacts}, s.store.relative).Artifacts
	data, err := humanjson.Indent(summary{s.meta.ID, completed, text, artifacts, time.Now().UTC()})
	if err == nil {
		err = disk.WriteFast(filepath.Join(s.dir(), summaryFile), data, 0o600)
	}
	return cmp.Or(append(errs, err)...)
}

// Export writes a conversation's messages to a new file, as messages.jsonl holds them.
func Export(path string, entries []Entry) error {
	if _, err := os.Lstat(path); err == nil {
		return errors.New(path + " exists already; pick another name")
	}
	log, err := disk.OpenLog(path, 0o600)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.Message != nil && e.Task == "" && err == nil {
			l := line{Message: *e.Message}
			l.Replay = nil
			for _, image := range e.Message.Images {
				l.Images = append(l.Images, preview{MIME: image.MIME, Source: image.Source})
			}
			err = log.Append(l)
		}
	}
	return errors.Join(err, log.Close())
}
