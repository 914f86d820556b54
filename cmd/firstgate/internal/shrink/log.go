package shrink

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
)

// log holds the lines that the loader kept of a log, which are all that a rule can have seen.
type log struct {
	part
	source *bundle.Log
	lines  []*line
}

type line struct {
	part
	text string
}

func newLog(source *bundle.Log, f *file, cited cited) *log {
	l, origin := &log{part: part{file: f}, source: source}, source.Origin()
	lines := map[int]*line{}
	add := func(kept bundle.Line, pinned bool) {
		c := kept.Cite()
		evidence := cited.lines[position{origin.Input, origin.File, c.Line}]
		for i, text := range c.Context {
			number := c.ContextLine + i
			// The lines around a cause's evidence stay, for whoever reads the case or writes a rule from it.
			switch old := lines[number]; {
			case number == c.Line:
				lines[number] = &line{part{file: f, pinned: pinned || evidence || old != nil && old.pinned}, text}
			case evidence && old == nil:
				lines[number] = &line{part{file: f, pinned: true}, text}
			case evidence:
				old.pinned = true
			}
		}
		l.pinned = l.pinned || pinned || evidence
	}
	for _, hit := range source.Hits() {
		add(hit.First, false)
		add(hit.Last, hit.Pattern == keepPattern)
	}
	for _, last := range source.Tail() {
		add(last, false)
	}
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		l.lines = append(l.lines, lines[number])
	}
	return l
}

func (l *log) mask() {
	var masker analyzer.Masker
	for _, line := range l.lines {
		line.text = masker.Line(line.text)
	}
}

func (l *log) render() string {
	if l.gone {
		return ""
	}
	var text strings.Builder
	for _, line := range l.lines {
		if line.gone {
			continue
		}
		if strings.HasPrefix(line.text, "-- ") {
			text.WriteString(" ") // a journal's "-- Reboot --" would start a file of the txtar
		}
		text.WriteString(line.text + "\n")
	}
	if l.source.Origin().Line == 1 {
		return text.String()
	}
	// `kubectl cluster-info dump` puts several logs in a file.
	name := fmt.Sprintf("logs for container %s of pod %s/%s ====\n", l.source.Container, l.source.Namespace, l.source.Pod)
	return "==== START " + name + text.String() + "==== END " + name
}
