package bundle

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

// bounded holds a file whole, up to the limit on one document. Where its size is not
// known it grows by parts, since one buffer that grows leaves several times its size in garbage.
type bounded struct {
	limit, expected, size int64
	full                  []string
	last                  strings.Builder
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.size += int64(len(p)); b.size > b.limit {
		return 0, b.exceeded()
	}
	if b.last.Cap()-b.last.Len() < len(p) {
		if b.last.Len() > 0 {
			b.full = append(b.full, b.last.String())
		}
		b.last.Reset()
		b.last.Grow(int(max(min(b.expected, b.limit), min(b.size, 4<<20))))
		b.expected = 0
	}
	return b.last.Write(p)
}

func (b *bounded) String() string { return strings.Join(append(b.full, b.last.String()), "") }

func (b *bounded) exceeded() error { return &limit.Error{Name: limit.DocumentBytes, Value: b.limit} }

// drain copies from the reader's own buffer: io.Copy would allocate another for each small file.
func drain(dst io.Writer, src *bufio.Reader) error {
	for {
		data, err := src.Peek(src.Size())
		if _, failed := dst.Write(data); failed != nil {
			return failed
		}
		_, _ = src.Discard(len(data)) // these bytes are buffered
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
