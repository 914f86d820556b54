package decode

import (
	"strings"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

// File is what one file held.
type File struct {
	Docs []*Doc
	// Lists are its lists, empty ones included.
	Lists []List
	// Errors each cost one object, or the rest of the file.
	Errors []error
	// Unfinished is set for printed YAML with no final newline. The last of Docs may then be a part of an object.
	Unfinished error
}

// List is one list of a file. Its items are Docs[From:To].
type List struct {
	Type
	From, To int
}

// Options say how a file is read.
type Options struct {
	Limits limit.Set
	// Printed is set for a file that a collector wrote, which ends in a newline unless it was cut.
	Printed bool
	// Cut is set where the text is known to lack its end.
	Cut bool
}

// splitter holds the state of one Split.
type splitter struct {
	Options
	File
	// expanded counts for the whole file, or many small documents could each use the limit up.
	expanded int64
	scratch  writer
	// limits is shared with each Doc, which must not keep all of this alive.
	limits *limit.Set
}

// Split finds the objects in text: YAML or JSON, single or in lists, with a terminal's or
// a ticket's text around them. A bad object costs only itself.
func Split(text string, options Options) File {
	s := splitter{Options: options, limits: new(options.Limits)}
	text = unixLines(text)
	parts := []span{{text, 1}}
	if !options.Printed || !strings.HasPrefix(strings.TrimPrefix(text, "---\n"), "apiVersion: ") {
		parts = unwrap(text)
	}
	for i, part := range parts {
		s.Cut = options.Cut && i == len(parts)-1
		if startsJSON(part.text) {
			s.json(part)
		} else {
			s.yaml(part)
		}
	}
	return s.File
}

// unixLines also undoes the doubled carriage return of a terminal that was redirected on Windows.
func unixLines(text string) string {
	switch {
	case strings.IndexByte(text, '\r') < 0:
		return text
	case strings.IndexByte(text, '\n') < 0:
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\r\n", "\n"), "\r\n", "\n")
}

func (s *splitter) fail(line int, message string) {
	s.Errors = append(s.Errors, &syntaxError{line, message})
}

// endList records the documents from an index on as the items of a list.
func (s *splitter) endList(list Type, from int) {
	for _, doc := range s.Docs[from:] {
		if doc.List == (Type{}) {
			doc.List = list
		}
	}
	s.Lists = append(s.Lists, List{list, from, len(s.Docs)})
}

const cutShort = "ends in mid-document"
