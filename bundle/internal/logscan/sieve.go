package logscan

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	minStride, maxStride = 4, 12
	tableBits            = 18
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
	maybe  *[1 << tableBits / 64]uint64
	mask   uint64
	stride int
	grams  map[uint64][]needle
}

type needle struct {
	literal []byte
	// offset is where in the literal its gram starts.
	offset  int
	pattern int
}

// match is a place where a literal of a pattern stands.
type match struct{ pattern, at int }

func newFinder(needles []needle) *finder {
	var long, medium, short []needle
	for _, n := range needles {
		switch {
		case len(n.literal) == 0 || bytes.IndexByte(n.literal, '\n') >= 0: // no line holds it
		case len(n.literal) >= longGram+minStride-1:
			long = append(long, n)
		case len(n.literal) >= shortGram+minStride-1:
			medium = append(medium, n)
		default:
			short = append(short, n)
		}
	}
	return &finder{newSieve(long, longGram), newSieve(medium, shortGram), short}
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

func newSieve(needles []needle, width int) sieve {
	if len(needles) == 0 {
		return sieve{}
	}
	s := sieve{new([1 << tableBits / 64]uint64), ^uint64(0) >> (64 - 8*width), maxStride, map[uint64][]needle{}}
	for _, n := range needles {
		s.stride = min(s.stride, len(n.literal)-width+1)
	}
	for _, n := range needles {
		// Error messages begin alike, so their ends tell them apart better.
		for n.offset = len(n.literal) - width - s.stride + 1; n.offset <= len(n.literal)-width; n.offset++ {
			gram := gramAt(n.literal[n.offset:]) & s.mask
			s.maybe[slot(gram)/64] |= 1 << (slot(gram) % 64)
			s.grams[gram] = append(s.grams[gram], n)
		}
	}
	return s
}

func (s *sieve) find(text []byte, found []match) []match {
	if s.grams == nil {
		return found
	}
	for at := s.skip(text, 0); at < len(text); at = s.skip(text, at+s.stride) {
		for _, n := range s.grams[gramAt(text[at:])&s.mask] {
			if at >= n.offset && bytes.HasPrefix(text[at-n.offset:], n.literal) {
				found = append(found, match{n.pattern, at - n.offset})
			}
		}
	}
	return found
}

// skip returns the next place that may hold a gram. It is the loop that every byte of every log goes through,
// and inlined it runs out of registers.
//
//go:noinline
func (s *sieve) skip(text []byte, at int) int {
	maybe, mask, stride := s.maybe, s.mask, s.stride
	for ; at+8 <= len(text); at += stride {
		if h := slot(binary.LittleEndian.Uint64(text[at:at+8]) & mask); maybe[h/64]&(1<<(h%64)) != 0 {
			break
		}
	}
	return at
}
