package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

type codec struct {
	name  string
	magic string
	open  func(io.Reader) (io.ReadCloser, error)
}

var codecs = []codec{
	{"gzip", "\x1f\x8b", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	{"xz", "\xfd7zXZ\x00", func(r io.Reader) (io.ReadCloser, error) {
		inner, err := xz.NewReader(r)
		return io.NopCloser(inner), err
	}},
	{"zstd", "\x28\xb5\x2f\xfd", openZstd},
	{"zstd", "\x50\x2a\x4d\x18", openZstd}, // pzstd starts with a skippable frame
	{"bzip2", "BZh", func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }},
}

func openZstd(r io.Reader) (io.ReadCloser, error) {
	inner, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<31))
	if err != nil {
		return nil, err
	}
	return inner.IOReadCloser(), nil
}

func codecOf(head []byte) *codec {
	for i := range codecs {
		if bytes.HasPrefix(head, []byte(codecs[i].magic)) {
			return &codecs[i]
		}
	}
	return nil
}

func (w *Walker) decompress(ctx context.Context, c *codec, body io.Reader, at place) error {
	inflater, err := c.open(body)
	if err != nil {
		return fmt.Errorf("is not valid %s: %w", c.name, err)
	}
	defer inflater.Close() //nolint:errcheck // it was only read
	var unpacked io.Reader = guarded{inflater}
	if at.onDisk && at.size > relayChunk {
		// One core inflates while the others parse.
		relay := NewRelay()
		go func() { _ = relay.Fill(guarded{inflater}) }() // its error reaches the reader
		defer relay.Close()
		unpacked = relay
	}
	inner := bufio.NewReader(&sticky{ctx: ctx, r: unpacked})
	head, _ := inner.Peek(tarBlock)
	if codecOf(head) != nil {
		at.nesting++
	}
	at.size, at.onDisk = 0, false
	if isTar(head) {
		// Tar entries declare their sizes, and their content goes past this small buffer without a copy.
		return w.buffered(ctx, inner, nil, at)
	}
	return w.stream(ctx, metered{inner, w.reserve}, nil, at)
}
