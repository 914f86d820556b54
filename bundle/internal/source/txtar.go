package source

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"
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
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	// The library's parser panics on the line "-- --".
	name, start, offset := "", 0, 0
	for line := range bytes.Lines(data) {
		if next := markedName(line); next != "" {
			if err := w.txtarFile(ctx, name, data[start:offset], at); err != nil {
				return err
			}
			name, start = next, offset+len(line)
		}
		offset += len(line)
	}
	return w.txtarFile(ctx, name, data[start:], at)
}

func markedName(line []byte) string {
	rest, opened := bytes.CutPrefix(bytes.TrimSuffix(line, []byte("\n")), []byte("-- "))
	if name, closed := bytes.CutSuffix(rest, []byte(" --")); opened && closed {
		return string(bytes.TrimSpace(name))
	}
	return ""
}

// txtarFile passes over the comment, which has no name.
func (w *Walker) txtarFile(ctx context.Context, name string, data []byte, at place) error {
	if name == "" {
		return nil
	}
	at = at.child(name, int64(len(data)))
	if read, err := w.admit(ctx, at, 0, ""); !read {
		return err
	}
	return w.stream(ctx, bytes.NewReader(data), nil, at)
}
