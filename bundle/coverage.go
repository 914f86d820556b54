package bundle

import (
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
	scope := layout.Scope{Resource: kind.Resource(), Namespace: namespace}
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
			(lost.Resource == layout.Any || slices.ContainsFunc(kinds, func(k Kind) bool { return k.Resource() == lost.Resource }))
	})
}
