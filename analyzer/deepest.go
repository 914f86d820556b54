package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/bundle"
)

// maxEvidence keeps a finding readable when many sources agree.
const maxEvidence = 5

// deepest picks, from all that is known about a gate, the faults that explain it.
// Symptoms and repeats become further evidence for the first of them.
func (g *Gate) deepest(candidates []*Fault) []*Fault {
	own := len(g.faults)
	rank := func(f *Fault) int {
		weight := g.weigh(f)
		if f.Symptom {
			return int(weight) * 2
		}
		if weight == Wait {
			return int(Wait)*2 + 1
		}
		return int(weight)*2 + 2*int(Lasting)
	}
	ordered := slices.Clone(candidates)
	slices.SortStableFunc(ordered, func(a, b *Fault) int { return rank(b) - rank(a) })

	var picked []*Fault
	for _, f := range ordered {
		fromLog := slices.Index(candidates, f) >= own
		same := slices.IndexFunc(picked, func(p *Fault) bool {
			return (p.rule.ID == f.rule.ID && (fromLog || p.Object == f.Object)) || sharesLine(p.Evidence, f.Evidence) ||
				(fromLog && p.Log == f.Log) // in one log, the later error supersedes the earlier
		})
		switch {
		case same < 0 && (len(picked) == 0 || (!f.Symptom && g.weigh(f) > Wait)):
			copied := *f
			if fromLog {
				copied.anchor(g)
			}
			picked = append(picked, &copied)
		case same >= 0 && fromLog && !f.Symptom && picked[same].rule.ID != f.rule.ID:
		default:
			picked[max(0, same)].absorb(f, g.weigh(f))
		}
	}
	return picked
}

// anchor places a fault from a log under the gate's object, by the way that the gate's own walk took.
func (f *Fault) anchor(g *Gate) {
	own := g.faults[0]
	if i := slices.IndexFunc(g.faults, func(o *Fault) bool { return o.touches(f.Log) }); i >= 0 {
		f.trail = slices.DeleteFunc(slices.Clone(g.faults[i].trail), func(s step) bool { return s.object == f.Object })
		return
	}
	// The pod that wrote the line is only the witness.
	f.Object, f.State, f.trail = cmp.Or(own.Object, g.object), own.State, own.trail
}

// absorb takes another fault's evidence. A lasting symptom makes its cause lasting too.
func (f *Fault) absorb(other *Fault, weight Severity) {
	if weight == Lasting && (other.rule.ID == f.rule.ID || other.Symptom) {
		f.Severity = Lasting
	}
	if other.rule.ID == f.rule.ID && other.Count > f.Count {
		f.Count, f.Last, f.Log = other.Count, other.Last, cmp.Or(f.Log, other.Log)
		if f.Since.IsZero() || other.Since.Before(f.Since) {
			f.Since = other.Since
		}
	}
	for _, cite := range other.Evidence {
		if len(f.Evidence) < maxEvidence && !sharesLine(f.Evidence, []bundle.Citation{cite}) {
			f.Evidence = append(slices.Clip(f.Evidence), cite)
		}
	}
}

func sharesLine(a, b []bundle.Citation) bool {
	return len(b) > 0 && slices.ContainsFunc(a, func(c bundle.Citation) bool {
		return c.Line == b[0].Line && c.File == b[0].File && c.Input == b[0].Input &&
			(strings.Contains(c.Quote, b[0].Quote) || strings.Contains(b[0].Quote, c.Quote)) // a line may hold a whole object
	})
}
