// Package logs prints and searches the logs in a bundle, as `oc logs` and grep would, masked and in bounded memory.
//
// Which file is which container's is known only after the pass over the input. So the pass holds the logs
// that may be wanted, compressed and up to a budget. What did not fit is read again.
package logs

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/printer"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// Query says which logs to print, and which of their lines. With no logs named and no Grep, they are listed.
type Query struct {
	view.Scope
	// Target is a pod, a workload or a host, Selector matches pods, and File is a path inside the input.
	Target   view.Request
	Selector view.Filter
	File     string

	Container                        string
	AllContainers, AllPods, Previous bool

	// Tail is how many of the last lines to look at, or -1 for all.
	Tail int
	// Since counts back from the capture time.
	Since     time.Duration
	SinceTime time.Time
	Grep      *Pattern
	// Prefix puts the pod and container before each line. That is done anyway where there are several logs.
	Prefix bool
}

func (q *Query) named() bool { return q.Target.Name != "" || !q.Selector.Empty() || q.File != "" }

// Input is the bundle to read.
type Input struct {
	// Open makes one pass, with the options that this package needs.
	Open func(bundle.Options) (*bundle.Bundle, error)
	// Once is set for a pipe, which cannot be read again.
	Once bool
	// Budget bounds the bytes of compressed logs that are held. Zero means 128 MiB.
	Budget int64
}

// Print answers a query on out. Remarks go to notes.
func Print(out, notes io.Writer, input Input, q Query) error {
	first := newPass(&q, input.Budget, q.mayWant)
	keep := view.Keep()
	if q.Target.Word != "" {
		keep = view.Keep(q.Target.Word)
	}
	b, err := input.Open(bundle.Options{LogSink: first.sink, Keep: func(kind bundle.Kind) bool { return kind == view.PodKind || keep(kind) }})
	if err != nil {
		return err
	}
	v, err := view.New(b, q.Scope, notes)
	if err != nil {
		return err
	}
	c := chooser{View: v, query: &q, seen: first}
	chosen, err := c.choose()
	if err != nil {
		return err
	}
	c.warnOfLoss(chosen)
	if !q.named() && q.Grep == nil {
		_, err := io.WriteString(out, list(chosen, first))
		return err
	}
	p := &output{w: bufio.NewWriterSize(out, 64<<10), view: v, query: &q, several: len(chosen) > 1}
	err = errors.Join(p.all(chosen, first, input), p.w.Flush())
	if err == nil && q.Grep != nil && p.printed == 0 {
		return view.Absent("no line matches, in the logs that were collected (%d searched)", len(chosen))
	}
	return err
}

// all prints the logs in order. Each further pass streams the first that was not held, and holds those after it.
func (p *output) all(chosen []*bundle.Log, first *pass, input Input) error {
	lost := func(log *bundle.Log) bool { return !first.of(log).held() }
	if input.Once && slices.ContainsFunc(chosen, lost) {
		return errors.New("these logs are too large to hold, and a pipe cannot be read twice: name the bundle's file, or narrow the query with -c, --tail or --grep")
	}
	latest := first
	for i, log := range chosen {
		emit := p.start(log, first.of(log).lines)
		if c := latest.of(log); c.held() {
			if err := c.spool.replay(emit); err != nil {
				return err
			}
			continue
		}
		latest.release()
		latest = latest.again(log, emit, chosen[i+1:], first)
		if _, err := input.Open(bundle.Options{LogSink: latest.sink, Keep: func(bundle.Kind) bool { return false }}); err != nil {
			return err
		}
		if latest.of(log) == nil {
			return fmt.Errorf("%s is gone from the input, which has changed while it was read", log.Origin().File)
		}
	}
	return nil
}

func list(chosen []*bundle.Log, seen *pass) string {
	lines := [][]string{{"SIDE", "NAMESPACE", "POD OR HOST", "CONTAINER", "LINES", "FILE"}}
	for _, log := range chosen {
		container := log.Container
		if log.Previous {
			container = strings.TrimSpace(container + " (previous)")
		}
		lines = append(lines, []string{log.Graph().Root(), log.Namespace, log.Pod + log.Host, container, strconv.Itoa(seen.of(log).lines), log.Origin().File})
	}
	return printer.Align(lines)
}
