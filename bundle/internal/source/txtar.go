package source

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// txtarMarker wants a name like a path, which "-- Reboot --" in a journal is not.
var txtarMarker = regexp.MustCompile(`(?m)^-- (\S*[./]\S*|timestamp) --\r?$`)

// isTxtar looks past a leading comment only where a txtar is likely, since any text could be one.
func isTxtar(body *bufio.Reader, at place) bool {
	head, _ := body.Peek(body.Size())
	commented := at.top || strings.HasSuffix(at.path, ".txtar")
	if bytes.HasPrefix(head, []byte("-- ")) && !commented {
		head, _, _ = bytes.Cut(head, []byte("\n"))
		return txtarMarker.Match(head)
	}
	return commented && bytes.Contains(head, []byte("-- ")) && txtarMarker.Match(head)
}

func (w *Walker) txtar(ctx context.Context, body io.Reader, _ io.ReaderAt, at place) error {
	data, err := w.slurp(body)
	if err != nil {
		return err
	}
	if err := w.reserve(int64(len(data))); err != nil {
		return err
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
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
