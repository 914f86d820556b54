package analyzer

import (
	"cmp"

	"github.com/firstgate/firstgate/bundle"
)

// Weigh returns what the packs' catalogue makes of one condition of an object, taken alone.
// The severity is zero for a condition that is healthy, only informs, or has no news yet.
// Known is false where no pack lists the condition.
func (a *Analyzer) Weigh(o *bundle.Object, condition bundle.Condition) (severity Severity, known bool) {
	d := a.catalog.condition(o.Kind.Name, condition.Type)
	if d == nil {
		return 0, false
	}
	if f := (&Context{catalog: a.catalog}).Unhealthy(o, condition); f != nil {
		return f.Severity, true
	}
	if d.Healthy != "Any" && condition.Status != cmp.Or(d.Healthy, "True") && condition.Status != "Unknown" {
		return Wait, true // unmet, though no rule reports it
	}
	return 0, true
}
