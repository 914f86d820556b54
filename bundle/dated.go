package bundle

import "slices"

// Dated reports whether CapturedAt rests on a timestamp file, events or logs. Objects alone show only
// when they last changed, which may be long before they were saved.
func (b *Bundle) Dated() bool {
	return !b.stamp.IsZero() || slices.ContainsFunc(b.Graphs(), func(g *Graph) bool {
		return len(g.logs) > 0 || g.Coverage(eventKind, AllNamespaces, "") == Present
	})
}
