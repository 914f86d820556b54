package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// entry is a file of an archive, or a link to one.
type entry struct {
	name, link string
	data       []byte
	executable bool
}

func (e entry) mode() fs.FileMode {
	if e.executable || e.link != "" {
		return 0o755
	}
	return 0o644
}

func tarOf(top string, modified time.Time, entries []entry) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	w := tar.NewWriter(compressor)
	for _, e := range entries {
		header := &tar.Header{Name: top + "/" + e.name, Size: int64(len(e.data)), Mode: int64(e.mode()), ModTime: modified}
		if e.link != "" {
			header.Typeflag, header.Linkname = tar.TypeSymlink, e.link
		}
		if err := w.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := w.Write(e.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressor.Close())
	return out.Bytes(), err
}

func zipOf(top string, modified time.Time, entries []entry) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: top + "/" + e.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(e.mode())
		file, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(e.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
