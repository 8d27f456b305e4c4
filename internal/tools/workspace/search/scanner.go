package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/tools/workspace/content"
)

// blockSize keeps the text in the processor's cache while it is searched.
const blockSize = 64 << 10

// A scanner finds a pattern's lines in one file after another. It is for one goroutine.
type scanner struct {
	machine *automaton
	filter  prefilter
	buffer  []byte
}

func newScanner(p *pattern) *scanner {
	return &scanner{machine: newAutomaton(p.program), filter: newPrefilter(p)}
}

// count returns how many lines of a file match. One that can't be read has
// none, since it shouldn't spoil a search of many.
func (s *scanner) count(ctx context.Context, dir directory, name string) (lines int) {
	file, err := dir.open(name)
	if err != nil {
		return 0
	}
	defer file.Close()
	_ = s.blocks(ctx, file, blockSize, func(block []byte) {
		s.match(ctx, block, func(int, []byte) { lines++ })
	})
	return lines
}

// lines reports each matching line of a file's text, as prepare leaves it.
func (s *scanner) lines(ctx context.Context, abs string, prepare func(string) string, found func(match)) error {
	file, err := disk.Open(abs)
	if err != nil {
		return err
	}
	defer file.Close()
	number := 1
	return s.blocks(ctx, file, content.MaxFile, func(block []byte) {
		block = []byte(prepare(string(block)))
		counted := 0
		s.match(ctx, block, func(start int, line []byte) {
			number += bytes.Count(block[counted:start], []byte{'\n'})
			counted = start
			found(match{number: number, start: start, line: line, block: block})
		})
		number += bytes.Count(block[counted:], []byte{'\n'})
	})
}

// blocks passes on a text file as runs of whole lines, of up to size bytes
// where the lines allow. A line over [content.MaxFile] comes in pieces.
func (s *scanner) blocks(ctx context.Context, file io.Reader, size int, each func([]byte)) error {
	held, start := s.buffer[:0], true
	defer func() { s.buffer = held }()
	for room := blockSize; ctx.Err() == nil; {
		held = slices.Grow(held, room-len(held))
		n, err := io.ReadFull(file, held[len(held):room])
		held = held[:len(held)+n]
		last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !last {
			return err
		}
		if start && content.Binary(held) {
			return nil
		}
		end := len(held)
		wide := start && content.UTF16(held)
		if !last {
			end = bytes.LastIndexByte(held, '\n') + 1
			if room < content.MaxFile && (end == 0 || room < size || wide) {
				room *= 2
				continue
			}
			end = cmp.Or(end, len(held))
		}
		switch {
		case wide:
			each(disk.Decode(held))
			return nil
		case start:
			each(bytes.TrimPrefix(held[:end], []byte("\uFEFF")))
		default:
			each(held[:end])
		}
		if last {
			return nil
		}
		held, start = held[:copy(held, held[end:])], false
	}
	return ctx.Err()
}

// match reports each matching line of block, without its ending, and its offset.
func (s *scanner) match(ctx context.Context, block []byte, found func(start int, line []byte)) {
	s.filter.reset()
	for at := 0; at < len(block); {
		candidate := s.filter.next(block, at)
		if candidate < 0 {
			return
		}
		start := at + bytes.LastIndexByte(block[at:candidate], '\n') + 1
		end := len(block)
		if n := bytes.IndexByte(block[candidate:], '\n'); n >= 0 {
			end = candidate + n
		}
		line := block[start:end]
		if len(line) > 0 && line[len(line)-1] == '\r' {
			line = line[:len(line)-1]
		}
		if s.machine.matches(ctx, line) {
			found(start, line)
		}
		at = end + 1
	}
}
