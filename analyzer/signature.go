package analyzer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/bundle"
)

// signature is a rule that is known by its text.
type signature struct {
	ruleDef `yaml:",inline"`

	// A text matches if it holds one of Contains, and matches Matches, if set, and not Unless.
	Contains texts   `yaml:"contains"`
	Matches  pattern `yaml:"matches"`
	Unless   pattern `yaml:"unless"`
	// Container, Stage and Gates are its scope. With none it is not searched for in logs,
	// and only explains text that a rule has already picked.
	Container texts  `yaml:"container"`
	Stage     string `yaml:"stage"`
	Gates     texts  `yaml:"gates"`
	// ClosedBy ends it: a later line with one of these, about the same object and the same match of Per.
	ClosedBy texts   `yaml:"closedBy"`
	Per      pattern `yaml:"per"`
	// When must match what the gate found by itself. Such a line counts even if it names no object.
	When pattern `yaml:"when"`
	// Named lines count only for the gates of the object that they name.
	Named bool `yaml:"named"`
	// Retried lines repeat while the fault lasts, so that one which has stopped is only a wait.
	Retried bool `yaml:"retried"`
	// Wraps marks words that stand around another error. A signature that knows the inner one takes over.
	Wraps bool `yaml:"wraps"`
	// Shows names the fields of a structured line that say what its message leaves out.
	Shows texts `yaml:"shows"`
	// Fires and Spares are its tests: lines that it must match, and near misses that it must not.
	Fires  texts `yaml:"fires"`
	Spares texts `yaml:"spares"`

	order int
}

const (
	anyGate = "*"
	closing = " closed"
)

func (s *signature) check(c *catalog) string {
	switch {
	case len(s.Contains) == 0 || slices.Contains(s.Contains, "") || slices.Contains(s.ClosedBy, ""):
		return "needs a text in contains, and no empty one there or in closedBy"
	case c.stages[s.Stage] == nil:
		return "is in stage " + s.Stage + ", which no pack declares"
	}
	for _, gate := range s.Gates {
		if gate != anyGate && c.gates[gate] == nil {
			return "names the gate " + gate + ", which no pack declares"
		}
	}
	for _, container := range s.Container {
		if _, err := path.Match(container, ""); err != nil {
			return "has a bad pattern for container: " + container
		}
	}
	return ""
}

func (s *signature) inLogs() bool { return len(s.Container) > 0 || s.bound() }

// bound reports whether the signature belongs to certain gates.
func (s *signature) bound() bool { return s.Stage != "" || len(s.Gates) > 0 }

func (s *signature) accepts(text string) bool {
	return (s.Matches.Regexp == nil || s.Matches.matches(text)) && !s.Unless.matches(text)
}

// find returns where in a text the signature's literal stands, or -1.
func (s *signature) find(text string) int {
	for _, literal := range s.Contains {
		if at := strings.Index(text, literal); at >= 0 && s.accepts(text) {
			return at
		}
	}
	return -1
}

// reads takes a loose log to be anyone's.
func (s *signature) reads(log *bundle.Log) bool {
	return len(s.Container) == 0 || log.Container == "" || slices.ContainsFunc(s.Container, func(pattern string) bool {
		matched, _ := path.Match(pattern, log.Container) // patterns are checked at load
		return matched
	})
}

func (s *signature) serves(gate *gateDef) bool {
	if len(s.Gates) > 0 {
		return slices.Contains(s.Gates, gate.ID) || slices.Contains(s.Gates, anyGate)
	}
	return s.Stage != "" && s.Stage == gate.Stage
}

func (s *signature) key(line string) string {
	if s.Per.Regexp == nil {
		return ""
	}
	return s.Per.FindString(line)
}

func (c *catalog) patterns() []bundle.Pattern {
	var patterns []bundle.Pattern
	for _, s := range c.signatures {
		if !s.inLogs() {
			continue
		}
		patterns = append(patterns, bundle.Pattern{ID: s.ID, Literals: s.Contains, Containers: s.Container, Match: func(line string) (string, bool) {
			if !s.accepts(line) {
				return "", false
			}
			return s.key(line), true
		}})
		if len(s.ClosedBy) > 0 {
			patterns = append(patterns, bundle.Pattern{ID: s.ID + closing, Literals: s.ClosedBy, Containers: s.Container, Match: func(line string) (string, bool) {
				return s.key(line), true
			}})
		}
	}
	return patterns
}

// recognize returns the fault as the first signature that knows its text sees it. gate may be nil.
func (c *Context) recognize(f *Fault, gate *gateDef) *Fault {
	text := f.Detail
	if f.Log != nil && len(f.Evidence) > 0 {
		text = f.Evidence[0].Quote + "\n" + text
	}
	for _, s := range c.catalog.signatures {
		switch wrapped := f.known != nil && f.known.Wraps; {
		case f.known == s && !wrapped:
			return f
		case text == "", s.When.Regexp != nil, s.Named, f.known != nil && s.Wraps, wrapped && s.Symptom,
			s.bound() && (gate == nil || !s.serves(gate)) && (f.Log == nil || len(s.Container) == 0),
			f.Log != nil && !s.reads(f.Log),
			f.Log == nil && len(s.Container) > 0 && !s.bound(),
			s.find(text) < 0:
			continue
		}
		if f = f.as(s); !s.Wraps {
			break
		}
	}
	return f
}

func (f *Fault) as(s *signature) *Fault {
	plain := cmp.Or(f.plain, f)
	known := *f
	known.known, known.plain, known.Symptom = s, plain, s.Symptom
	if s.Grace > 0 && f.Grace >= 0 {
		known.Grace = s.Grace
	}
	switch {
	case s.Symptom && !plain.Symptom:
		// The text is a symptom, but the fault is still what it was, such as a crash loop.
		known.rule, known.Severity = plain.rule, plain.Severity
	case plain.Symptom && s.Severity != 0:
		known.rule, known.Severity = &s.ruleDef, s.Severity
	default:
		known.rule, known.Severity = &s.ruleDef, max(plain.Severity, cmp.Or(s.Severity, Error))
	}
	return &known
}
