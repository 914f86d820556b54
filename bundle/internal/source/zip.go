package source

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const zipBzip2 = 12

func (w *Walker) zip(ctx context.Context, body io.Reader, seekable io.ReaderAt, at place) error {
	size, onDisk := at.size, seekable != nil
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
	archive.RegisterDecompressor(zipBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	if len(archive.File) == 0 {
		return errEmpty
	}
	for _, file := range archive.File {
		if onDisk {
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
		if !w.Skip(at.path) {
			w.Lost(Loss{Path: at.path, Err: err, Open: ArchiveName(at.path)})
		}
		return nil
	}
	defer body.Close() //nolint:errcheck // it was only read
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
