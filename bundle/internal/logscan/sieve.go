package logscan

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	gram   = 8
	stride = 4
	// A literal this long has a whole gram at some multiple of stride, wherever it lies.
	sievable  = gram + stride - 1
	tableBits = 16
)

// sieve finds many literals at once, at a cost that hardly grows with their number.
type sieve struct {
	maybe [1 << tableBits / 64]uint64
	grams map[uint64][]needle
	short []needle
}

type needle struct {
	literal []byte
	// offset is where in the literal its gram starts.
	offset  int
	pattern int
}

func slot(g uint64) uint64 { return g * 0x9e3779b97f4a7c15 >> (64 - tableBits) }

func (s *sieve) add(literal []byte, pattern int) {
	if len(literal) < sievable {
		s.short = append(s.short, needle{literal: literal, pattern: pattern})
		return
	}
	// Error messages begin alike, so their ends tell them apart better.
	for offset := len(literal) - sievable; offset <= len(literal)-gram; offset++ {
		g := binary.LittleEndian.Uint64(literal[offset:])
		s.maybe[slot(g)/64] |= 1 << (slot(g) % 64)
		s.grams[g] = append(s.grams[g], needle{literal, offset, pattern})
	}
}

// match is the first place in a line where a literal of a pattern stands.
type match struct{ pattern, at int }

func (s *sieve) find(line []byte, found []match) []match {
	add := func(pattern, at int) {
		if !slices.ContainsFunc(found, func(m match) bool { return m.pattern == pattern }) {
			found = append(found, match{pattern, at})
		}
	}
	for i := 0; i+gram <= len(line); i += stride {
		g := binary.LittleEndian.Uint64(line[i:])
		if h := slot(g); s.maybe[h/64]&(1<<(h%64)) == 0 {
			continue
		}
		for _, n := range s.grams[g] {
			if i >= n.offset && bytes.HasPrefix(line[i-n.offset:], n.literal) {
				add(n.pattern, i-n.offset)
			}
		}
	}
	for _, n := range s.short {
		if at := bytes.Index(line, n.literal); at >= 0 {
			add(n.pattern, at)
		}
	}
	return found
}
