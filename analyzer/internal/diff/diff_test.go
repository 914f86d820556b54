package diff

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/firstgate/firstgate/analyzer"
)

func at(seconds int) time.Time { return time.Date(2026, 10, 28, 21, 0, seconds, 0, time.UTC) }

func cluster(name, uid string, gates ...analyzer.GateResult) analyzer.Cluster {
	return analyzer.Cluster{Kind: "Rig", Namespace: "shop", Name: name, UID: uid, CreatedAt: at(0), Gates: gates}
}

func side(clusters ...analyzer.Cluster) Side {
	return Side{Report: &analyzer.Report{Clusters: clusters}}
}

func passed(id string, seconds int) analyzer.GateResult {
	name := id[strings.LastIndexAny(id, ":/")+1:]
	return analyzer.GateResult{ID: id, Title: "the " + name, Milestone: "Reached " + name, Status: analyzer.Passed, PassedAt: at(seconds)}
}

func failed(id string) analyzer.GateResult {
	g := passed(id, 0)
	g.Status, g.PassedAt = analyzer.Failed, time.Time{}
	return g
}

func TestPairing(t *testing.T) {
	a, remade, b, c := cluster("a", "1"), cluster("a", "2"), cluster("b", "3"), cluster("c", "4")
	for want, d := range map[string]*Diff{
		"1=1 true; 0 0":            Compare(side(a), side(a)),
		"1=2 false; 0 0":           Compare(side(a), side(remade)),
		"1=3 false; 0 0":           Compare(side(a), side(b)),
		"3=3 true; 1 1":            Compare(side(a, b), side(b, c)),
		"3=3 true; 1=2 false; 0 0": Compare(side(a, b), side(remade, b)),
		"1 2":                      Compare(side(a), side(b, c)),
	} {
		got := ""
		for _, p := range d.Clusters {
			got += fmt.Sprintf("%s=%s %t; ", p.Old.UID, p.New.UID, p.SameCluster)
		}
		if got += fmt.Sprint(len(d.Old.Unpaired), len(d.New.Unpaired)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCauses(t *testing.T) {
	failing := func(rule, gate string, others ...analyzer.GateResult) Side {
		c := cluster("a", "1", append(others, failed(gate))...)
		c.Findings = []analyzer.Finding{{Rule: rule, Role: analyzer.Cause, Gates: []string{gate}}, {Rule: "note", Role: analyzer.Note}}
		return side(c)
	}
	for name, c := range map[string]struct {
		before, after Side
		kept          int
	}{
		"the same":           {failing("pull", "part:dns"), failing("pull", "part:dns"), 1},
		"a replaced machine": {failing("quota", "machine:x"), failing("quota", "machine:y"), 1},
		"another rule":       {failing("pull", "part:dns"), failing("crash", "part:dns"), 0},
		"another part":       {failing("pull", "part:dns", passed("part:api", 1)), failing("pull", "part:api", passed("part:dns", 1)), 0},
	} {
		if p := Compare(c.before, c.after).Clusters[0]; len(p.CausesKept) != c.kept || len(p.CausesGone) != 1-c.kept || len(p.CausesNew) != 1-c.kept {
			t.Errorf("%s: got %+v", name, p)
		}
	}
}

func TestTwoClustersLineUp(t *testing.T) {
	p := Compare(
		side(cluster("oak", "1", passed("pool:oak-a", 10), passed("machine:oak-a/x1", 20), passed("machine:oak-a/x2", 30), passed("done", 40))),
		side(cluster("elm", "2", passed("pool:elm-a", 15), passed("machine:elm-a/y1", 50), failed("done"))),
	).Clusters[0]
	want := []Milestone{
		{Milestone: "Reached elm-a", Gate: "pool:elm-a", OldSeconds: new(int64(10)), NewSeconds: new(int64(15))},
		{Milestone: "Reached …", Gate: "machine", OldSeconds: new(int64(30)), NewSeconds: new(int64(50))},
		{Milestone: "Reached done", Gate: "done", OldSeconds: new(int64(40))},
	}
	if difference := cmp.Diff(want, p.Milestones) + cmp.Diff([]Move{{Gate: "done", Title: "the done", Old: analyzer.Passed, New: analyzer.Failed}}, p.Gates); difference != "" {
		t.Error(difference)
	}
}

func TestSpec(t *testing.T) {
	with := func(c analyzer.Cluster, spec string) Side {
		s := side(c)
		s.Objects = [][]Object{{{"Rig", c.Name, spec}}}
		return s
	}
	before := with(cluster("oak", "1"), `{"size":2,"gone":true,"env":[{"name":"A","value":"1"}],"subnet":"subnet-0a1b2c3d4e5f60718","secret":"oak-pull"}`)
	const after = `{"size":3,"env":[{"name":"B"},{"name":"A","value":"1"}],"subnet":"subnet-0fedcba9876543210","secret":"elm-pull","text":"a\n\u001bb"}`
	for _, c := range []analyzer.Cluster{cluster("oak", "1"), cluster("elm", "2")} {
		object, two := "Rig "+c.Name, c.Name == "elm"
		want := []Change{
			{object, "size", "2", "3", false}, {object, "env[B].name", "", "B", false},
			{object, "subnet", "subnet-0a1b2c3d4e5f60718", "subnet-0fedcba9876543210", two}, {object, "secret", "oak-pull", "elm-pull", two},
			{object, "text", "", "a \uFFFDb", false}, {object, "gone", "true", "", false},
		}
		if difference := cmp.Diff(want, Compare(before, with(c, after)).Clusters[0].Spec); difference != "" {
			t.Error(difference)
		}
	}
	if p := Compare(before, side(cluster("oak", "1"))).Clusters[0]; p.SpecCompared || len(p.Spec) > 0 {
		t.Errorf("a side with no objects is compared: %+v", p)
	}
}
