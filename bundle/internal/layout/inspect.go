package layout

import (
	"strings"
)

// inspect is `oc adm inspect`, on which must-gather and the guest half of a HyperShift dump are built.
var inspect = layout{name: "inspect", locate: func(parts []string) (Place, bool) {
	last := len(parts) - 1
	if dir, rest, ok := cut(parts, "cluster-scoped-resources"); ok {
		return inspectObjects(Place{Dir: dir}, rest), true
	}
	if dir, rest, ok := cut(parts, "namespaces"); ok && len(rest) > 1 {
		return inspectNamespace(Place{Dir: dir, Scope: Scope{Namespace: rest[0]}}, rest[1:]), true
	}
	switch name := parts[last]; {
	case name == "timestamp":
		return Place{Role: Timestamp, Dir: join(parts[:last])}, true
	case strings.HasPrefix(name, "aggregated-discovery-"), name == "event-filter.html":
		return Place{Role: Ignored}, true
	}
	return Place{}, false
}}

func inspectNamespace(p Place, rest []string) Place {
	stem, isManifest := manifest(rest[len(rest)-1])
	switch {
	case len(rest) == 1 && isManifest && stem == p.Namespace:
		p.Role, p.Scope = Objects, Scope{Resource: "namespaces"}
	case rest[0] != "pods":
		return inspectObjects(p, rest)
	case len(rest) == 3 && isManifest:
		p.Role, p.Resource = Objects, "pods"
	case len(rest) == 6 && rest[4] == "logs" && rest[2] != "containers":
		p.Role, p.Pod, p.Container = Log, rest[1], rest[2]
		p.Previous = strings.HasPrefix(rest[5], "previous")
	case len(rest) == 7 && rest[5] == "rotated":
		// What was rotated away is history, like an earlier run.
		p.Role, p.Pod, p.Container = Log, rest[1], rest[2]
		p.Stem, p.Previous = rest[6], true
	case len(rest) == 6 && rest[2] == "containers": // Insights
		p.Role, p.Pod, p.Container = Log, rest[1], rest[3]
	case len(rest) > 4:
		p.Role = Ignored
	}
	return p
}

// inspectObjects reads <group>/<plural>.yaml, a list, and <group>/<plural>/<name>.yaml.
func inspectObjects(p Place, rest []string) Place {
	stem, isManifest := manifest(rest[len(rest)-1])
	switch {
	case isManifest && len(rest) == 2:
		p.Role, p.Resource, p.Complete = Objects, qualify(stem, rest[0]), true
	case isManifest && len(rest) == 3:
		p.Role, p.Resource = Objects, qualify(rest[1], rest[0])
	}
	return p
}
