// Package logscan reads a log once and keeps, within bounds, what a diagnosis can use:
// its tail, its error lines, and the lines that match given patterns.
package logscan

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
)

// Bounds on kept lines.
const (
	tailLines    = 40
	contextLines = 2
	maxLine      = 4096
	maxContext   = 400
	chunk        = 256 << 10
	// overlap is how much of one piece of an overlong line is searched again with the next.
	overlap = 1024
)

// Pattern selects the lines that hold one of its literals and that Match, if set, accepts.
// Lines with different keys are kept apart.
type Pattern struct {
	Literals []string
	Match    func(text string) (key string, ok bool)
}

// Scanner holds compiled patterns. It is safe for concurrent use.
type Scanner struct {
	patterns []Pattern
	sieve    sieve
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// New compiles patterns.
func New(patterns []Pattern) *Scanner {
	s := &Scanner{patterns: patterns, sieve: sieve{grams: map[uint64][]needle{}}}
	for i, pattern := range patterns {
		for _, literal := range pattern.Literals {
			s.sieve.add([]byte(literal), i)
			if escaped := escaper.Replace(literal); escaped != literal {
				s.sieve.add([]byte(escaped), i)
			}
		}
	}
	return s
}

// Result is what was kept of one log.
type Result struct {
	Lines  int
	Tail   []Line
	Groups []*Group
}

// scan is the state of one log.
type scan struct {
	*Scanner
	number int
	// recent are the last lines. Those from borrowed on still point into the read buffer.
	recent   [tailLines][]byte
	borrowed int
	first    int
	groups   groups
	// open are the groups that still want lines after their last.
	open    []*Group
	matches []match
}

var chunks = sync.Pool{New: func() any { return new([chunk]byte) }}

// Scan reads a log whose first line has the given number. With an error comes what was read before it.
func (s *Scanner) Scan(r io.Reader, firstLine int) (Result, error) {
	state := scan{Scanner: s, number: firstLine - 1, first: firstLine, borrowed: firstLine}
	buffer, _ := chunks.Get().(*[chunk]byte)
	defer chunks.Put(buffer)
	held, continued := 0, false
	for {
		n, err := r.Read(buffer[held:])
		data := buffer[:held+n]
		for end := bytes.IndexByte(data, '\n'); end >= 0; end = bytes.IndexByte(data, '\n') {
			state.line(data[:end], continued)
			data, continued = data[end+1:], false
		}
		if len(data) == chunk || (err != nil && len(data) > 0) {
			state.line(data, continued)
			data, continued = data[max(0, len(data)-overlap):], true
		}
		state.detach()
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return state.result(), err
		}
		held = copy(buffer[:], data)
	}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;?]*[ -/]*[@-~]")

// line takes one line, or with continued set a further piece of the last one.
func (s *scan) line(text []byte, continued bool) {
	text = bytes.TrimSuffix(text, []byte("\r"))
	if bytes.IndexByte(text, 0x1b) >= 0 {
		text = colour.ReplaceAll(text, nil)
	}
	isError := false
	if !continued {
		s.number++
		s.recent[s.number%tailLines] = text[:min(len(text), maxLine)]
		s.follow(text)
		isError = LevelOf(text) != Info
	}
	if s.matches = s.sieve.find(text, s.matches[:0]); isError || len(s.matches) > 0 {
		s.keep(text, isError)
	}
}

func (s *scan) keep(text []byte, isError bool) {
	// A stack trace is most of a zap line, and names functions, not faults.
	if trace := bytes.Index(text, []byte(`,"stacktrace":"`)); trace >= 0 {
		text = text[:trace]
	}
	line := Line{Number: s.number, Text: string(s.recent[s.number%tailLines])}
	line.Text = line.Text[:min(len(line.Text), len(text))]
	for n := max(s.first, s.number-contextLines); n < s.number; n++ {
		line.Before = append(line.Before, clip(s.recent[n%tailLines]))
	}
	record := Parse(line.Text)
	subject := record.Subject()
	if isError {
		s.add(bucket{ErrorLine, subject}, shape(record.Message+" "+record.Err), line)
	}
	for _, m := range s.matches {
		if m.at >= len(text) {
			continue
		}
		hit := line
		if m.at > maxLine-overlap || len(text) >= chunk/2 {
			hit.Text = string(text[max(0, m.at-overlap):min(len(text), m.at+overlap)])
		}
		key, ok := "", true
		if match := s.patterns[m.pattern].Match; match != nil {
			key, ok = match(Unescape(hit.Text))
		}
		if ok {
			s.add(bucket{m.pattern, subject}, key, hit)
		}
	}
}

func (s *scan) add(b bucket, key string, line Line) {
	s.open = append(s.open, s.groups.add(b, key, line))
}

// follow gives a line to the groups whose last line came just before it.
func (s *scan) follow(text []byte) {
	if len(s.open) == 0 {
		return
	}
	after, still := clip(text), s.open[:0]
	for _, group := range s.open {
		if last := &group.Last; last.Number+len(last.After)+1 == s.number {
			if last.After = append(last.After, after); len(last.After) < contextLines {
				still = append(still, group)
			}
		}
	}
	s.open = still
}

func clip(text []byte) string {
	if len(text) > maxContext {
		return string(text[:maxContext]) + "…"
	}
	return string(text)
}

// detach copies the recent lines out of the read buffer, before that is filled again.
func (s *scan) detach() {
	for n := max(s.borrowed, s.number-tailLines+1); n <= s.number; n++ {
		s.recent[n%tailLines] = bytes.Clone(s.recent[n%tailLines])
	}
	s.borrowed = s.number + 1
}

func (s *scan) result() Result {
	result := Result{Lines: s.number - s.first + 1, Groups: s.groups.sorted()}
	var texts []string
	start := max(s.first, s.number-tailLines+1)
	for n := start; n <= s.number; n++ {
		texts = append(texts, string(s.recent[n%tailLines]))
	}
	for i, text := range texts {
		result.Tail = append(result.Tail, Line{
			Number: start + i, Text: text,
			Before: texts[max(0, i-contextLines):i], After: texts[i+1 : min(len(texts), i+1+contextLines)],
		})
	}
	return result
}
