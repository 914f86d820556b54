// Package saved tells a file of reports that were saved with -o json from a bundle, and reads them back.
package saved

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
)

const reportSchema = "firstgate.report/v1"

// reportStart also knows a report whose keys a tool has sorted.
var reportStart = regexp.MustCompile(`^\x{feff}?\s*\{\s*("schema"\s*:\s*"firstgate\.|("anonymized"\s*:\s*true,\s*)?"bundle"\s*:\s*\{\s*"(capturedAt|problems)")`)

// Input is an input whose first bytes have been seen.
type Input struct {
	// Source is the name under which to open it as a bundle. A pipe cannot be opened a second time, so it is "-".
	Source string
	// Stream is its bytes, to be read for the source "-".
	Stream *bufio.Reader
	name   string
	file   *os.File
}

// Open looks at an input. It does not fail: opening the source as a bundle says why a file cannot be read.
func Open(name string, stdin io.Reader) *Input {
	in := &Input{Source: name, Stream: bufio.NewReader(strings.NewReader("")), name: name}
	if name == "-" {
		in.Stream.Reset(stdin)
	} else if file, err := os.Open(name); err == nil {
		in.file = file
		in.Stream.Reset(file)
		if info, err := file.Stat(); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			in.Source = "-"
		}
	}
	return in
}

// Close releases the file.
func (in *Input) Close() {
	if in.file != nil {
		_ = in.file.Close() // it was only read
	}
}

// IsReport reports whether the input starts as a saved report does.
func (in *Input) IsReport() bool {
	head, _ := in.Stream.Peek(256) // what is shorter is matched as it is
	return reportStart.Match(head)
}

// Each visits the reports in the input. Where there are several, each name ends in "#" and a number.
// An error completes a sentence that starts with the name.
func (in *Input) Each(visit func(name string, report *analyzer.Report, err error)) {
	if mark, _, _ := in.Stream.ReadRune(); mark != '\ufeff' {
		_ = in.Stream.UnreadRune() // a rune has just been read
	}
	noVerdict := func(c analyzer.Cluster) bool { return !c.Verdict.Reaches(analyzer.Healthy) }
	decoder := json.NewDecoder(in.Stream)
	for n := 1; ; n++ {
		var report analyzer.Report
		err := decoder.Decode(&report)
		name := in.name
		if n > 1 || (err == nil && decoder.More()) {
			name = fmt.Sprintf("%s#%d", name, n)
		}
		switch {
		case errors.Is(err, io.EOF):
			return
		case err != nil:
			visit(name, nil, fmt.Errorf("is a damaged report: %w", err))
			return
		case report.Schema != reportSchema:
			visit(name, nil, fmt.Errorf("has the schema %q, and this version reads %s", report.Schema, reportSchema))
		case len(report.Clusters) == 0 || slices.ContainsFunc(report.Clusters, noVerdict):
			visit(name, nil, errors.New("is a report with no cluster, or with one that has no verdict"))
		default:
			report.Seal() // anyone may have edited it
			visit(name, &report, nil)
		}
	}
}
