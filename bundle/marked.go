package bundle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/bundle/internal/decode"
	"github.com/firstgate/firstgate/bundle/internal/layout"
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
		var start [][]byte
		if bytes.HasPrefix(line, []byte(startMarker)) {
			start = markedStart.FindSubmatch(line)
		}
		switch {
		case start != nil:
			log := &Log{Namespace: string(start[2]), Pod: string(start[3]), Container: string(start[1]), file: f}
			block := &markedBlock{body: body, end: []byte(endMarker + log.Container + " of pod " + log.Namespace + "/" + log.Pod + " ====")}
			err = l.scanInto(log, block, number+1)
			number += block.lines
			line = bytes.Repeat([]byte("\n"), block.lines+1)
			if !fetchFailed(log) {
				f.logs = append(f.logs, log)
			}
			if err == nil && !block.ended {
				f.fail(fmt.Errorf("line %d: ends in the middle of a log", log.firstLine+log.result.Lines-1))
			}
		case errors.Is(err, bufio.ErrBufferFull):
			number, err = number-1, nil
		}
		if _, failed := rest.Write(line); failed != nil {
			return failed
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// fetchFailed finds the error that stands between the markers in place of the container's output.
func fetchFailed(log *Log) bool {
	tail := log.result.Tail
	return len(tail) == 1 && (strings.HasPrefix(tail[0].Text, "Request log error: ") || strings.HasPrefix(tail[0].Text, "Create log request error: "))
}

// markedBlock reads up to the END marker, which follows on the same line where the log has no final newline.
type markedBlock struct {
	body  *bufio.Reader
	end   []byte
	lines int
	ended bool
}

func (b *markedBlock) Read(p []byte) (int, error) {
	if b.ended {
		return 0, io.EOF
	}
	ahead, err := b.body.Peek(max(b.body.Buffered(), min(2*len(b.end), b.body.Size())))
	safe := len(ahead)
	switch at := bytes.Index(ahead, b.end); {
	case at == 0:
		_, _ = b.body.ReadSlice('\n') // an error shows again on the next read
		b.lines, b.ended = b.lines+1, true
		return 0, io.EOF
	case at > 0:
		safe = at
	case err == nil:
		safe = max(1, safe-len(b.end)) // the rest may be the start of the marker
	case safe == 0:
		return 0, err
	}
	n := copy(p, ahead[:safe])
	b.lines += bytes.Count(p[:n], []byte("\n"))
	_, err = b.body.Discard(n)
	return n, err
}

// streamedScopes returns what the dump lists in full where it prints to standard output.
// An empty list does not name its namespace, so the lists around it must.
func streamedScopes(lists []decode.List, ids []key) (scopes []layout.Scope) {
	kinds := layout.StreamedKinds
	for i := 1; i+len(kinds) <= len(lists) && lists[0].Kind == "NodeList"; i += len(kinds) {
		group := lists[i : i+len(kinds)]
		if !slices.EqualFunc(group, kinds, func(list decode.List, kind string) bool { return list.Kind == kind+"List" }) {
			break
		}
		scopes = append(scopes, layout.Scope{Resource: "nodes"})
		if members := ids[group[0].From:group[len(group)-1].To]; len(members) > 0 {
			for j, list := range group {
				scopes = append(scopes, layout.Scope{Resource: kindFrom(list.APIVersion, kinds[j]).Resource(), Namespace: members[0].namespace})
			}
		}
	}
	return scopes
}
