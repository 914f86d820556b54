// Package paste allows for the clock of a bundle that is one pasted object.
package paste

import (
	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/capi"
)

// noGrace is a Fault.Grace that has always run out.
const noGrace = -1

// Undated takes the grace from a fault, which may be nil, if the object itself is all that dates the capture.
// Its error then looks seconds old however long it has lasted, and would never be named. Patience is left as it is.
func Undated(c *analyzer.Context, o *bundle.Object, f *analyzer.Fault) *analyzer.Fault {
	if f != nil && (!c.Now().After(capi.LastChange(o)) || !c.Now().After(o.Created())) {
		f.Grace = noGrace
	}
	return f
}
