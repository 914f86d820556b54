package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/firstgate/firstgate/bundle/internal/layout"
	"github.com/firstgate/firstgate/bundle/internal/source"
)

// assemble resolves, after the pass, all that depends on more than one file.
// It sorts first, so that the order of entries cannot show in the result.
func assemble(files []*file) *Bundle {
	slices.SortStableFunc(files, func(a, b *file) int {
		return cmp.Or(cmp.Compare(a.input, b.input),
			strings.Count(a.path, source.Nested)-strings.Count(b.path, source.Nested), cmp.Compare(a.path, b.path))
	})
	b := &Bundle{unread: map[Kind]int{}}
	b.management = newGraph(b, "", home{})
	b.captured = sync.OnceValue(b.captureTime)

	runs := map[*Graph]map[home][]layout.Place{}
	graphOf := b.divide(files)
	for _, f := range files {
		g := graphOf(f)
		g.absorb(f)
		if f.stamp.After(b.stamp) {
			b.stamp = f.stamp
		}
		if runs[g] == nil {
			runs[g] = map[home][]layout.Place{}
		}
		if f.place.Layout != "" {
			runs[g][f.home()] = append(runs[g][f.home()], f.place)
		}
	}
	for _, g := range b.Graphs() {
		g.index()
		for _, places := range runs[g] {
			for _, scope := range layout.Collected(layout.Census{Files: places, Names: g.names}) {
				g.listed[scope] = true
			}
		}
		for id := range g.skipped {
			b.unread[id.kind]++
		}
	}
	b.report(files, graphOf)
	return b
}

// divide makes a graph for each cluster, and returns the function that finds a file's.
func (b *Bundle) divide(files []*file) func(*file) *Graph {
	type root struct {
		cluster string
		home    home
	}
	rootOf := func(f *file) root {
		r := root{cluster: f.place.Cluster}
		if strings.HasPrefix(r.cluster, layout.Guest) {
			r.home = home{f.input, layout.GuestDir(f.place.Dir)}
		}
		return r
	}
	// A folder's name only suggests a guest: one that holds clusters of its own manages them.
	graphs := map[root]*Graph{{}: b.management}
	for _, f := range files {
		if r := rootOf(f); r.cluster != layout.Service && slices.ContainsFunc(f.objects, func(o *Object) bool { return layout.Manages(o.Kind.resource()) }) {
			graphs[r] = b.management
		}
	}
	for _, f := range files {
		if r := rootOf(f); graphs[r] == nil {
			graphs[r] = newGraph(b, r.cluster, r.home)
			b.others = append(b.others, graphs[r])
		}
	}
	return func(f *file) *Graph { return graphs[rootOf(f)] }
}

// absorb adds a file. Of several copies of an object the highest resourceVersion wins, then the first path.
func (g *Graph) absorb(f *file) {
	for _, o := range f.objects {
		if old := g.objects[o.key()]; old == nil || o.version > old.version {
			o.graph = g
			g.objects[o.key()] = o
		}
	}
	for _, id := range f.skipped {
		g.skipped[id] = true
	}
	for _, scope := range f.listed {
		g.listed[scope] = true
	}
	for _, log := range f.logs {
		log.graph = g
		g.logs = append(g.logs, log)
	}
}

func (g *Graph) index() {
	for _, o := range slices.SortedFunc(maps.Values(g.objects), func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}) {
		for _, namespace := range []string{o.Namespace, AllNamespaces} {
			id := key{kind: o.Kind, namespace: namespace}
			g.lists[id] = append(g.lists[id], o)
		}
	}
	g.attributeLogs()
}

func (g *Graph) names(resource string) []string {
	group, name := layout.KindOf(resource)
	var names []string
	for _, o := range g.List(Kind{group, name}, "") {
		names = append(names, o.Name)
	}
	for id := range g.skipped {
		if id.kind == (Kind{group, name}) {
			names = append(names, id.name)
		}
	}
	return names
}

// report lists the problems, and takes what each may have cost out of the coverage.
func (b *Bundle) report(files []*file, graphOf func(*file) *Graph) {
	var collected []home
	for _, f := range files {
		if f.place.Role == layout.Objects && !slices.Contains(collected, f.home()) {
			collected = append(collected, f.home())
		}
	}
	seen := map[Problem]bool{}
	for _, f := range files {
		if len(f.failures) == 0 || f.foreign && slices.ContainsFunc(collected, func(h home) bool { return h.holds(f) }) {
			continue
		}
		for _, failure := range summarize(f.failures) {
			if id := (Problem{f.input, layout.Canonical(f.path), failure}); !seen[id] {
				seen[id] = true
				b.problems = append(b.problems, Problem{f.input, f.path, failure})
			}
		}
		b.recordLoss(f, graphOf(f))
	}
}

func (h home) holds(f *file) bool {
	return h.input == f.input && (h.dir == "" || strings.HasPrefix(layout.Canonical(f.path), h.dir+"/"))
}
