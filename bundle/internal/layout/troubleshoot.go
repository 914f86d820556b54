package layout

import (
	"slices"
	"strings"
)

// troubleshoot is a troubleshoot.sh support bundle.
var troubleshoot = layout{
	name: "troubleshoot",
	locate: func(parts []string) (Place, bool) {
		if dir, rest, ok := cut(parts, "cluster-resources"); ok {
			return clusterResources(Place{Dir: dir}, rest), true
		}
		_, _, isSummary := cut(parts, "execution-data")
		return Place{Role: Ignored}, isSummary
	},
	// A custom resource with no objects leaves no file, but its definition shows that it was asked for.
	collects: func(c Census) []Scope {
		var all []Scope
		for _, p := range c.Files {
			if p.Layout == "troubleshoot" && p.Role == Objects && p.Resource == "pods" {
				all = append(all, scopes(p.Namespace, c.Names("customresourcedefinitions.apiextensions.k8s.io")...)...)
			}
		}
		return all
	},
}

var troubleshootTypes = map[string]string{
	"pods": "pods", "events": "events", "services": "services", "endpoints": "endpoints", "configmaps": "configmaps",
	"pvcs": "persistentvolumeclaims", "pvs": "persistentvolumes", "nodes": "nodes", "namespaces": "namespaces",
	"serviceaccounts": "serviceaccounts", "limitranges": "limitranges",
	"resource-quota": "resourcequotas", "resource-quotas": "resourcequotas",
	"deployments": "deployments.apps", "statefulsets": "statefulsets.apps", "daemonsets": "daemonsets.apps", "replicasets": "replicasets.apps",
	"jobs": "jobs.batch", "cronjobs": "cronjobs.batch", "leases": "leases.coordination.k8s.io",
	"pod-disruption-budgets": "poddisruptionbudgets.policy", "storage-classes": "storageclasses.storage.k8s.io",
	"volumeattachments":           "volumeattachments.storage.k8s.io",
	"custom-resource-definitions": "customresourcedefinitions.apiextensions.k8s.io",
	"certificatesigningrequests":  "certificatesigningrequests.certificates.k8s.io",
}

var troubleshootExtras = []string{"groups.json", "resources.json", "groups-resources-errors.json", "auth-cani-list", "image-pull-secrets"}

func clusterResources(p Place, rest []string) Place {
	name := rest[len(rest)-1]
	stem, isManifest := manifest(name)
	failed, isFailure := strings.CutSuffix(stem, "-errors")
	switch {
	case slices.Contains(troubleshootExtras, rest[0]), strings.HasSuffix(name, "-logs-errors.log"):
		p.Role = Ignored
	case len(rest) == 5 && rest[1] == "logs":
		p.Role, p.Namespace, p.Pod = Log, rest[2], rest[3]
		p.Container, p.Previous = strings.CutSuffix(strings.TrimSuffix(name, ".log"), "-previous")
	case isFailure && (len(rest) == 1 || failed == "custom-resources"):
		p.Role, p.Resource = Failures, troubleshootTypes[failed]
		if p.Resource == "" && failed != "custom-resources" {
			p.Role = Ignored
		}
	case isManifest:
		custom := rest[0] == "custom-resources"
		if custom {
			rest = rest[1:]
		}
		resource := stem
		if len(rest) == 2 {
			resource, p.Namespace = rest[0], stem
		}
		if !custom {
			resource = troubleshootTypes[resource]
		}
		// namespaces.json holds only those that were asked for.
		p.Role, p.Resource, p.Complete = Objects, resource, resource != "" && resource != "namespaces"
	}
	return p
}
