package bundle

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

// `kubectl cluster-info dump` writes each container's log between two marker lines.
const (
	startMarker = "==== START logs for container "
	endMarker   = "==== END logs for container "
)

var markedStart = regexp.MustCompile(`^` + startMarker + `(\S+) of pod ([^/\s]+)/(\S+) ====`)

// scanMarked reads the logs in a stream, and passes on all else with every line at its number.
func (l *loader) scanMarked(f *file, body *bufio.Reader, rest io.Writer) error {
	for number := 1; ; number++ {
		line, err := body.ReadSlice('\n')
		start := markedStart.FindSubmatch(line)
		switch {
		case start != nil:
			log := &Log{Namespace: string(start[2]), Pod: string(start[3]), Container: string(start[1]), file: f}
			block := &markedBlock{body: body}
			err = l.scanInto(log, block, number+1)
			number += block.lines
			line = bytes.Repeat([]byte("\n"), block.lines+1)
			// A failed fetch leaves its error between the markers, which is not the container's output.
			if tail := log.result.Tail; len(tail) != 1 || !strings.Contains(tail[0].Text, "equest error: ") && !strings.HasPrefix(tail[0].Text, "Request log error: ") {
				f.logs = append(f.logs, log)
			}
		case errors.Is(err, bufio.ErrBufferFull):
			number, err = number-1, nil
		}
		if _, failed := rest.Write(line); failed != nil || err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return errors.Join(err, failed)
		}
	}
}

// withoutLogs takes the logs out of the form that the dump prints to standard output.
// They can hold JSON, even objects, so this comes before any decoding.
func (l *loader) withoutLogs(f *file, text string) string {
	var rest strings.Builder
	_ = l.scanMarked(f, bufio.NewReaderSize(strings.NewReader(text), 64<<10), &rest) // neither side can fail
	return rest.String()
}

// markedBlock reads up to the END marker, which follows on the same line where the log has no final newline.
type markedBlock struct {
	body    *bufio.Reader
	pending []byte
	lines   int
	err     error
}

func (b *markedBlock) Read(p []byte) (n int, err error) {
	for n < len(p) && (len(b.pending) > 0 || b.err == nil) {
		if len(b.pending) == 0 {
			b.next()
		}
		copied := copy(p[n:], b.pending)
		n, b.pending = n+copied, b.pending[copied:]
	}
	if len(b.pending) > 0 {
		return n, nil
	}
	return n, b.err
}

func (b *markedBlock) next() {
	if b.pending, b.err = b.body.ReadSlice('\n'); errors.Is(b.err, bufio.ErrBufferFull) {
		b.err = nil
		return
	}
	b.lines++
	if end := bytes.Index(b.pending, []byte(endMarker)); end >= 0 {
		b.pending, b.err = b.pending[:end], io.EOF
	}
}
