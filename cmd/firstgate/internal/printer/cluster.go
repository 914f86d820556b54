package printer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// clusterColumns are those of nodes, storage, settings and access control.
func clusterColumns(kind string) []column {
	const info = "status.nodeInfo."
	attributes, mode := field("VOLUMEATTRIBUTESCLASS", "spec.volumeAttributesClassName", unset), wide(field("VOLUMEMODE", "spec.volumeMode", unset))
	switch kind {
	case "Node":
		return []column{
			col("STATUS", func(r *row) string { return NodeStatus(r.Object) }), col("ROLES", nodeRoles), age(), field("VERSION", info+"kubeletVersion", ""),
			wide(field("INTERNAL-IP", `status.addresses.#(type=="InternalIP").address`, none)),
			wide(field("EXTERNAL-IP", `status.addresses.#(type=="ExternalIP").address`, none)),
			wide(field("OS-IMAGE", info+"osImage", "<unknown>")), wide(field("KERNEL-VERSION", info+"kernelVersion", "<unknown>")),
			wide(field("CONTAINER-RUNTIME", info+"containerRuntimeVersion", "<unknown>")),
		}
	case "Namespace":
		return []column{field("STATUS", "status.phase", ""), age()}
	case "ConfigMap":
		return []column{keyCount(), age()}
	case "Secret":
		return []column{field("TYPE", "type", "Opaque"), keyCount(), age()}
	case "PersistentVolumeClaim":
		return []column{
			col("STATUS", volumePhase), field("VOLUME", "spec.volumeName", ""), field("CAPACITY", "status.capacity.storage", ""),
			accessModes("status.accessModes"), field("STORAGECLASS", "spec.storageClassName", ""), attributes, age(), mode,
		}
	case "PersistentVolume":
		return []column{
			field("CAPACITY", "spec.capacity.storage", ""), accessModes("spec.accessModes"), field("RECLAIM POLICY", "spec.persistentVolumeReclaimPolicy", ""),
			col("STATUS", volumePhase), pair("CLAIM", "spec.claimRef.namespace", "spec.claimRef.name", ""), field("STORAGECLASS", "spec.storageClassName", ""),
			attributes, field("REASON", "status.reason", ""), age(), mode,
		}
	case "StorageClass.storage.k8s.io":
		return []column{
			field("PROVISIONER", "provisioner", ""), field("RECLAIMPOLICY", "reclaimPolicy", "Delete"),
			field("VOLUMEBINDINGMODE", "volumeBindingMode", "Immediate"), field("ALLOWVOLUMEEXPANSION", "allowVolumeExpansion", "false"), age(),
		}
	case "VolumeAttachment.storage.k8s.io":
		return []column{
			field("ATTACHER", "spec.attacher", ""), field("PV", "spec.source.persistentVolumeName", ""), field("NODE", "spec.nodeName", ""),
			field("ATTACHED", "status.attached", "false"), age(),
		}
	case "Lease.coordination.k8s.io":
		return []column{field("HOLDER", "spec.holderIdentity", ""), age()}
	case "PriorityClass.scheduling.k8s.io":
		return []column{count("VALUE", "value"), field("GLOBAL-DEFAULT", "globalDefault", "false"), age(), field("PREEMPTIONPOLICY", "preemptionPolicy", "")}
	case "CertificateSigningRequest.certificates.k8s.io":
		return []column{
			age(), field("SIGNERNAME", "spec.signerName", none), field("REQUESTOR", "spec.username", ""),
			col("REQUESTEDDURATION", requestedDuration), col("CONDITION", func(r *row) string { return RequestStatus(r.Object) }),
		}
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		return []column{pair("ROLE", "roleRef.kind", "roleRef.name", ""), age(), subjects("User"), subjects("Group"), subjects("ServiceAccount")}
	case "Role.rbac.authorization.k8s.io", "ClusterRole.rbac.authorization.k8s.io", "CustomResourceDefinition.apiextensions.k8s.io":
		return []column{field("CREATED AT", "metadata.creationTimestamp", "<unknown>")}
	case "ValidatingWebhookConfiguration.admissionregistration.k8s.io", "MutatingWebhookConfiguration.admissionregistration.k8s.io":
		return []column{count("WEBHOOKS", "webhooks.#"), age()}
	case "APIService.apiregistration.k8s.io":
		return []column{pair("SERVICE", "spec.service.namespace", "spec.service.name", "Local"), col("AVAILABLE", serviceAvailable), age()}
	}
	return nil
}

