// Package render writes a Report in one of its formats. A format sees nothing but the Report,
// and is one file here and one entry in the table below.
package render

import (
	"fmt"
	"io"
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

var formats = []struct {
	name  string
	write func(io.Writer, *analyzer.Report, Options) error
}{
	{"text", writeText},
	{"json", writeJSON},
}

// Formats lists the names that Write takes, the usual one first.
func Formats() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.name
	}
	return names
}

// Write writes a report in the named format.
func Write(w io.Writer, format string, report *analyzer.Report, options Options) error {
	i := slices.Index(Formats(), format)
	if i < 0 {
		return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), ", "))
	}
	return formats[i].write(w, report, options)
}
