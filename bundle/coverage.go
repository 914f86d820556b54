package bundle

import (
	"fmt"
	"slices"

	"github.com/firstgate/firstgate/bundle/internal/layout"
)

// Coverage is what a bundle can say about whether something exists.
type Coverage int

// Only Absent is evidence that something does not exist.
const (
	NotCollected Coverage = iota
	Absent
	Present
)

func (c Coverage) String() string { return [...]string{"not collected", "absent", "present"}[c] }

// Coverage tells whether the named object exists, or with no name whether any of its kind does.
func (g *Graph) Coverage(kind Kind, namespace, name string) Coverage {
	switch id := (key{kind, namespace, name}); {
	case g.objects[id] != nil, name == "" && len(g.lists[id]) > 0:
		return Present
	case g.Complete(kind, namespace):
		return Absent
	}
	return NotCollected
}

// Complete reports whether List returns all that the cluster held.
func (g *Graph) Complete(kind Kind, namespace string) bool {
	scope := layout.Scope{Resource: kind.resource(), Namespace: namespace}
	return g.listed[scope] && g.bundle.unread[kind] == 0 && !slices.ContainsFunc(g.lost, func(lost layout.Scope) bool {
		return (lost.Resource == layout.Any || lost.Resource == scope.Resource) &&
			(lost.Namespace == layout.Any || lost.Namespace == namespace)
	})
}

// Intact reports that no object of the given kinds can have been lost from a namespace.
// For cluster-scoped objects the namespace is "".
func (g *Graph) Intact(namespace string, kinds ...Kind) bool {
	return !slices.ContainsFunc(g.lost, func(lost layout.Scope) bool {
		return (lost.Namespace == layout.Any || namespace == AllNamespaces || lost.Namespace == namespace) &&
			(lost.Resource == layout.Any || slices.ContainsFunc(kinds, func(k Kind) bool { return k.resource() == lost.Resource }))
	})
}

// recordLoss notes what a failed file may have held.
func (b *Bundle) recordLoss(f *file, g *Graph) {
	everything := layout.Scope{Resource: layout.Any, Namespace: layout.Any}
	switch place := f.place; {
	case f.open:
		// The rest of an archive can belong to any cluster, but for that of a guest's own archive.
		cluster := layout.Locate(f.path + "!/file").Cluster
		for _, g := range b.Graphs() {
			if cluster != layout.Guest || g.guest() {
				g.lost = append(g.lost, everything)
			}
		}
	case place.Role == layout.Failures:
		g.lost = append(g.lost, f.refused...)
	case place.Role == layout.Objects && place.Resource != "":
		g.lost = append(g.lost, place.Scope)
	case place.Role == layout.Objects && place.Namespace != "":
		g.lost = append(g.lost, layout.Scope{Resource: layout.Any, Namespace: place.Namespace})
	case place.Role == layout.Objects, place.Role == layout.Guess && !f.foreign && !layout.LogName(f.path):
		g.lost = append(g.lost, everything)
	}
}

// summarize keeps a file with a thousand broken items from filling the report.
func summarize(failures []error) []string {
	const shown = 3
	var messages []string
	for _, failure := range failures[:min(len(failures), shown)] {
		messages = append(messages, failure.Error())
	}
	if more := len(failures) - shown; more > 0 {
		messages[shown-1] += fmt.Sprintf(" (and %d more in this file)", more)
	}
	return messages
}
