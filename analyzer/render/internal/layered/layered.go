// Package layered places the boxes of a dependency graph in layers, with few crossings, and routes its edges between them.
//
// It thinks from the top down: a layer is a row, and a box has a breadth within it. A caller may swap the axes.
package layered

import (
	"cmp"
	"slices"
)

// Node is a box. It lies below the groups before its own, save their nodes that need a later group.
type Node struct {
	Breadth float64
	Group   int
}

// Edge leads from a node to one that needs it. Edges of one Bundle that leave one node run together.
type Edge struct{ From, To, Bundle int }

// Place is the centre of a box, or where an edge passes a layer.
type Place struct {
	Layer  int
	Centre float64
}

// Drawing has a place for each node and a route for each edge, with both its ends.
type Drawing struct {
	Places []Place
	Routes [][]Place
	Layers int
	// Starts has the first layer of each group.
	Starts  []int
	Breadth float64
}

// vertex is a node, or the passage of an edge through a layer.
type vertex struct {
	Place
	breadth      float64
	above, below []*vertex
	order        float64
}

// Draw takes at least one node and edges that form no cycle, and keeps a gap between boxes.
func Draw(nodes []Node, edges []Edge, gap float64) Drawing {
	layerOf, starts := layers(nodes, edges)
	var rows [][]*vertex
	add := func(layer int, breadth float64) *vertex {
		for len(rows) <= layer {
			rows = append(rows, nil)
		}
		v := &vertex{Place: Place{Layer: layer}, breadth: breadth}
		rows[layer] = append(rows[layer], v)
		return v
	}
	vertices := make([]*vertex, len(nodes))
	for i, n := range nodes {
		vertices[i] = add(layerOf[i], n.Breadth)
	}
	passages, routes := map[[3]int]*vertex{}, make([][]*vertex, len(edges))
	for i, e := range edges {
		routes[i] = []*vertex{vertices[e.From]}
		for layer := layerOf[e.From] + 1; layer < layerOf[e.To]; layer++ {
			key := [3]int{e.From, e.Bundle, layer}
			if passages[key] == nil {
				passages[key] = add(layer, 0)
			}
			routes[i] = append(routes[i], passages[key])
		}
		routes[i] = append(routes[i], vertices[e.To])
		for j, v := range routes[i][1:] {
			if above := routes[i][j]; !slices.Contains(v.above, above) {
				v.above, above.below = append(v.above, above), append(above.below, v)
			}
		}
	}
	untangle(rows)
	d := Drawing{Layers: len(rows), Starts: starts, Breadth: spread(rows, gap)}
	for _, v := range vertices {
		d.Places = append(d.Places, v.Place)
	}
	for _, route := range routes {
		places := make([]Place, len(route))
		for i, v := range route {
			places[i] = v.Place
		}
		d.Routes = append(d.Routes, places)
	}
	return d
}

// layers puts each node below all that it needs, and below the groups before its own. It also returns where each group starts.
func layers(nodes []Node, edges []Edge) (layer, starts []int) {
	layer, latest := make([]int, len(nodes)), make([]int, len(nodes))
	for i, n := range nodes {
		latest[i] = n.Group
	}
	push := func() {
		for moved := true; moved; {
			moved = false
			for _, e := range edges {
				if layer[e.To] <= layer[e.From] || latest[e.To] < latest[e.From] {
					layer[e.To], latest[e.To], moved = max(layer[e.To], layer[e.From]+1), max(latest[e.To], latest[e.From]), true
				}
			}
		}
	}
	push()
	clear(layer)
	floor := 0
	for group := range slices.Max(latest) + 1 {
		starts = append(starts, floor)
		for i := range nodes {
			if latest[i] == group {
				layer[i] = max(layer[i], floor)
			}
		}
		push()
		for i := range nodes {
			if latest[i] == group {
				floor = max(floor, layer[i]+1)
			}
		}
	}
	return layer, starts
}

// untangle sorts each row by where its neighbours are, down and up in turn, and keeps the order with the fewest crossings.
func untangle(rows [][]*vertex) {
	number := func(row []*vertex) {
		for i, v := range row {
			v.order = (float64(i) + 0.5) / float64(len(row))
		}
	}
	for _, row := range rows {
		number(row)
	}
	best, fewest := make([][]*vertex, len(rows)), -1
	for sweep := 0; sweep < 12 && fewest != 0; sweep++ {
		for i := range rows {
			row, near := rows[i], func(v *vertex) []*vertex { return v.above }
			if sweep%2 == 1 {
				row, near = rows[len(rows)-1-i], func(v *vertex) []*vertex { return v.below }
			}
			for _, v := range row {
				if others := near(v); len(others) > 0 {
					v.order = 0
					for _, other := range others {
						v.order += other.order / float64(len(others))
					}
				}
			}
			slices.SortStableFunc(row, func(a, b *vertex) int { return cmp.Compare(round(a.order), round(b.order)) })
			number(row)
		}
		for _, row := range rows {
			swap(row)
			number(row)
		}
		if n := crossings(rows); fewest < 0 || n < fewest {
			for i, row := range rows {
				best[i] = slices.Clone(row)
			}
			fewest = n
		}
	}
	copy(rows, best)
}

// swap exchanges neighbours for as long as that uncrosses their edges.
func swap(row []*vertex) {
	crossed := func(left, right *vertex) (n int) {
		for _, ends := range [][2][]*vertex{{left.above, right.above}, {left.below, right.below}} {
			for _, a := range ends[0] {
				for _, b := range ends[1] {
					if a.order > b.order {
						n++
					}
				}
			}
		}
		return n
	}
	for i := 1; i < len(row); i++ {
		if crossed(row[i], row[i-1]) < crossed(row[i-1], row[i]) {
			row[i-1], row[i], i = row[i], row[i-1], max(0, i-2)
		}
	}
}

// round keeps the last bit of a sum, which differs between processors, from deciding an order.
func round(x float64) int64 { return int64(float64(x*1e6) + 0.5) }

func crossings(rows [][]*vertex) (n int) {
	for _, row := range rows {
		var ends []float64
		for _, v := range row {
			for _, below := range v.below {
				for _, end := range ends {
					if end > below.order {
						n++
					}
				}
			}
			for _, below := range v.below {
				ends = append(ends, below.order)
			}
		}
	}
	return n
}
