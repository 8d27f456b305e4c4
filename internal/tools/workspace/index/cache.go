package index

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// After its header, the cache has a record for each folder, ended by two
// slashes. A record's fields end in NUL, which no name can hold: the folder's
// path, its subfolders with slashes between them, and each file's name, size,
// time, kind and symbols. Shallow folders come first, so that the first map can
// use a large cache before all of it is read.
const (
	cacheHeader    = "rind index 1\n"
	endOfRecord    = "//"
	maxCacheBytes  = 256 << 20
	minCachedFiles = 200
)

func (x *Index) cachePath() string { return filepath.Join(x.config.StateDir, "index") }

func (x *Index) save() error {
	if !x.unsaved {
		return nil
	}
	data := []byte(cacheHeader)
	for _, f := range shallowFirst(x.snapshot()) {
		data = fmt.Appendf(data, "%s\x00%s\x00", f.prefix, strings.Join(f.subfolders, "/"))
		for _, file := range f.files {
			data = fmt.Appendf(data, "%s\x00%d\x00%d\x00%d\x00%s\x00", file.name, file.size, file.modified, file.kind, file.symbols)
		}
		data = append(data, endOfRecord...)
	}
	err := disk.Write(x.cachePath(), data, 0o600)
	x.unsaved = err != nil
	return err
}

func (x *Index) load() {
	cache, err := disk.Open(x.cachePath())
	if err != nil {
		return
	}
	defer cache.Close()
	readCache(cache, func(f *folder) bool {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.folders[f.prefix] = f
		return x.ctx.Err() == nil
	})
	x.known.Store(x.folder("") != nil)
}

// readCache yields folders up to the first damage, each after its parent.
func readCache(cache io.Reader, yield func(*folder) bool) {
	header := make([]byte, len(cacheHeader))
	if _, err := io.ReadFull(cache, header); err != nil || string(header) != cacheHeader {
		return
	}
	records := bufio.NewScanner(io.LimitReader(cache, maxCacheBytes))
	records.Buffer(make([]byte, 64<<10), maxCacheBytes)
	records.Split(func(data []byte, _ bool) (int, []byte, error) {
		if at := bytes.Index(data, []byte(endOfRecord)); at >= 0 {
			return at + len(endOfRecord), data[:at], nil
		}
		return 0, nil, nil
	})
	expected := map[string]bool{"": true}
	for records.Scan() {
		f := parseFolder(records.Text())
		if f == nil || !expected[f.prefix] || !yield(f) {
			return
		}
		delete(expected, f.prefix)
		for _, name := range f.subfolders {
			expected[f.prefix+name+"/"] = true
		}
	}
}

// parseFolder returns nil for a damaged record.
func parseFolder(record string) *folder {
	sound := true
	field := func() (value string) {
		value, record, _ = strings.Cut(record, "\x00")
		return value
	}
	number := func() int64 {
		n, err := strconv.ParseInt(field(), 10, 64)
		sound = sound && err == nil
		return n
	}
	f := &folder{prefix: field(), subfolders: strings.FieldsFunc(field(), func(r rune) bool { return r == '/' })}
	f.files = make([]file, strings.Count(record, "\x00")/5)
	for i := range f.files {
		f.files[i] = file{name: field(), size: number(), modified: number(), kind: kind(number()), symbols: field()}
		sound = sound && !notAName(f.files[i].name)
	}
	if !sound || slices.ContainsFunc(f.subfolders, notAName) {
		return nil
	}
	return f
}

func notAName(name string) bool {
	return name == "" || name == "." || name == ".." || strings.ContainsRune(name, '/') || strings.ContainsRune(name, filepath.Separator)
}