func pair(header, first, second, otherwise string) column {
	return col(header, func(r *row) string {
		return cmp.Or(strings.Trim(r.Get(first).String()+"/"+r.Get(second).String(), "/"), otherwise)
	})
}

func keyCount() column {
	return col("DATA", func(r *row) string { return strconv.Itoa(len(r.Get("data").Keys()) + len(r.Get("binaryData").Keys())) })
}

// NodeStatus is the STATUS that `oc` shows for a Node.
func NodeStatus(node *bundle.Object) string {
	status := "Unknown"
	if ready := node.Condition("Ready"); ready.True() {
		status = "Ready"
	} else if ready.Exists() {
		status = "NotReady"
	}
	if node.Get("spec.unschedulable").Bool() {
		status += ",SchedulingDisabled"
	}
	return status
}

func nodeRoles(r *row) string {
	var roles []string
	for key, value := range view.Labels(r.Get("metadata.labels")) {
		if role, found := strings.CutPrefix(key, "node-role.kubernetes.io/"); found && role != "" {
			roles = append(roles, role)
		} else if key == "kubernetes.io/role" && value != "" {
			roles = append(roles, value)
		}
	}
	slices.Sort(roles)
	return joined(slices.Compact(roles))
}

func volumePhase(r *row) string {
	if !r.Deleted().IsZero() {
		return "Terminating"
	}
	return r.Get("status.phase").String()
}

func accessModes(path string) column {
	short := strings.NewReplacer("ReadWriteOncePod", "RWOP", "ReadWriteOnce", "RWO", "ReadOnlyMany", "ROX", "ReadWriteMany", "RWX")
	return col("ACCESS MODES", func(r *row) string { return short.Replace(strings.Join(each(r.Get(path), bundle.Field.String), ",")) })
}

func defaultMark(r *row) string {
	if r.Kind.Name == "StorageClass" && r.Annotation("storageclass.kubernetes.io/is-default-class").Bool() {
		return " (default)"
	}
	return ""
}

func requestedDuration(r *row) string {
	if seconds := r.Get("spec.expirationSeconds"); seconds.Exists() {
		return duration.HumanDuration(time.Duration(seconds.Int()) * time.Second)
	}
	return none
}

// RequestStatus is the CONDITION that `oc` shows for a CertificateSigningRequest.
func RequestStatus(request *bundle.Object) string {
	status := "Pending"
	for _, decision := range []string{"Approved", "Denied"} {
		if request.Condition(decision).Exists() {
			status = decision
		}
	}
	if request.Condition("Failed").Exists() {
		status += ",Failed"
	}
	if request.Get("status.certificate").String() != "" {
		status += ",Issued"
	}
	return status
}

func subjects(kind string) column {
	return wide(col(strings.ToUpper(kind)+"S", func(r *row) string {
		return strings.Join(each(r.Get(`subjects.#(kind=="`+kind+`")#`), func(subject bundle.Field) string {
			return strings.TrimPrefix(subject.Get("namespace").String()+"/"+subject.Get("name").String(), "/")
		}), ", ")
	}))
}

func serviceAvailable(r *row) string {
	available := r.Condition("Available")
	if available.True() || available.Reason == "" {
		return cmp.Or(available.Status, "Unknown")
	}
	return available.Status + " (" + available.Reason + ")"
}
