package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/analyzer/internal/gateid"
	"github.com/firstgate/firstgate/analyzer/render/internal/layered"
)

// figure is a graph, ready for SVG.
type figure struct {
	Title         string
	Width, Height float64
	Boxes         []box
	Arrows        []arrow
	Bands         []band
}

// band is the layers of a stage.
type band struct {
	Y, Height float64
	analyzer.Stage
}

// box stands for one gate or several. Gates are their places in the cluster's list, the worst first.
type box struct {
	X, Y, Width              float64
	Stage, Label, Count, Tip string
	Status                   analyzer.Status
	Gates                    []int
	OnPath                   bool
	group                    int
}

type arrow struct {
	From, To int
	Path     string
	// Far is set for an edge that passes several layers, which is drawn faintly.
	OnPath, Far bool
}

// The measures of a box, whose text is of fixed width.
const (
	boxHeight = 26
	boxFrame  = 36
	character = 7
	longLabel = 36
	// mostBoxes bounds a graph that can still be read.
	mostBoxes = 150
)

// gateIndex finds a cluster's gates by id.
type gateIndex struct {
	*analyzer.Cluster
	at map[string]int
	// held are the gates of the causes, and all that they block.
	held map[string]bool
}

func indexGates(c *analyzer.Cluster) gateIndex {
	x := gateIndex{c, map[string]int{}, heldUpBy(c, c.Lead())}
	for i, g := range c.Gates {
		x.at[g.ID] = i
		x.held[g.ID] = g.Status == analyzer.Failed || (x.held[g.ID] && g.Status.Compare(analyzer.Blocked) >= 0)
	}
	return x
}

func (x gateIndex) places(ids []string) (places []int) {
	for _, id := range ids {
		if i, found := x.at[id]; found {
			places = append(places, i)
		}
	}
	return places
}

func (x gateIndex) box(gates []int, label string) box {
	slices.SortStableFunc(gates, func(a, b int) int { return x.Gates[b].Status.Compare(x.Gates[a].Status) })
	g := x.Gates[gates[0]]
	if runes := []rune(label); len(runes) > longLabel {
		label = string(runes[:longLabel/2]) + "…" + string(runes[len(runes)-longLabel/2+1:])
	}
	return box{
		Label: label, Status: g.Status, Gates: gates, Tip: fmt.Sprintf("%s: %s", g.Title, g.Status),
		OnPath: slices.ContainsFunc(gates, func(i int) bool { return x.held[x.Gates[i].ID] }),
	}
}

// gateFigure draws the gates that apply, from the top down. Instances with one status share a box.
func (x gateIndex) gateFigure() *figure {
	f := &figure{Title: "The gates, each below those that it needs"}
	for _, alike := range foldGates(x.Gates) {
		g := alike[0]
		if g.Status == analyzer.Skipped {
			continue
		}
		var gates []int
		for _, one := range alike {
			gates = append(gates, x.at[one.ID])
		}
		label := gateid.Family(g.ID)
		label = label[strings.LastIndexByte(label, '/')+1:]
		switch name := g.ID[strings.LastIndexAny(g.ID, ":/")+1:]; {
		case len(alike) > 1 || g.ID == gateid.Family(g.ID):
		case name == g.Title:
			label = name
		case g.Status == analyzer.Failed || g.Status == analyzer.Waiting:
			label += " " + name
		}
		b := x.box(gates, label)
		b.group = max(0, slices.IndexFunc(x.Stages, func(s analyzer.Stage) bool { return s.ID == g.Stage }))
		if len(alike) > 1 {
			b.Count, b.Tip = fmt.Sprintf("×%d", len(alike)), fmt.Sprintf("%s and %d more: %s", g.Title, len(alike)-1, g.Status)
		}
		f.Boxes = append(f.Boxes, b)
	}
	if len(f.Boxes) == 0 || len(f.Boxes) > 2*mostBoxes {
		return nil
	}
	edges := x.edges(f.Boxes)
	// A box that needs a later stage lies in that one's band, so it names its own.
	for moved := true; moved; {
		moved = false
		for _, e := range edges {
			from, to := f.Boxes[e.From], &f.Boxes[e.To]
			if stage := x.Gates[to.Gates[0]].Stage; to.Stage != stage && (from.group > to.group || from.group == to.group && from.Stage != "") {
				to.Stage, moved = stage, true
			}
		}
	}
	starts := f.draw(edges, false)
	for i := range min(len(x.Stages), len(starts)-1) {
		if height := starts[i+1] - starts[i]; height > 0 {
			f.Bands = append(f.Bands, band{starts[i], height, x.Stages[i]})
		}
	}
	return f
}

