package bundle

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/firstgate/firstgate/bundle/internal/decode"
	"github.com/firstgate/firstgate/bundle/internal/layout"
	"github.com/firstgate/firstgate/bundle/internal/limit"
	"github.com/firstgate/firstgate/bundle/internal/logscan"
	"github.com/firstgate/firstgate/bundle/internal/source"
)

// handOver is the size up to which a log goes to a worker; a larger one is scanned as it streams by.
const handOver = 4 << 20

// loader makes the one pass: it unpacks on the caller's goroutine, and parses on the others.
type loader struct {
	options Options
	limits  limit.Set
	scanner *logscan.Scanner
	walker  source.Walker
	several bool
	input   string

	files []*file
	work  chan func()
	done  sync.WaitGroup
}

func newLoader(options Options, several bool) *loader {
	l := &loader{options: options, limits: options.Limits.orDefaults(), several: several, work: make(chan func(), 16)}
	patterns := make([]logscan.Pattern, len(options.Patterns))
	for i, p := range options.Patterns {
		patterns[i] = logscan.Pattern{Literals: p.Literals, Match: p.Match}
	}
	l.scanner = logscan.New(patterns)
	var read int64
	l.walker = source.Walker{
		Limits: l.limits,
		Skip:   func(path string) bool { return layout.Locate(path).Role == layout.Ignored },
		Visit:  l.visit,
		Lost: func(loss source.Loss) {
			f := l.add(loss.Path)
			f.fail(loss.Err)
			f.open = loss.Open
		},
		Read: func(n int64) {
			if read += n; options.Progress != nil {
				options.Progress(read)
			}
		},
	}
	for range runtime.GOMAXPROCS(0) {
		l.done.Go(func() {
			for job := range l.work {
				job()
			}
		})
	}
	return l
}

func (l *loader) read(ctx context.Context, input string) error {
	if l.several {
		l.input = input
	}
	if input != "-" {
		return l.walker.Path(ctx, input)
	}
	if l.options.Stdin == nil {
		return errors.New("there is no standard input to read")
	}
	return l.walker.Stream(ctx, "stdin", l.options.Stdin)
}

func (l *loader) finish() []*file {
	close(l.work)
	l.done.Wait()
	return l.files
}

func (l *loader) add(path string) *file {
	f := &file{path: path, input: l.input, place: layout.Locate(path)}
	l.files = append(l.files, f)
	return f
}

func (l *loader) visit(entry source.File) error {
	f, body := l.add(entry.Path), asUTF8(entry.Body)
	role := f.place.Role
	if role == layout.Guess {
		head, err := body.Peek(body.Size())
		if len(head) == 0 && !errors.Is(err, io.EOF) {
			return err
		}
		if role = f.guess(string(head)); role == layout.Ignored {
			return nil
		}
	}
	if role == layout.Marked {
		return l.scanMarked(f, body, io.Discard)
	}
	bound := l.limits.DocumentBytes
	if role == layout.Log {
		bound = handOver
	} else if entry.Size > 2*bound { // twice, for UTF-16
		return &limit.Error{Name: limit.DocumentBytes, Value: bound}
	}
	var text strings.Builder
	text.Grow(int(min(entry.Size, bound+1, 64<<20)))
	err := copyUpTo(&text, body, bound+1)
	switch {
	case int64(text.Len()) <= bound:
		l.work <- func() { l.parse(f, role, text.String(), err != nil) }
		return err
	case role == layout.Log:
		return l.scan(f, io.MultiReader(strings.NewReader(text.String()), body))
	}
	return &limit.Error{Name: limit.DocumentBytes, Value: bound}
}

// copyUpTo copies from the reader's own buffer: io.Copy would allocate another for each small file.
func copyUpTo(dst *strings.Builder, src *bufio.Reader, n int64) error {
	for int64(dst.Len()) < n {
		data, err := src.Peek(src.Size())
		dst.Write(data)
		if _, failed := src.Discard(len(data)); failed != nil || err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return errors.Join(err, failed)
		}
	}
	return nil
}

func (l *loader) parse(f *file, role layout.Role, text string, cut bool) {
	defer func() {
		if fault := recover(); fault != nil {
			f.fail(fmt.Errorf("could not be parsed, which is a defect in firstgate: %v", fault))
		}
	}()
	switch role {
	case layout.Log:
		_ = l.scan(f, strings.NewReader(text)) // reading from memory cannot fail
	case layout.Timestamp:
		f.stamp = latestStamp(text)
	case layout.EventText:
		l.adopt(f, eventRecords(text))
	case layout.Failures:
		f.collectorFailed(text)
	default:
		printed := cut || (f.place.Role == layout.Objects && strings.HasSuffix(f.path, ".yaml"))
		if strings.Contains(text, startMarker) {
			text = l.withoutLogs(f, text)
		}
		l.adopt(f, decode.Split(text, decode.Options{Limits: l.limits, Printed: printed}))
	}
}

// asUTF8 drops a byte order mark, and converts the UTF-16 that a PowerShell redirect writes.
func asUTF8(body *bufio.Reader) *bufio.Reader {
	head, _ := body.Peek(4) // a short file has no mark
	order := unicode.LittleEndian
	switch start := string(head); {
	case strings.HasPrefix(start, "\ufeff"):
		_, _ = body.Discard(len("\ufeff")) // these bytes are buffered
		return body
	case strings.HasPrefix(start, "\xfe\xff"), len(head) == 4 && head[0] == 0 && head[2] == 0 && head[1] != 0 && head[3] != 0:
		order = unicode.BigEndian
	case strings.HasPrefix(start, "\xff\xfe"), len(head) == 4 && head[1] == 0 && head[3] == 0 && head[0] != 0 && head[2] != 0:
	default:
		return body
	}
	return bufio.NewReaderSize(transform.NewReader(body, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), body.Size())
}
