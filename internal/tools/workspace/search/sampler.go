package search

import (
	"encoding/binary"
	"math"
)

// A sampler is a prefilter for several literals at once. It reads a few bytes
// at every stride, so that it can't step over the shortest literal, and looks
// them up among the literals' pieces.
type sampler struct {
	stride int
	// mask keeps as many of four bytes as a piece has.
	mask   uint32
	pieces [1 << samplerBits]bool
}

const samplerBits = 14

// sampling returns a piece's size and the stride.
func sampling(literals []literal) (size, stride int) {
	shortest := math.MaxInt
	for _, l := range literals {
		shortest = min(shortest, len(l.text))
	}
	size = min(shortest, 4)
	return size, shortest - size + 1
}

func samplerCost(literals []literal) float64 {
	size, stride := sampling(literals)
	const probe = 0.7
	return probe/float64(stride) + float64(len(literals))*lineCost*math.Pow(0.07, float64(size))
}

func newSampler(literals []literal) *sampler {
	size, stride := sampling(literals)
	s := &sampler{stride: stride, mask: math.MaxUint32 >> (32 - 8*size)}
	for _, l := range literals {
		for at := range stride {
			s.pieces[slot([]byte(l.text[at:]+"...."), s.mask)] = true
		}
	}
	return s
}

// slot hashes the piece that text starts with, in either letter case.
func slot(text []byte, mask uint32) uint32 {
	return (binary.LittleEndian.Uint32(text) | 0x20202020) & mask * 0x9E3779B1 >> (32 - samplerBits)
}

func (*sampler) reset() {}

func (s *sampler) next(block []byte, at int) int {
	stride, mask := s.stride, s.mask
	for at += stride - 1; at+4 <= len(block); at += stride {
		if s.pieces[slot(block[at:at+4], mask)] {
			return at
		}
	}
	if at < len(block) {
		return at // too near the end to sample
	}
	return -1
}
