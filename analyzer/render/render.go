// Package render writes a Report in one of its formats. A format sees nothing but the Report,
// and is one file here and one entry in the table below.
package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
)

// Options adjust the formats that are for people.
type Options struct {
	// Verbose lists every gate and finding.
	Verbose bool
	// Width is the number of columns to fit. At 0 no line is wrapped.
	Width int
	// Color allows ANSI colours.
	Color bool
}

var formats = map[string]func(io.Writer, *analyzer.Report, Options) error{
	"text": writeText,
	"json": writeJSON,
}

// Formats lists the names that Write takes.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Write writes a report in the named format.
func Write(w io.Writer, format string, report *analyzer.Report, options Options) error {
	write := formats[format]
	if write == nil {
		return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), ", "))
	}
	return write(w, report, options)
}
