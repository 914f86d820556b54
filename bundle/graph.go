package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/firstgate/firstgate/bundle/internal/layout"
)

// AllNamespaces stands for every namespace. Cluster-scoped objects are in the namespace "".
const AllNamespaces = "*"

// Kind is an API group and a kind in it. The version is left out: a dump's often differs from a reference's.
type Kind struct{ Group, Name string }

func (k Kind) String() string {
	if k.Group == "" {
		return k.Name
	}
	return k.Name + "." + k.Group
}

// Resource gives the plural and the group, as in "deployments.apps".
func (k Kind) Resource() string { return layout.Resource(k.Group, k.Name) }

func kindFrom(apiVersion, name string) Kind {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found || (group == "events.k8s.io" && name == "Event") { // the same events, served twice
		group = ""
	}
	return Kind{group, name}
}

type key struct {
	kind            Kind
	namespace, name string
}

// Graph is the objects and logs of one cluster.
type Graph struct {
	bundle  *Bundle
	cluster string
	home    home

	objects map[key]*Object
	// lists are keyed by kind and namespace, and sorted by name.
	lists   map[key][]*Object
	skipped map[key]bool
	logs    []*Log
	logsIn  map[string][]*Log
	listed  map[layout.Scope]bool
	lost    []layout.Scope
	events  func() map[key][]*Object
}

func newGraph(b *Bundle, cluster string, h home) *Graph {
	g := &Graph{
		bundle: b, cluster: cluster, home: h, objects: map[key]*Object{}, lists: map[key][]*Object{},
		skipped: map[key]bool{}, listed: map[layout.Scope]bool{},
	}
	g.events = sync.OnceValue(g.indexEvents)
	return g
}

// Root says which side the cluster is on: "management", "guest", or a collector's name for a third one.
func (g *Graph) Root() string {
	if g.guest() {
		return "guest"
	}
	return cmp.Or(g.cluster, "management")
}

func (g *Graph) guest() bool {
	return strings.HasPrefix(g.cluster, layout.Guest) || strings.HasPrefix(g.cluster, layout.Workload)
}

// Host undoes Bundle.Guest: it returns the object of the management cluster that a guest is the inside of, or nil.
func (g *Graph) Host() *Object {
	if !g.guest() {
		return nil
	}
	management := g.bundle.management
	// Backwards, so that a HostedCluster comes before the Cluster that it makes.
	for _, kind := range slices.Backward(management.Kinds(AllNamespaces)) {
		if kind != hostedClusterKind && kind != clusterKind {
			continue
		}
		for _, o := range management.List(kind, AllNamespaces) {
			if (g.cluster == layout.Guest || strings.HasSuffix(g.cluster, "/"+o.Name)) && g.bundle.Guest(o) == g {
				return o
			}
		}
	}
	return nil
}

// Get returns one object, or nil. Coverage tells whether that means that there is none.
func (g *Graph) Get(kind Kind, namespace, name string) *Object {
	return g.objects[key{kind, namespace, name}]
}

// List returns the objects of a kind, sorted by namespace and name.
func (g *Graph) List(kind Kind, namespace string) []*Object {
	return slices.Clone(g.lists[key{kind: kind, namespace: namespace}])
}

// Kinds lists the kinds that have objects in a namespace.
func (g *Graph) Kinds(namespace string) []Kind {
	var kinds []Kind
	for id := range maps.Keys(g.lists) {
		if id.namespace == namespace {
			kinds = append(kinds, id.kind)
		}
	}
	slices.SortFunc(kinds, func(a, b Kind) int { return cmp.Compare(a.String(), b.String()) })
	return kinds
}

// Listed returns, for each Kind.Resource, the sorted namespaces in which the collector asked for all of it.
// It knows of kinds that have no object. Complete tells whether the answer reached the bundle.
func (g *Graph) Listed() map[string][]string {
	listed := map[string][]string{}
	for scope := range g.listed {
		listed[scope.Resource] = append(listed[scope.Resource], scope.Namespace)
	}
	for _, namespaces := range listed {
		slices.Sort(namespaces)
	}
	return listed
}
