package checkpoint

import (
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"strings"

	"github.com/rind/rind/internal/base/gitindex"
)

// A gitIndex is what a repository tracks. Paths are from its top, with slashes.
type gitIndex struct {
	files   map[string]indexEntry
	folders map[string]bool
	// sum covers what is staged, and not the times, which `git status` refreshes.
	sum uint32
}

// An indexEntry is a file as it was when git last found it equal to the blob id.
type indexEntry struct {
	modified, changed int64
	size              uint32
	id                objectID
}

// describes reports whether a file is still as git saw it. An index written
// at the very time of the file's last change proves nothing.
func (e indexEntry) describes(file, index stat) bool {
	sameChange := e.changed == file.changed || runtime.GOOS == "windows"
	return sameChange && e.modified == file.modified && int64(e.size) == file.size && file.changed < index.modified
}

// parseIndex reads git's index. A file that it misses counts as untracked, and is copied.
func parseIndex(data []byte, idSize int) gitIndex {
	number := binary.BigEndian.Uint32
	moment := func(at []byte) int64 { return int64(number(at))*1e9 + int64(number(at[4:])) }
	index := gitIndex{files: make(map[string]indexEntry, gitindex.Count(data)), folders: map[string]bool{}}
	for path, fields := range gitindex.Entries(data, idSize) {
		id := fields[gitindex.StatSize:]
		for _, part := range [][]byte{[]byte(path), fields[24:28], id} { // its name, mode and id
			index.sum = crc32.Update(index.sum, crc32.IEEETable, part)
		}
		index.add(path, indexEntry{changed: moment(fields), modified: moment(fields[8:]), size: number(fields[36:]), id: objectID(id)})
	}
	return index
}

func (index gitIndex) add(path string, entry indexEntry) {
	index.files[path] = entry
	for {
		slash := strings.LastIndexByte(path, '/')
		if slash < 0 || index.folders[path[:slash]] {
			return
		}
		path = path[:slash]
		index.folders[path] = true
	}
}
