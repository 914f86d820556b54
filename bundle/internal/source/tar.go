package source

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/klauspost/compress/gzip"
)

const tarBlock = 512

// isTar knows a damaged archive by its magic word, and the oldest format by its checksum.
func isTar(head []byte) bool {
	return len(head) >= 262 && bytes.IndexByte(head[:257], 0) >= 0 && (string(head[257:262]) == "ustar" || isHeader(head))
}

func isHeader(head []byte) bool {
	if len(head) < tarBlock || head[149] < ' ' {
		return false
	}
	field := head[148:156]
	declared, err := strconv.ParseInt(string(bytes.Trim(field, " \x00")), 8, 32)
	sum := int64(len(field) * ' ')
	for i, b := range head[:tarBlock] {
		if i < 148 || i >= 156 {
			sum += int64(b)
		}
	}
	return err == nil && declared == sum
}

// tar reads on past a broken header, and past the end of an archive to which another was appended.
func (w *Walker) tar(ctx context.Context, body io.Reader, _ io.ReaderAt, at place) error {
	var damage error
	for rest := body; ; {
		err := w.tarEntries(ctx, rest, at)
		if errors.Is(err, tar.ErrHeader) {
			damage = err
		} else if err != nil {
			return err
		}
		header, skipped, err := w.nextHeader(body)
		switch {
		case Fatal(err):
			return err
		case skipped && damage == nil && header != nil:
			damage = damaged(tar.ErrHeader)
		case err != nil:
			return damaged(err)
		}
		if header == nil {
			return damage
		}
		rest = io.MultiReader(bytes.NewReader(header), body)
	}
}

// nextHeader also reads to where a compressor checks what it has unpacked. skipped tells of more than padding.
func (w *Walker) nextHeader(body io.Reader) (header []byte, skipped bool, err error) {
	block := make([]byte, tarBlock)
	for padding := 0; ; padding++ {
		n, err := ReadSome(body, block)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, gzip.ErrHeader): // tape drives and downloads pad a gzip file
			return nil, skipped, nil
		case err != nil:
			return nil, skipped, err
		case isHeader(block):
			return block, skipped, nil
		}
		skipped = skipped || bytes.Count(block, []byte{0}) < n
		if padding > 2048 {
			if err := w.reserve(tarBlock); err != nil {
				return nil, skipped, err
			}
		}
	}
}

func (w *Walker) tarEntries(ctx context.Context, body io.Reader, at place) error {
	var consumed, end int64
	archive := tar.NewReader(metered{body, func(n int64) error {
		consumed += n
		return nil
	}})
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// A cut between two entries looks like the end, but for the closing block of zeros.
			if consumed <= end {
				return io.ErrUnexpectedEOF
			}
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return damaged(err)
		}
		end = consumed
		if header.Typeflag == tar.TypeReg {
			end += (header.Size + tarBlock - 1) &^ (tarBlock - 1)
		}
		if err := w.tarEntry(ctx, archive, header, at.child(header.Name, header.Size)); err != nil {
			return err
		}
	}
}

func (w *Walker) tarEntry(ctx context.Context, body io.Reader, header *tar.Header, at place) error {
	// A hard link repeats an earlier entry.
	if header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeXGlobalHeader {
		return w.count(ctx)
	}
	if err := w.reserve(header.Size); err != nil {
		return err
	}
	if read, err := w.admit(ctx, at, header.FileInfo().Mode(), header.Linkname); !read {
		return err
	}
	return w.stream(ctx, body, nil, at)
}

func damaged(err error) error {
	return fmt.Errorf("is damaged, and files may be missing from it: %w", err)
}
