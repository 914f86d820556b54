package decode

import (
	"strings"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

// File is what one file held.
type File struct {
	Docs []*Doc
	// Lists are the types of its lists, empty ones included.
	Lists []Type
	// Errors each cost one object, or the rest of the file.
	Errors []error
}

// Options say how a file is read.
type Options struct {
	Limits limit.Set
	// Printed is set for a file that a collector wrote, which ends in a newline unless it was cut.
	Printed bool
}

// splitter holds the state of one Split.
type splitter struct {
	Options
	File
}

// Split finds the objects in text: YAML or JSON, single or in lists, with a terminal's or
// a ticket's text around them. A bad object costs only itself.
func Split(text string, options Options) File {
	s := splitter{Options: options}
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if !options.Printed {
		text = unwrap(text)
	}
	if startsJSON(text) {
		s.json(text)
	} else {
		s.yaml(text)
	}
	return s.File
}

func (s *splitter) fail(line int, message string) {
	s.Errors = append(s.Errors, &syntaxError{line, message})
}

const cutShort = "ends in mid-document"
