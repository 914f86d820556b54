package layered

import (
	"math"
	"slices"
)

// spread moves each vertex toward its neighbours again and again, and returns the breadth of the whole.
func spread(rows [][]*vertex, gap float64) float64 {
	for sweep := range 60 {
		for i := range rows {
			if sweep%2 == 1 {
				i = len(rows) - 1 - i
			}
			settle(rows[i], gap)
		}
	}
	straighten(rows, gap)
	straighten(rows, gap)
	low, high := math.Inf(1), math.Inf(-1)
	all := slices.Concat(rows...)
	for _, v := range all {
		low, high = min(low, v.Centre-v.breadth/2), max(high, v.Centre+v.breadth/2)
	}
	for _, v := range all {
		v.Centre = math.Round(v.Centre - low)
	}
	return math.Ceil(max(0, high-low))
}

// apart is the least distance between the centres of two neighbours.
func apart(a, b *vertex, gap float64) float64 {
	if a.breadth+b.breadth == 0 {
		return gap / 2
	}
	return (a.breadth+b.breadth)/2 + gap
}

// straighten lines up as many passages of a long edge as have room to.
func straighten(rows [][]*vertex, gap float64) {
	done := map[*vertex]bool{}
	for _, start := range slices.Concat(rows...) {
		var chain []*vertex
		low, high, sum := math.Inf(-1), math.Inf(1), 0.0
		for v := start; v != nil && v.breadth == 0 && !done[v]; {
			row, left, right := rows[v.Layer], low, high
			if i := slices.Index(row, v); i > 0 {
				left = max(left, row[i-1].Centre+apart(row[i-1], v, gap))
			}
			if i := slices.Index(row, v) + 1; i < len(row) {
				right = min(right, row[i].Centre-apart(v, row[i], gap))
			}
			if left > right+0.5 {
				break
			}
			chain, low, high, sum, done[v] = append(chain, v), left, right, sum+v.Centre, true
			next := slices.IndexFunc(v.below, func(below *vertex) bool { return below.breadth == 0 })
			if next < 0 {
				break
			}
			v = v.below[next]
		}
		for _, v := range chain {
			v.Centre = min(max(sum/float64(len(chain)), low), high)
		}
	}
}

// block is a run of vertices that touch, and so move as one.
type block struct {
	count       int
	sum, weight float64
}

// settle puts a row as near to where its vertices want to be as their order allows, by pooling adjacent violators.
// Each product is converted, which forbids a fused multiply-add and so gives the same page on every processor.
func settle(row []*vertex, gap float64) {
	offsets := make([]float64, len(row))
	var blocks []block
	for i, v := range row {
		if i > 0 {
			offsets[i] = offsets[i-1] + apart(row[i-1], v, gap)
		}
		// A pull to the middle keeps a long chain from drifting sideways.
		b := block{1, -offsets[i] / 16, 1.0 / 16}
		for _, other := range slices.Concat(v.above, v.below) {
			// A long edge wants to be straight more than a box wants to be under another.
			weight := 1.0
			if v.breadth+other.breadth == 0 {
				weight = 8
			}
			b.sum, b.weight = b.sum+float64(weight*(other.Centre-offsets[i])), b.weight+weight
		}
		for len(blocks) > 0 && blocks[len(blocks)-1].sum/blocks[len(blocks)-1].weight > b.sum/b.weight {
			last := blocks[len(blocks)-1]
			b, blocks = block{last.count + b.count, last.sum + b.sum, last.weight + b.weight}, blocks[:len(blocks)-1]
		}
		blocks = append(blocks, b)
	}
	i := 0
	for _, b := range blocks {
		for range b.count {
			row[i].Centre = b.sum/b.weight + offsets[i]
			i++
		}
	}
}