// componentFigures draws, for each kind of object of which some wait for others, a box for each object.
// A box takes in the gates of its namesakes, such as a component's Deployment, and none that only cites its object.
func (x gateIndex) componentFigures() (figures []*figure) {
	var kinds []string
	names, gates := map[string][]analyzer.ObjectRef{}, map[analyzer.ObjectRef][]int{}
	for i, g := range x.Gates {
		name := analyzer.ObjectRef{Root: g.Object.Root, Namespace: g.Object.Namespace, Name: g.Object.Name}
		if g.Status == analyzer.Skipped || g.Object.Name == x.Name || !strings.Contains(g.Title, g.Object.Name) {
			continue
		}
		if names[g.Object.Kind] == nil {
			kinds = append(kinds, g.Object.Kind)
		}
		if gates[name] = append(gates[name], i); len(names[g.Object.Kind]) <= mostBoxes && !slices.Contains(names[g.Object.Kind], name) {
			names[g.Object.Kind] = append(names[g.Object.Kind], name)
		}
	}
	slices.SortStableFunc(kinds, func(a, b string) int { return len(names[b]) - len(names[a]) })
	for _, kind := range kinds {
		f := &figure{Title: kind}
		for _, name := range names[kind] {
			if len(gates[name]) > 0 {
				b := x.box(gates[name], name.Name)
				b.Tip, gates[name] = fmt.Sprintf("%s: %s", name.Name, b.Status), nil
				f.Boxes = append(f.Boxes, b)
			}
		}
		if len(f.Boxes) < 3 || len(f.Boxes) > mostBoxes {
			continue
		}
		if edges := x.edges(f.Boxes); len(edges) > 0 {
			f.draw(edges, true)
			figures = append(figures, f)
		}
	}
	return figures
}

// edges follows the needs of each box, through the gates that have none, to other boxes. Those of the failing path are bundle 1.
func (x gateIndex) edges(boxes []box) (edges []layered.Edge) {
	boxOf := map[int]int{}
	for i, b := range boxes {
		for _, gate := range b.Gates {
			boxOf[gate] = i
		}
	}
	for to, b := range boxes {
		seen := map[int]bool{}
		for queue := slices.Clone(b.Gates); len(queue) > 0; queue = queue[1:] {
			for _, need := range x.places(x.Gates[queue[0]].Needs) {
				from, drawn := boxOf[need]
				switch {
				case seen[need]:
				case !drawn:
					queue = append(queue, need)
				case boxes[from].group > b.group && boxes[from].Status == analyzer.Passed:
					// It would take the box out of its stage's band, and holds nothing up. The panel lists it.
				case b.OnPath && b.Status == analyzer.Blocked && boxes[from].OnPath:
					edges = append(edges, layered.Edge{From: from, To: to, Bundle: 1})
				default:
					edges = append(edges, layered.Edge{From: from, To: to})
				}
				seen[need] = true
			}
		}
	}
	return layered.Reduce(len(boxes), edges)
}

// draw places the boxes from the top down, or sideways from the left, and joins them by curves.
// It returns how far down each group starts, and the last ends.
func (f *figure) draw(edges []layered.Edge, sideways bool) (groups []float64) {
	const margin, captions = 10, 165
	nodes := make([]layered.Node, len(f.Boxes))
	for i := range f.Boxes {
		b := &f.Boxes[i]
		b.Width = float64(boxFrame + character*utf8.RuneCountInString(strings.TrimSpace(b.Stage+" "+b.Label+" "+b.Count)))
		if nodes[i] = (layered.Node{Breadth: b.Width, Group: b.group}); sideways {
			nodes[i].Breadth = boxHeight
		}
	}
	gap, between := 16.0, 20.0
	point := func(across, along float64) (x, y float64) { return across + margin + captions, along + margin }
	if sideways {
		gap, between = 6, 64
		point = func(across, along float64) (x, y float64) { return along + margin, across + margin }
	}
	d := layered.Draw(nodes, edges, gap)
	// A layer reaches from its start to its end, and a box fills it.
	starts, ends := make([]float64, d.Layers), make([]float64, d.Layers)
	for layer := range starts {
		depth := float64(boxHeight)
		for i, p := range d.Places {
			if sideways && p.Layer == layer {
				depth = max(depth, f.Boxes[i].Width)
			}
		}
		if layer > 0 {
			starts[layer] = ends[layer-1] + between
		}
		ends[layer] = starts[layer] + depth
	}
	for i, p := range d.Places {
		b := &f.Boxes[i]
		if b.X, b.Y = point(p.Centre-nodes[i].Breadth/2, starts[p.Layer]); sideways {
			b.Width = ends[p.Layer] - starts[p.Layer]
		}
	}
	f.Width, f.Height = point(d.Breadth+margin, ends[d.Layers-1]+margin)
	at := func(across, along float64) string {
		x, y := point(across, along)
		return fmt.Sprintf("%g %g", x, y)
	}
	for i, route := range d.Routes {
		path := "M" + at(route[0].Centre, ends[route[0].Layer])
		for j, p := range route[1:] {
			bend := starts[p.Layer] - between/2
			if path += "C" + at(route[j].Centre, bend) + " " + at(p.Centre, bend) + " " + at(p.Centre, starts[p.Layer]); j < len(route)-2 {
				path += "L" + at(p.Centre, ends[p.Layer])
			}
		}
		f.Arrows = append(f.Arrows, arrow{edges[i].From, edges[i].To, path, edges[i].Bundle == 1, len(route) > 4})
	}
	slices.Reverse(f.Arrows) // the failing path lies on top
	for _, layer := range append(d.Starts, d.Layers) {
		groups = append(groups, float64(layer)*(boxHeight+between)+margin-between/2)
	}
	return groups
}
