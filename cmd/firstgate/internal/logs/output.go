package logs

import (
	"bufio"
	"fmt"
	"slices"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// output writes the lines that a query leaves. Its writer keeps the first error for Flush.
type output struct {
	w       *bufio.Writer
	view    *view.View
	query   *Query
	several bool
	printed int
}

// start returns the emitter for a log that has the given number of lines.
func (p *output) start(log *bundle.Log, lines int) emitter {
	origin, clock := log.Origin(), p.clock(log)
	file, prefix := view.OneLine(origin.File), ""
	if p.several || p.query.Prefix {
		prefix = "[" + view.OneLine(label(log)) + "] "
	}
	var masker analyzer.Masker
	return func(number int, raw []byte) {
		text := string(raw)
		shown := clock(text) && (p.query.Tail < 0 || number > lines-p.query.Tail)
		switch {
		case !shown:
			masker.Skip(text)
			return
		case p.query.Grep != nil:
			_, _ = fmt.Fprintf(p.w, "%s:%d:%s\n", file, origin.Line+number-1, text)
		default:
			_, _ = p.w.WriteString(prefix + masker.Line(text) + "\n")
		}
		p.printed++
	}
}

func label(log *bundle.Log) string {
	if log.Pod == "" || rotated(log) {
		return log.Origin().File
	}
	return "pod/" + log.Pod + "/" + log.Container
}

// clock returns a test of whether each line in turn is recent enough.
func (p *output) clock(log *bundle.Log) func(line string) bool {
	from := p.query.SinceTime
	if captured := p.view.Bundle.CapturedAt; p.query.Since > 0 {
		from = captured().Add(-p.query.Since)
	} else if from.IsZero() {
		return func(string) bool { return true }
	}
	recent := func(written time.Time) bool { return written.IsZero() || !written.Before(from) }
	if p.query.Grep != nil {
		return func(line string) bool { return recent(log.TimeOf(line)) } // its neighbours are gone, so one with no time stays
	}
	// A line with no time, such as one of a stack trace, goes with the line before it.
	timed := slices.ContainsFunc(log.Tail(), func(line bundle.Line) bool { return !line.Time().IsZero() })
	reached := false
	return func(line string) bool {
		if reached {
			return true
		}
		if written := log.TimeOf(line); !written.IsZero() {
			timed, reached = true, recent(written)
		} else if !timed {
			p.view.Note("%s carries no times, so all of it is shown.", log.Origin().File)
			reached = true
		}
		return reached
	}
}
