package analyzer

import "github.com/firstgate/firstgate/bundle"

// Weigh returns the severity that the packs give to one condition of an object, taken alone.
// It is zero for a condition that is healthy, only informs, or is in no pack's catalogue.
func (a *Analyzer) Weigh(o *bundle.Object, condition bundle.Condition) Severity {
	if f := (&Context{catalog: a.catalog}).Unhealthy(o, condition); f != nil {
		return f.Severity
	}
	return 0
}
