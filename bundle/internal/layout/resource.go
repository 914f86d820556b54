package layout

import "strings"

// Resource gives the name by which paths know a kind: "Deployment" of "apps" is "deployments.apps".
func Resource(group, kind string) string {
	plural := strings.ToLower(kind)
	switch {
	case plural == "endpoints":
	case strings.HasSuffix(plural, "s"):
		plural += "es"
	case strings.HasSuffix(plural, "y") && !strings.HasSuffix(plural, "ay") && !strings.HasSuffix(plural, "ey"):
		plural = plural[:len(plural)-1] + "ies"
	default:
		plural += "s"
	}
	return qualify(plural, group)
}

func qualify(plural, group string) string {
	if group == "" || group == "core" {
		return plural
	}
	return plural + "." + group
}

// typedKinds are those that collectors fetch with typed clients, which leave the kind out.
var typedKinds = []string{
	"Pod", "Node", "Event", "Service", "Endpoints", "ConfigMap", "Secret", "Namespace", "PersistentVolume",
	"PersistentVolumeClaim", "ReplicationController", "ServiceAccount", "LimitRange", "ResourceQuota",
	"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch", "CronJob.batch",
	"PodDisruptionBudget.policy", "StorageClass.storage.k8s.io", "VolumeAttachment.storage.k8s.io",
	"Lease.coordination.k8s.io", "CustomResourceDefinition.apiextensions.k8s.io",
	"CertificateSigningRequest.certificates.k8s.io", "ClusterOperator.config.openshift.io",
	"ClusterVersion.config.openshift.io", "Infrastructure.config.openshift.io",
	"MachineConfigPool.machineconfiguration.openshift.io", "Machine.machine.openshift.io",
}

// KindOf undoes Resource, for objects that do not say what they are.
func KindOf(resource string) (group, kind string) {
	for _, known := range typedKinds {
		if kind, group, _ := strings.Cut(known, "."); Resource(group, kind) == resource {
			return group, kind
		}
	}
	return "", ""
}
