package index

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/disk"
	"github.com/rind/rind/internal/workspace/content"
)

// The cache is a run of fields, each ended by a NUL, which no name can hold:
// the header, then for each folder its prefix, its subfolders with slashes
// between them and its number of files, and for each file its name, size, time,
// kind and symbols. It is read without copying, so a large one loads in time for the first map.
const (
	cacheHeader    = "rind index 1"
	maxCacheBytes  = 256 << 20
	minCachedFiles = 200
)

func (x *Index) cachePath() string { return filepath.Join(x.config.StateDir, "index") }

func (x *Index) save() error {
	if !x.unsaved {
		return nil
	}
	data := []byte(cacheHeader + "\x00")
	for _, f := range x.snapshot() {
		data = fmt.Appendf(data, "%s\x00%s\x00%d\x00", f.prefix, strings.Join(f.subfolders, "/"), len(f.files))
		for _, file := range f.files {
			data = fmt.Appendf(data, "%s\x00%d\x00%d\x00%d\x00%s\x00", file.name, file.size, file.modified, file.kind, file.symbols)
		}
	}
	err := disk.Write(x.cachePath(), data, 0o600)
	x.unsaved = err != nil
	return err
}

// load takes what the cache holds, if it is sound.
func (x *Index) load() {
	data, _, err := content.Read(x.cachePath(), maxCacheBytes)
	if err != nil {
		return
	}
	if folders := parseCache(string(data)); folders != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.folders = folders
	}
}

// parseCache returns nil for a cache that is damaged or of another version.
func parseCache(data string) map[string]*folder {
	sound := true
	field := func() (value string) {
		value, rest, ended := strings.Cut(data, "\x00")
		data, sound = rest, sound && ended
		return value
	}
	number := func() int64 {
		n, err := strconv.ParseInt(field(), 10, 64)
		sound = sound && err == nil
		return n
	}
	if field() != cacheHeader {
		return nil
	}
	folders := map[string]*folder{}
	for sound && data != "" {
		f := &folder{prefix: field()}
		f.subfolders = strings.FieldsFunc(field(), func(r rune) bool { return r == '/' })
		count := number()
		if count < 0 || count > int64(len(data)/8) || slices.ContainsFunc(f.subfolders, notAName) {
			return nil
		}
		f.files = make([]file, count)
		for i := range f.files {
			f.files[i] = file{name: field(), size: number(), modified: number(), kind: kind(number()), symbols: field()}
			sound = sound && !notAName(f.files[i].name)
		}
		folders[f.prefix] = f
	}
	if !sound {
		return nil
	}
	// Only what hangs from the root is kept: a scan would never remove the rest.
	reached := map[string]*folder{}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		if f := folders[queue[0]]; f != nil && reached[f.prefix] == nil {
			reached[f.prefix] = f
			for _, name := range f.subfolders {
				queue = append(queue, f.prefix+name+"/")
			}
		}
	}
	return reached
}

func notAName(name string) bool {
	return name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/"+string(filepath.Separator))
}
