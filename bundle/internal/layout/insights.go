package layout

import "strings"

// insights is an Insights Operator archive. It has every operator, node and pool, but only unhealthy pods.
var insights = layout{
	name: "insights",
	locate: func(parts []string) (Place, bool) {
		dir, rest, ok := cut(parts, "config")
		if !ok {
			return Place{}, false
		}
		p := Place{Dir: dir}
		stem, isManifest := manifest(rest[len(rest)-1])
		switch resource := insightsTypes[strings.TrimSuffix(rest[0], ".json")]; {
		case resource == "":
			return p, false
		case rest[0] == "pod" && len(rest) == 5 && rest[2] == "logs":
			p.Role, p.Namespace, p.Pod = Log, rest[1], rest[3]
			p.Container, _, _ = strings.Cut(stem, "_")
			p.Previous = strings.HasSuffix(stem, "_previous")
		case rest[0] == "node" && len(rest) == 3:
			p.Role, p.Container, p.Host = Log, "journal", stem
		case !isManifest:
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
			if p.Layout == "insights" && p.Role == Objects && p.Resource != "pods" && !strings.HasPrefix(p.Resource, "certificate") {
				all = append(all, p.Scope)
			}
		}
		return all
	},
}

var insightsTypes = map[string]string{
	"version":            "clusterversions.config.openshift.io",
	"infrastructure":     "infrastructures.config.openshift.io",
	"clusteroperator":    "clusteroperators.config.openshift.io",
	"machineconfigpools": "machineconfigpools.machineconfiguration.openshift.io",
	"machines":           "machines.machine.openshift.io",
	"node":               "nodes",
	"pod":                "pods",
}
