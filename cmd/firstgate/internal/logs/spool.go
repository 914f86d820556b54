package logs

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
)

const (
	chunkSize = 512 << 10
	// lookBack is how many lines before a tail can tell that it starts inside a secret.
	lookBack = 200
)

// spool holds numbered lines, compressed. It gives up all of them once the shared budget runs out.
type spool struct {
	free *atomic.Int64
	// tail is how many of the last lines are needed, or -1.
	tail int

	chunks []chunk
	open   []byte
	last   int
	// offered counts the bytes that were added, held or not.
	offered int64
	dropped bool
}

// chunk is a run of records, each a number, a length and a text.
type chunk struct {
	packed []byte
	last   int
}

func (s *spool) add(number int, text []byte) {
	if s.offered += int64(len(text)); s.dropped {
		return
	}
	s.open = binary.AppendUvarint(binary.AppendUvarint(s.open, uint64(number)), uint64(len(text)))
	s.open, s.last = append(s.open, text...), number
	if len(s.open) >= chunkSize {
		s.seal()
	}
}

func (s *spool) seal() {
	if len(s.open) == 0 {
		return
	}
	for s.tail >= 0 && len(s.chunks) > 0 && s.last-s.chunks[0].last-lookBack >= s.tail {
		s.free.Add(int64(len(s.chunks[0].packed)))
		s.chunks[0], s.chunks = chunk{}, s.chunks[1:]
	}
	packed := append([]byte(nil), s2.Encode(nil, s.open)...) // without the spare capacity
	s.chunks, s.open = append(s.chunks, chunk{packed, s.last}), s.open[:0]
	if s.free.Add(-int64(len(packed))) < 0 {
		s.drop()
	}
}

func (s *spool) drop() {
	for _, c := range s.chunks {
		s.free.Add(int64(len(c.packed)))
	}
	s.chunks, s.open, s.dropped = nil, nil, true
}

func (s *spool) replay(emit emitter) error {
	var buffer []byte
	for _, c := range s.chunks {
		records, err := s2.Decode(buffer[:cap(buffer)], c.packed)
		if err != nil {
			return err
		}
		for buffer = records; len(records) > 0; {
			number, n := binary.Uvarint(records)
			size, m := binary.Uvarint(records[n:])
			records = records[n+m:]
			emit(int(number), records[:size])
			records = records[size:]
		}
	}
	return nil
}
