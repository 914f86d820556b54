package layout

import "path"

// clusterInfo is `kubectl cluster-info dump --output-directory`.
var clusterInfo = layout{
	name: "cluster-info",
	locate: func(parts []string) (Place, bool) {
		// Anyone may save a file as pods.json, so its content decides, and the census below what is complete.
		last := len(parts) - 1
		if last >= 2 && (parts[last] == "logs.txt") {
			return Place{Dir: join(parts[:last-2])}, true
		}
		stem, isManifest := manifest(parts[last])
		switch resource := clusterInfoTypes[stem]; {
		case !isManifest && path.Ext(parts[last]) != ".txt":
		case stem == "nodes":
			return Place{Dir: join(parts[:last]), Scope: Scope{Resource: "nodes"}}, true
		case resource != "" && last >= 1:
			return Place{Dir: join(parts[:last-1]), Scope: Scope{resource, parts[last-1]}}, true
		}
		return Place{}, false
	},
	collects: func(c Census) []Scope {
		dumped := map[string]bool{}
		for _, p := range c.Files {
			if p.Layout == "cluster-info" && p.Resource == "replicationcontrollers" {
				dumped[p.Namespace], dumped[""] = true, true
			}
		}
		var all []Scope
		for _, p := range c.Files {
			if p.Layout == "cluster-info" && p.Resource != "" && dumped[p.Namespace] {
				all = append(all, p.Scope)
			}
		}
		return all
	},
}

// StreamedKinds are the lists that the dump prints for each namespace, in order, where it has no folder to write to.
var StreamedKinds = []string{"Event", "ReplicationController", "Service", "DaemonSet", "Deployment", "ReplicaSet", "Pod"}

var clusterInfoTypes = map[string]string{
	"events": "events", "replication-controllers": "replicationcontrollers", "services": "services", "pods": "pods",
	"daemonsets": "daemonsets.apps", "deployments": "deployments.apps", "replicasets": "replicasets.apps",
}
