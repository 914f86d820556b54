package logscan

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	stride    = 4
	tableBits = 18
	// A longer gram is met less often by chance, but leaves more literals to a second pass.
	longGram, shortGram = 6, 4
)

// finder finds many literals at once, at a cost that hardly grows with their number.
type finder struct {
	long, medium sieve
	short        []needle
}

// sieve looks at one gram in each stride of a text. A literal that is a gram and a stride
// long has a whole gram at one of those places, wherever it lies.
type sieve struct {
	maybe *[1 << tableBits / 64]uint64
	mask  uint64
	grams map[uint64][]needle
}

type needle struct {
	literal []byte
	// offset is where in the literal its gram starts.
	offset  int
	pattern int
}

// match is a place where a literal of a pattern stands.
type match struct{ pattern, at int }

func (f *finder) add(literal []byte, pattern int) {
	switch {
	case len(literal) == 0 || bytes.IndexByte(literal, '\n') >= 0: // no line holds it
	case len(literal) >= longGram+stride-1:
		f.long.add(literal, pattern, longGram)
	case len(literal) >= shortGram+stride-1:
		f.medium.add(literal, pattern, shortGram)
	default:
		f.short = append(f.short, needle{literal: literal, pattern: pattern})
	}
}

// find appends the matches in a run of lines, in order.
func (f *finder) find(text []byte, found []match) []match {
	found = f.medium.find(text, f.long.find(text, found))
	for _, n := range f.short {
		for from := 0; ; from += len(n.literal) {
			at := bytes.Index(text[from:], n.literal)
			if at < 0 {
				break
			}
			from += at
			found = append(found, match{n.pattern, from})
		}
	}
	slices.SortStableFunc(found, func(a, b match) int { return a.at - b.at })
	return found
}

func slot(gram uint64) uint64 { return gram * 0x9e3779b97f4a7c15 >> (64 - tableBits) }

// gramAt pads the end of a text with zeros.
func gramAt(text []byte) uint64 {
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}

func (s *sieve) add(literal []byte, pattern, width int) {
	if s.grams == nil {
		*s = sieve{new([1 << tableBits / 64]uint64), ^uint64(0) >> (64 - 8*width), map[uint64][]needle{}}
	}
	// Error messages begin alike, so their ends tell them apart better.
	for offset := len(literal) - width - stride + 1; offset <= len(literal)-width; offset++ {
		gram := gramAt(literal[offset:]) & s.mask
		s.maybe[slot(gram)/64] |= 1 << (slot(gram) % 64)
		s.grams[gram] = append(s.grams[gram], needle{literal, offset, pattern})
	}
}

func (s *sieve) find(text []byte, found []match) []match {
	if s.grams == nil {
		return found
	}
	for at := s.skip(text, 0); at < len(text); at = s.skip(text, at+stride) {
		for _, n := range s.grams[gramAt(text[at:])&s.mask] {
			if at >= n.offset && bytes.HasPrefix(text[at-n.offset:], n.literal) {
				found = append(found, match{n.pattern, at - n.offset})
			}
		}
	}
	return found
}

// skip returns the next place that may hold a gram. It is the loop that every byte of every log goes through.
func (s *sieve) skip(text []byte, at int) int {
	maybe, mask := s.maybe, s.mask
	bit := func(b []byte) uint64 {
		h := slot(binary.LittleEndian.Uint64(b) & mask)
		return maybe[h/64] >> (h % 64)
	}
	for ; at+3*stride+8 <= len(text); at += 4 * stride {
		if b := text[at : at+3*stride+8]; (bit(b)|bit(b[stride:])|bit(b[2*stride:])|bit(b[3*stride:]))&1 != 0 {
			break
		}
	}
	for at+8 <= len(text) && bit(text[at:])&1 == 0 {
		at += stride
	}
	return at
}
