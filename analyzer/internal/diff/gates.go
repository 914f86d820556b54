package diff

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/analyzer/internal/gateid"
)

// row holds the gates that stand for one another: one on each side, or, between two clusters, such as all their Machines.
type row struct {
	id     string
	sides  [2][]analyzer.GateResult
	folded bool
}

// key is a gate's id without the cluster's name, with which the names of its pools start.
func (s subject) key(id string) string {
	gate, scope, _ := strings.Cut(id, ":")
	if rest, found := strings.CutPrefix(scope, s.Name); found && (rest == "" || rest[0] == '-') {
		scope = "*" + rest
	}
	return gate + ":" + scope
}

func (s subject) has(key string) bool {
	return slices.ContainsFunc(s.Gates, func(g analyzer.GateResult) bool { return s.key(g.ID) == key })
}

func align(a, b subject, same bool) []*row {
	subjects, keys := [2]subject{a, b}, [2]map[string]bool{{}, {}}
	for side, s := range subjects {
		for _, g := range s.Gates {
			keys[side][s.key(g.ID)] = true
		}
	}
	var rows []*row
	var stages []string
	byKey := map[string]*row{}
	// The side with more stages knows their order.
	sides := []int{1, 0}
	if len(a.Stages) > len(b.Stages) {
		sides = []int{0, 1}
	}
	for _, side := range sides {
		for _, g := range subjects[side].Gates {
			key, r := subjects[side].key(g.ID), &row{id: g.ID}
			if !same && !keys[1-side][key] && g.ID != gateid.Family(g.ID) {
				key, r.id, r.folded = gateid.Family(g.ID), gateid.Family(g.ID), true
			}
			if byKey[key] == nil {
				byKey[key], rows = r, append(rows, r)
			}
			byKey[key].sides[side] = append(byKey[key].sides[side], g)
			if !slices.Contains(stages, g.Stage) {
				stages = append(stages, g.Stage)
			}
		}
	}
	slices.SortStableFunc(rows, func(x, y *row) int {
		return slices.Index(stages, x.sample().Stage) - slices.Index(stages, y.sample().Stage)
	})
	return rows
}

func (r *row) sample() analyzer.GateResult { return slices.Concat(r.sides[1], r.sides[0])[0] }

// name words a title or a milestone. That of several instances leaves out the name of one.
func (r *row) name(text string) string {
	if id := r.sample().ID; r.folded && len(r.sides[0])+len(r.sides[1]) > 1 {
		own := id[strings.LastIndexAny(id, ":/")+1:]
		if text == own || strings.HasPrefix(text, own+" ") {
			return "each other " + r.id[strings.LastIndexByte(r.id, '/')+1:] + text[len(own):]
		}
		return strings.Replace(text, own, "…", 1)
	}
	return text
}

func worst(gates []analyzer.GateResult) analyzer.GateResult {
	if len(gates) == 0 {
		return analyzer.GateResult{}
	}
	return slices.MaxFunc(gates, func(a, b analyzer.GateResult) int { return a.Status.Compare(b.Status) })
}

func (r *row) move() Move {
	before, after := worst(r.sides[0]), worst(r.sides[1])
	return Move{Gate: r.id, Stage: r.sample().Stage, Title: r.name(r.sample().Title), Old: before.Status, New: after.Status, Detail: after.Detail}
}

// reached is when the last of some gates passed, if all have.
func reached(gates []analyzer.GateResult, created time.Time) *int64 {
	var last time.Time
	for _, g := range gates {
		if g.Status != analyzer.Passed && g.Status != analyzer.Skipped {
			return nil
		}
		if g.PassedAt.After(last) {
			last = g.PassedAt
		}
	}
	if last.IsZero() || created.IsZero() {
		return nil
	}
	return new(int64(last.Sub(created).Seconds()))
}

func sideBySide(a, b subject, rows []*row) (all []Milestone) {
	for side, s := range []subject{a, b} {
		for _, m := range s.Timeline {
			if m.Gate != "" {
				continue
			}
			i := slices.IndexFunc(all, func(known Milestone) bool { return known.Milestone == m.Milestone })
			if i < 0 {
				i, all = len(all), append(all, Milestone{Stage: m.Stage, Milestone: m.Milestone})
			}
			*[]**int64{&all[i].OldSeconds, &all[i].NewSeconds}[side] = &m.OffsetSeconds
		}
	}
	for _, r := range rows {
		g := r.sample()
		m := Milestone{g.Stage, r.name(g.Milestone), r.id, reached(r.sides[0], a.CreatedAt), reached(r.sides[1], b.CreatedAt)}
		if g.Milestone != "" && (m.OldSeconds != nil || m.NewSeconds != nil) {
			all = append(all, m)
		}
	}
	slices.SortStableFunc(all, func(x, y Milestone) int {
		return cmp.Compare(*cmp.Or(x.OldSeconds, x.NewSeconds), *cmp.Or(y.OldSeconds, y.NewSeconds))
	})
	return all
}
