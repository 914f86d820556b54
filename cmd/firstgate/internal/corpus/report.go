package corpus

import "github.com/firstgate/firstgate/analyzer"

// Report returns the case's report, or nil where it could not be run.
func (r *Result) Report() *analyzer.Report { return r.report }
