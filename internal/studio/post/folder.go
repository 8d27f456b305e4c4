package post

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/shelf"
)

// editedName is the subfolder for the user's files that an export would have overwritten.
const editedName = "edited"

// A file has data, or is a copy of the one at from.
type file struct {
	name string
	data []byte
	from string
}

func (f file) write(path string) error {
	if f.from != "" {
		return disk.Copy(f.from, path, 0o644)
	}
	return disk.Write(path, f.data, 0o644)
}

// A receipt says what rind wrote into a folder, so that it replaces nothing else.
type receipt struct {
	// Episode is "SPACE/EPISODE", and Source a hash of its words and pictures.
	Episode string `json:"episode"`
	Source  string `json:"source"`
	// VideoSource is the hash of the video's [recipe]. Later exports leave the video in place.
	VideoSource string `json:"video_source,omitempty"`
	// Files has the fingerprint of each file, by name.
	Files map[string]string `json:"files"`
}

func readReceipt(dir string) receipt {
	found, err := disk.ReadJSON[receipt](filepath.Join(dir, shelf.ExportReceipt))
	if err != nil {
		return receipt{} // without one, all that is there counts as the user's
	}
	return found
}

// fingerprint ignores a text's line endings, which git may rewrite.
func (f file) fingerprint() (string, error) {
	isText := slices.Contains([]string{".txt", ".html", ".srt", ".vtt"}, filepath.Ext(f.name))
	var err error
	switch {
	case f.from != "" && !isText:
		return artifact.HashFile(f.from)
	case f.from != "":
		f.data, err = disk.ReadFile(f.from, shelf.MaxFile)
	}
	if isText {
		f.data = bytes.ReplaceAll(f.data, []byte("\r\n"), []byte("\n"))
	}
	return artifact.Hash(f.data), err
}

// usable reports whether a folder is new, empty or an earlier export of the episode.
func usable(dir, episode string) bool {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return false
	}
	return !shelf.Occupied(dir) || readReceipt(dir).Episode == episode
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// replace makes files the export in dir, for a caller that holds the lock. It
// returns where it moved the user's files that were in the way.
func replace(dir string, files []file, fresh receipt) (moved []string, err error) {
	fresh.Files = map[string]string{}
	for _, f := range files {
		fresh.Files[f.name], err = f.fingerprint()
		if err != nil {
			return nil, err
		}
	}
	old := readReceipt(dir)
	staying := map[string]string{}
	if fresh.Files[videoName] == "" && old.Files[videoName] != "" {
		fresh.VideoSource = old.VideoSource
		for _, name := range videoFiles() {
			staying[name] = old.Files[name]
			delete(old.Files, name)
		}
	}
	moved, err = makeWay(dir, old, fresh)
	if err != nil {
		return moved, err
	}
	maps.Copy(fresh.Files, staying)
	text, err := humanjson.Indent(fresh)
	if err != nil {
		return moved, err
	}
	// A first export claims its folder at once, and a later one keeps the old
	// receipt until it is done. Either can then be run again after a kill.
	at := len(files)
	if old.Episode != fresh.Episode {
		at = 0
	}
	for _, f := range slices.Insert(slices.Clone(files), at, file{name: shelf.ExportReceipt, data: text}) {
		path := filepath.Join(dir, f.name)
		if isLink(path) {
			return moved, errors.New(path + " is a link, which an export won't write through; remove it")
		}
		if err := f.write(path); err != nil {
			return moved, err
		}
	}
	return moved, nil
}

// makeWay removes what only the old export had, and moves aside what the user changed.
func makeWay(dir string, old, fresh receipt) (moved []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		was, will := old.Files[name], fresh.Files[name]
		if was == "" && will == "" {
			continue
		}
		path := filepath.Join(dir, name)
		switch {
		case !entry.Type().IsRegular() || !holdsEither(path, was, will):
			path, err = setAside(dir, name)
			moved = append(moved, path)
		case will == "":
			err = os.Remove(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return moved, nil
}

func holdsEither(path string, fingerprints ...string) bool {
	found, err := file{name: path, from: path}.fingerprint()
	return err == nil && slices.Contains(fingerprints, found)
}

func setAside(dir, name string) (string, error) {
	parent := filepath.Join(dir, editedName)
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", err
	}
	if isLink(parent) {
		return "", errors.New(parent + " must be a plain folder, to keep your changed " + name + "; rename it")
	}
	ext := filepath.Ext(name)
	stem := slug.Free(strings.TrimSuffix(name, ext), func(stem string) bool { return disk.Exists(filepath.Join(parent, stem+ext)) })
	path := filepath.Join(parent, stem+ext)
	return path, disk.Rename(filepath.Join(dir, name), path)
}

// outdated returns the folders beside dir that hold the episode as it was before a change.
func outdated(dir string, fresh receipt) []string {
	var found []string
	parent := filepath.Dir(dir)
	names, _ := shelf.Names(parent) // only a hint
	for _, name := range names {
		other := readReceipt(filepath.Join(parent, name))
		if other.Episode == fresh.Episode && other.Source != fresh.Source {
			found = append(found, filepath.Join(parent, name))
		}
	}
	return found
}
