package checkpoint

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"strings"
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

// parseIndex reads versions 2 to 4 of git's index. It stops at what it doesn't
// understand: a file that it misses counts as untracked, and is copied.
func parseIndex(data []byte, idSize int) gitIndex {
	const headerSize, statSize, extendedFlag = 12, 40, 0x4000
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return gitIndex{}
	}
	number := binary.BigEndian.Uint32
	moment := func(at []byte) int64 { return int64(number(at))*1e9 + int64(number(at[4:])) }
	version, count := number(data[4:]), min(number(data[8:]), uint32(len(data)/statSize))
	index := gitIndex{files: make(map[string]indexEntry, count), folders: map[string]bool{}}
	rest, path := data[headerSize:], ""
	for range count {
		fixed := statSize + idSize + 2
		if len(rest) < fixed+2 {
			break
		}
		entry := indexEntry{changed: moment(rest), modified: moment(rest[8:]), size: number(rest[36:]), id: objectID(rest[statSize:])}
		if binary.BigEndian.Uint16(rest[fixed-2:])&extendedFlag != 0 {
			fixed += 2
		}
		shared := ""
		if version == 4 {
			dropped, size := offsetVarint(rest[fixed:])
			if dropped > len(path) {
				break
			}
			shared = path[:len(path)-dropped]
			fixed += size
		}
		name, _, ended := bytes.Cut(rest[fixed:], []byte{0})
		size := fixed + len(name) + 1
		if version != 4 {
			size = (size + 7) &^ 7
		}
		if !ended || size > len(rest) {
			break
		}
		path = shared + string(name)
		for _, part := range [][]byte{[]byte(path), rest[24:28], rest[statSize : statSize+idSize]} { // its name, mode and id
			index.sum = crc32.Update(index.sum, crc32.IEEETable, part)
		}
		rest = rest[size:]
		index.add(path, entry)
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

// offsetVarint reads git's number of variable length, of at most three bytes.
func offsetVarint(data []byte) (value, size int) {
	for _, b := range data[:min(len(data), 3)] {
		size++
		value = value<<7 | int(b&0x7f)
		if b&0x80 == 0 {
			break
		}
		value++
	}
	return value, size
}
