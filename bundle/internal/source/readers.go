package source

import (
	"context"
	"fmt"
	"io"
)

// sticky repeats its first error, which bufio would hand out only once, and ends on cancellation.
type sticky struct {
	ctx context.Context
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// metered reports each read to count, whose error ends the stream.
type metered struct {
	r     io.Reader
	count func(n int64) error
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	if over := m.count(int64(n)); over != nil {
		return n, over
	}
	return n, err
}

func (w *Walker) counted(r io.Reader) io.Reader {
	return metered{r, func(n int64) error {
		w.Read(n)
		return nil
	}}
}

// guarded turns a decompressor's panic on damaged data into an error.
type guarded struct{ r io.Reader }

func (g guarded) Read(p []byte) (n int, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			n, err = 0, fmt.Errorf("cannot be unpacked: %v", fault)
		}
	}()
	return g.r.Read(p)
}
