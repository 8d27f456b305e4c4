package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/words"
)

// maxName is the longest name of a conversation, in characters.
const maxName = 200

// ErrRenamed is wrapped by the error for a conversation that got another name meanwhile.
var ErrRenamed = errors.New("the conversation was renamed meanwhile")

func (s Store) namePath(thread string) string { return s.headPath(thread) + ".name" }

// Name returns what the user has called a conversation, or "".
func (s Store) Name(thread string) string {
	if !safeName(thread) {
		return ""
	}
	name, _ := disk.ReadText(s.namePath(thread)) // most have none
	return words.Line(name)
}

// Rename names a conversation, unless it has a name other than seen. With
// an empty name it goes by its first message again.
func (s Store) Rename(thread, name, seen string) error {
	if err := CheckThread(thread); err != nil {
		return err
	}
	name = words.Line(plaintext.Clean(name))
	if utf8.RuneCountInString(name) > maxName {
		return fmt.Errorf("a conversation's name has at most %d characters; shorten it", maxName)
	}
	path := s.namePath(thread)
	return disk.Lock(filepath.Dir(path), func() error {
		if present := s.Name(thread); present != "" && present != seen {
			return fmt.Errorf("%w, to %q; save again to replace that", ErrRenamed, present)
		}
		return disk.Write(path, []byte(name), 0o600)
	})
}

// Delete removes a conversation's sessions. One that another conversation
// branches off becomes that one's, which would otherwise lose its beginning.
// The caller must hold the conversation's lock.
func (s Store) Delete(thread string) error {
	if err := CheckThread(thread); err != nil {
		return err
	}
	metas, err := s.newestFirst()
	if err != nil {
		return err
	}
	all := slices.Collect(metas)
	heirs := heirsOf(thread, all)
	for _, meta := range all {
		if meta.conversation() != thread {
			continue
		}
		dir := filepath.Join(s.Dir, meta.ID)
		if heir := heirs[meta.ID]; heir != "" {
			err = handOver(dir, heir)
		} else {
			err = os.RemoveAll(dir)
		}
		if err != nil {
			return err
		}
	}
	for _, path := range []string{s.namePath(thread), s.headPath(thread)} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (m Meta) conversation() string { return cmp.Or(m.Thread, m.ID) }

// heirsOf maps each session that is read by some conversation besides thread to such a conversation.
func heirsOf(thread string, all []Meta) map[string]string {
	parents := map[string]string{}
	for _, meta := range all {
		parents[meta.ID] = meta.ResumedFrom
	}
	heirs := map[string]string{}
	for _, meta := range all {
		if meta.conversation() == thread {
			continue
		}
		for id := meta.ResumedFrom; id != "" && heirs[id] == ""; id = parents[id] {
			heirs[id] = meta.conversation()
		}
	}
	return heirs
}

func handOver(dir, thread string) error {
	return disk.UpdateJSON(filepath.Join(dir, metaFile), 0o644, func(meta *Meta) error {
		meta.Thread = thread
		return nil
	})
}
