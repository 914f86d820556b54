package layout

import (
	"slices"
	"strings"
)

// insights is an Insights Operator archive. It has every operator, node and pool, but only unhealthy pods.
var insights = layout{
	name: "insights",
	locate: func(parts []string) (Place, bool) {
		dir, rest, ok := cut(parts, "config")
		if !ok {
			return Place{}, false
		}
		p := Place{Dir: dir}
		stem, _ := manifest(rest[len(rest)-1]) // old archives leave out .json
		switch resource := insightsTypes[strings.TrimSuffix(rest[0], ".json")]; {
		case slices.Contains(insightsExtras, rest[0]) && !strings.HasSuffix(rest[len(rest)-1], ".yaml"):
			p.Role = Ignored
		case resource == "":
			return p, false
		case rest[0] == "pod" && len(rest) == 5 && rest[2] == "logs":
			p.Role, p.Namespace, p.Pod = Log, rest[1], rest[3]
			if container, _, found := strings.Cut(stem, "_"); found {
				p.Container = container
			}
			p.Previous = strings.HasSuffix(stem, "_previous")
		case rest[0] == "node" && len(rest) == 3:
			p.Role, p.Container, p.Host = Log, "journal", stem
		case strings.HasSuffix(rest[len(rest)-1], ".log"):
			return p, false
		case len(rest) <= 2:
			p.Role, p.Resource = Objects, resource
		case len(rest) == 3 && rest[0] != "clusteroperator":
			p.Role, p.Scope = Objects, Scope{resource, rest[1]}
		}
		return p, true
	},
	collects: func(c Census) []Scope {
		var all []Scope
		for _, p := range c.Files {
			if p.Layout == "insights" && p.Role == Objects && p.Resource != "pods" && p.Resource != "persistentvolumes" {
				all = append(all, p.Scope)
			}
		}
		return all
	},
}

// insightsExtras hold bare values and metrics, which are no logs.
var insightsExtras = []string{"configmaps", "secrets", "metrics", "dvo_metrics", "id"}

var insightsTypes = map[string]string{
	"version":            "clusterversions.config.openshift.io",
	"infrastructure":     "infrastructures.config.openshift.io",
	"clusteroperator":    "clusteroperators.config.openshift.io",
	"machineconfigpools": "machineconfigpools.machineconfiguration.openshift.io",
	"machines":           "machines.machine.openshift.io",
	"persistentvolumes":  "persistentvolumes",
	"node":               "nodes",
	"pod":                "pods",
}
