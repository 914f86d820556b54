package logs

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
)

const (
	defaultBudget = 128 << 20
	// maxLine bounds the memory for a file with no line breaks.
	maxLine = 4 << 20
	// leastRatio is how well nearly any log compresses.
	leastRatio = 4
)

// place tells a log apart from the others, and is the same in every pass.
type place struct {
	file string
	line int
}

func placeOf(log *bundle.Log) place { return place{log.Origin().File, log.Origin().Line} }

// emitter takes a line, and its number in the log.
type emitter func(number int, text []byte)

// pass is one reading of the input.
type pass struct {
	query  *Query
	budget int64
	// wants selects the logs to hold, and streams has those that go straight out.
	wants   func(*bundle.Log) bool
	streams map[place]emitter

	free     atomic.Int64
	mu       sync.Mutex
	captures map[place]*capture
}

func newPass(q *Query, budget int64, wants func(*bundle.Log) bool) *pass {
	p := &pass{query: q, budget: cmp.Or(budget, defaultBudget), wants: wants, captures: map[place]*capture{}}
	p.free.Store(p.budget)
	return p
}

// again prepares a pass that streams one log, and holds as many of the next as are likely to fit.
func (p *pass) again(log *bundle.Log, emit emitter, next []*bundle.Log, first *pass) *pass {
	wanted, room := map[place]bool{}, p.budget*leastRatio
	for _, later := range next {
		if room -= first.of(later).spool.offered; room < 0 {
			break
		}
		wanted[placeOf(later)] = true
	}
	again := newPass(p.query, p.budget, func(log *bundle.Log) bool { return wanted[placeOf(log)] })
	again.streams = map[place]emitter{placeOf(log): emit}
	return again
}

// of returns what the pass saw of a log, which may have come from another pass.
func (p *pass) of(log *bundle.Log) *capture { return p.captures[placeOf(log)] }

func (p *pass) release() {
	for _, c := range p.captures {
		c.spool.drop()
	}
}

func (p *pass) sink(log *bundle.Log) io.WriteCloser {
	c := &capture{log: log, grep: p.query.Grep, spool: spool{free: &p.free, tail: p.query.Tail}}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.captures[placeOf(log)] != nil {
		return nil // an archive can hold one path twice
	}
	p.captures[placeOf(log)] = c
	if c.emit = p.streams[placeOf(log)]; c.emit == nil && p.wants(log) {
		c.emit = c.spool.add
	} else {
		c.spool.drop()
	}
	return c
}

// capture splits one log into lines. In a search it passes on only the matches, masked.
type capture struct {
	log   *bundle.Log
	lines int
	spool spool
	// emit is nil where the lines are only counted.
	emit emitter

	grep   *Pattern
	masker analyzer.Masker
	// partial is the start of a line, and excess counts its bytes past maxLine.
	partial, scratch []byte
	excess           int
}

func (c *capture) held() bool { return c != nil && !c.spool.dropped }

func (c *capture) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		text, whole := bytes.CutSuffix(piece, []byte("\n"))
		if whole && len(c.partial) == 0 {
			c.line(text)
			continue
		}
		kept := min(len(text), maxLine-len(c.partial))
		c.partial, c.excess = append(c.partial, text[:kept]...), c.excess+len(text)-kept
		if whole {
			c.finishLine()
		}
	}
	return len(data), nil
}

func (c *capture) finishLine() {
	if c.excess > 0 {
		c.partial = fmt.Appendf(c.partial, " … [%d more bytes]", c.excess)
	}
	c.line(c.partial)
	c.partial, c.excess = c.partial[:0], 0
}

func (c *capture) line(text []byte) {
	c.lines++
	switch text = bytes.TrimSuffix(text, []byte("\r")); {
	case c.emit == nil:
	case c.grep == nil:
		c.emit(c.lines, text)
	case c.grep.matches(text, &c.scratch):
		c.emit(c.lines, []byte(c.masker.Line(string(text))))
	default:
		c.masker.Skip(string(text))
	}
}

func (c *capture) Close() error {
	if len(c.partial) > 0 {
		c.finishLine()
	}
	c.spool.seal()
	c.partial, c.scratch, c.spool.open = nil, nil, nil
	return nil
}
