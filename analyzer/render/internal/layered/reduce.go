package layered

import "slices"

// Reduce drops repeated edges, those that close a cycle, and those that a longer way implies.
// Only edges of the same or a higher Bundle can imply one, so a marked path stays whole.
func Reduce(nodes int, edges []Edge) []Edge {
	out := make([][]Edge, nodes)
	reaches := func(from, to, bundle int, without Edge) bool {
		seen := make([]bool, nodes)
		for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
			for _, e := range out[queue[0]] {
				if e != without && e.Bundle >= bundle && !seen[e.To] {
					seen[e.To], queue = true, append(queue, e.To)
				}
			}
		}
		return seen[to]
	}
	edges = slices.Clone(edges)
	slices.SortStableFunc(edges, func(a, b Edge) int { return b.Bundle - a.Bundle })
	var kept []Edge
	seen := map[[2]int]bool{}
	for _, e := range edges {
		if ends := [2]int{e.From, e.To}; e.From != e.To && !seen[ends] {
			if seen[ends] = true; !reaches(e.To, e.From, 0, e) {
				out[e.From], kept = append(out[e.From], e), append(kept, e)
			}
		}
	}
	return slices.DeleteFunc(kept, func(e Edge) bool { return reaches(e.From, e.To, e.Bundle, e) })
}
