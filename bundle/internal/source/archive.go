package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

type unpacker func(w *Walker, ctx context.Context, body io.Reader, seekable io.ReaderAt, at place) error

func archiveOf(head []byte) unpacker {
	switch {
	case isTar(head):
		return (*Walker).tar
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return (*Walker).zip
	}
	return nil
}

func isTar(head []byte) bool {
	return len(head) >= 262 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:257], 0) >= 0
}

// archiveName guesses what a stream held when it is too damaged to show it.
func archiveName(name string) bool {
	return strings.Contains(name, ".tar") || strings.HasSuffix(name, ".tgz")
}

func (w *Walker) tar(ctx context.Context, body io.Reader, _ io.ReaderAt, at place) error {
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
			return verifyChecksum(body)
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return damaged(err)
		}
		end = consumed
		if header.Typeflag == tar.TypeReg {
			end += (header.Size + 511) &^ 511
		}
		if header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		if err := w.reserve(header.Size); err != nil {
			return err
		}
		entry := at.child(header.Name, header.Size)
		read, err := w.admit(ctx, entry, header.FileInfo().Mode(), header.Linkname)
		if read {
			err = w.stream(ctx, archive, nil, entry)
		}
		if err != nil {
			return err
		}
	}
}

// verifyChecksum reads past the padding to where a compressor checks what it has unpacked.
func verifyChecksum(body io.Reader) error {
	if _, err := io.CopyN(io.Discard, body, 1<<20); err != nil && !errors.Is(err, io.EOF) {
		return damaged(err)
	}
	return nil
}

func damaged(err error) error {
	return fmt.Errorf("is damaged, and files may be missing from it: %w", err)
}

func (w *Walker) zip(ctx context.Context, body io.Reader, seekable io.ReaderAt, at place) error {
	size := at.size
	if seekable == nil {
		// A zip's index is at its end, so one that arrives as a stream is held in memory.
		data, err := w.slurp(body)
		if err != nil {
			return err
		}
		seekable, size = bytes.NewReader(data), int64(len(data))
	}
	archive, err := zip.NewReader(seekable, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return w.salvageZip(ctx, io.NewSectionReader(seekable, 0, size), at)
	}
	for _, file := range archive.File {
		if at.top {
			w.Read(int64(file.CompressedSize64))
		}
		if err := w.zipEntry(ctx, file, at.child(file.Name, int64(file.UncompressedSize64))); err != nil {
			return err
		}
	}
	return nil
}

func (w *Walker) zipEntry(ctx context.Context, file *zip.File, at place) error {
	if err := w.reserve(at.size); err != nil {
		return err
	}
	body, err := file.Open()
	if err == nil && file.Flags&1 != 0 {
		err = errors.New("is encrypted: unpack the archive with its password first")
	}
	if err != nil {
		w.Lost(Loss{Path: at.path, Err: err})
		return nil
	}
	defer body.Close()
	mode, target := file.Mode(), []byte(nil)
	if strings.HasSuffix(file.Name, `\`) {
		mode |= fs.ModeDir
	}
	if mode&fs.ModeSymlink != 0 {
		target, _ = io.ReadAll(io.LimitReader(body, 4096)) // an unreadable link is not followed either
	}
	if read, err := w.admit(ctx, at, mode, string(target)); !read {
		return err
	}
	return w.stream(ctx, body, nil, at)
}

// txtarMarker wants a name like a path, which "-- Reboot --" in a journal is not.
var txtarMarker = regexp.MustCompile(`(?m)^-- (\S*[./]\S*|timestamp) --\r?$`)

func isTxtar(body *bufio.Reader) bool {
	head, _ := body.Peek(body.Size())
	return (bytes.HasPrefix(head, []byte("-- ")) || bytes.Contains(head, []byte("\n-- "))) && txtarMarker.Match(head)
}

func (w *Walker) txtar(ctx context.Context, body io.Reader, _ io.ReaderAt, at place) error {
	data, err := w.slurp(body)
	if err != nil {
		return err
	}
	if err := w.reserve(int64(len(data))); err != nil {
		return err
	}
	data = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	for _, file := range txtar.Parse(data).Files {
		entry := at.child(file.Name, int64(len(file.Data)))
		read, err := w.admit(ctx, entry, 0, "")
		if read {
			err = w.stream(ctx, bytes.NewReader(file.Data), nil, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Walker) slurp(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, w.Limits.DocumentBytes+1))
	if int64(len(data)) > w.Limits.DocumentBytes {
		return nil, &limit.Error{Name: limit.DocumentBytes, Value: w.Limits.DocumentBytes}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) && len(data) > 0 {
		err = nil // whatever holds this archive reports its own truncation
	}
	return data, err
}
