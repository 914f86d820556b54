package layered

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The properties are checked on the same cases each time, unless -rapid.seed names others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestReduce(t *testing.T) {
	for name, c := range map[string]struct{ edges, want []Edge }{
		"implied":          {[]Edge{{0, 1, 0}, {1, 2, 0}, {0, 2, 0}}, []Edge{{0, 1, 0}, {1, 2, 0}}},
		"marked":           {[]Edge{{0, 1, 0}, {1, 2, 0}, {0, 2, 1}}, []Edge{{0, 2, 1}, {0, 1, 0}, {1, 2, 0}}},
		"cycle and repeat": {[]Edge{{0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {2, 2, 0}}, []Edge{{0, 1, 0}}},
	} {
		if got := Reduce(3, c.edges); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEdgesPointDownAndBoxesKeepApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Node {
			return Node{float64(rapid.IntRange(20, 200).Draw(t, "breadth")), rapid.IntRange(0, 4).Draw(t, "group")}
		}), 1, 20).Draw(t, "nodes")
		end := rapid.IntRange(0, len(nodes)-1)
		edges := Reduce(len(nodes), rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Edge {
			return Edge{end.Draw(t, "from"), end.Draw(t, "to"), rapid.IntRange(0, 1).Draw(t, "bundle")}
		}), 0, 40).Draw(t, "edges"))
		d := Draw(nodes, edges, 10)
		for i, route := range d.Routes {
			from, to := d.Places[edges[i].From], d.Places[edges[i].To]
			if route[0] != from || route[len(route)-1] != to || to.Layer-from.Layer != len(route)-1 {
				t.Fatalf("%v is routed %v", edges[i], route)
			}
		}
		for i, a := range d.Places {
			if a.Centre < nodes[i].Breadth/2-1 || a.Centre > d.Breadth-nodes[i].Breadth/2+1 || a.Layer < d.Starts[nodes[i].Group] {
				t.Fatalf("%d lies outside, at %v", i, a)
			}
			for j, b := range d.Places[:i] {
				if a.Layer == b.Layer && math.Abs(a.Centre-b.Centre) < (nodes[i].Breadth+nodes[j].Breadth)/2+8 {
					t.Fatalf("%d and %d touch", i, j)
				}
			}
		}
	})
}

func TestUncrosses(t *testing.T) {
	d := Draw([]Node{{Breadth: 50}, {Breadth: 50}, {Breadth: 50}, {Breadth: 50}}, []Edge{{0, 3, 0}, {1, 2, 0}}, 10)
	if d.Places[0].Centre != d.Places[3].Centre || d.Places[1].Centre != d.Places[2].Centre {
		t.Errorf("got %v", d.Places)
	}
}
