// Package gitindex reads versions 2 to 4 of git's index file, without starting git.
package gitindex

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// StatSize is the length of an entry's times, mode and size, which its id follows.
const StatSize = 40

const (
	headerSize   = 12
	extendedFlag = 0x4000
)

// Count returns the most entries that data may hold.
func Count(data []byte) int {
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return 0
	}
	return int(min(binary.BigEndian.Uint32(data[8:]), uint32(len(data)/StatSize)))
}

// Entries yields each path in order, with its fields up to the end of its id.
// It stops at what it doesn't understand.
func Entries(data []byte, idSize int) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		count := Count(data)
		if count == 0 {
			return
		}
		version := binary.BigEndian.Uint32(data[4:])
		rest, path := data[headerSize:], ""
		for range count {
			fixed := StatSize + idSize + 2
			if len(rest) < fixed+2 {
				return
			}
			if binary.BigEndian.Uint16(rest[fixed-2:])&extendedFlag != 0 {
				fixed += 2
			}
			shared := ""
			if version == 4 {
				dropped, size := offsetVarint(rest[fixed:])
				if dropped > len(path) {
					return
				}
				shared = path[:len(path)-dropped]
				fixed += size
			}
			name, _, ended := bytes.Cut(rest[fixed:], []byte{0})
			size := fixed + len(name) + 1
			if version != 4 {
				size = (size + 7) &^ 7
			}
			path = shared + string(name)
			if !ended || size > len(rest) || !yield(path, rest[:StatSize+idSize]) {
				return
			}
			rest = rest[size:]
		}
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
