package hypershift

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/kinds"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

// component is a part of the control plane. Releases before 4.20 have the workload and no record of it.
type component struct {
	name             string
	record, workload *bundle.Object
}

func (k *cluster) component(name string) component {
	p := component{name: name, record: k.get(componentKind, name)}
	if workload := kubernetes.Find(k.g, k.home, name); k.current(workload) {
		p.workload = workload
	}
	return p
}

func (p component) object() *bundle.Object { return cmp.Or(p.record, p.workload) }

// rollout reads RolloutComplete, which up to 4.19 was called Progressing.
func (p component) rollout() reading {
	if r := read(p.record, "RolloutComplete"); r.Exists() {
		return r
	}
	return read(p.record, "Progressing")
}

// dependencies are those that the component says it waits for.
func (p component) dependencies() []string {
	r := p.rollout()
	_, names, _ := strings.Cut(r.Message, ": ")
	if r.Reason != "WaitingForDependencies" {
		return nil
	}
	return strings.Fields(strings.ReplaceAll(names, ",", " "))
}

// changed is when the component last became ready, or stopped being so.
func (p component) changed() time.Time {
	return cmp.Or(p.rollout().Since, p.workload.Condition("Progressing").Field.Get("lastUpdateTime").Time(), p.workload.Get("status.completionTime").Time())
}

// unrolled returns why a component is not available and rolled out at the desired version.
// Available alone proves nothing: one replica that may be unavailable counts as available with no pod.
func (k *cluster) unrolled(p component) *analyzer.Fault {
	deeper := k.walk(k.g, k.home, p.name)
	rollout, available := p.rollout(), read(p.record, "Available")
	version, desired := p.record.Get("status.version"), k.hcp.Get("status.controlPlaneVersion.desired.version").String()
	var own *analyzer.Fault
	switch {
	case p.record == nil:
		return deeper
	case rollout.Reason == "WaitingForDependencies" && !k.c.Explains(deeper):
		return k.fault(rollout)
	case rollout.Reason == "WaitingForOperands":
		return k.c.Follow(k.fault(rollout), k.operand(p, rollout.Message))
	case rollout.False() && onlyConflicts(rollout.Message):
		own = k.c.ConditionFault("hypershift/component-waiting", p.record, rollout.Condition)
	case rollout.False():
		own = k.fault(rollout)
	case available.False():
		own = k.fault(available)
	case !available.True() || !rollout.True():
		own = k.c.Fault("hypershift/component-waiting", p.record, p.name+" has reported no status", p.record.Cite())
	case version.Exists() && desired != "" && version.String() != desired && !slices.Contains(operatorsOwn, p.name):
		own = k.c.Fault("hypershift/component-waiting", p.record, p.name+" is still at "+version.String()+", not "+desired, version.Cite())
	case rollout.Type == "RolloutComplete" && !k.c.Explains(deeper):
		return nil
	default:
		// The record was read before the workload, or its writer has stopped.
		return deeper.Under(p.record, "")
	}
	return k.c.Follow(own, deeper)
}

// walk follows a workload by its name, or its pods where it was not collected itself.
func (k *cluster) walk(g *bundle.Graph, namespace, name string) *analyzer.Fault {
	workload := kubernetes.Find(g, namespace, name)
	if k.current(workload) {
		return kubernetes.Workload(k.c, workload)
	}
	return kubernetes.Pods(k.c, slices.DeleteFunc(kubernetes.PodsOf(g, namespace, name), func(pod *bundle.Object) bool { return !k.current(pod) }))
}

var operandName = regexp.MustCompile(`deployment ([a-z0-9-]+)`)

// operand follows WaitingForOperands to the operand, or, where that was never created, to what its operator says.
func (k *cluster) operand(p component, message string) *analyzer.Fault {
	var faults []*analyzer.Fault
	missing := false
	for _, match := range operandName.FindAllStringSubmatch(message, -1) {
		workload := k.get(kinds.Deployment, match[1])
		faults, missing = append(faults, kubernetes.Workload(k.c, workload)), missing || workload == nil
	}
	if missing {
		if k.g.Coverage(kinds.ConfigMap, k.home, "root-ca") == bundle.Absent && p.name == "cluster-network-operator" {
			faults = append(faults, k.c.Fault("hypershift/root-ca-missing", p.record, "", p.rollout().Cite()))
		}
		for _, pod := range kubernetes.PodsOf(k.g, k.home, p.name) {
			faults = append(faults, kubernetes.LastError(k.c, pod, nil).Under(p.workload, "runs"))
		}
	}
	return k.worst(faults...)
}

// afterOpenShiftAPI are the components that wait for openshift-apiserver, and so for kube-apiserver.
var afterOpenShiftAPI = []string{
	"cluster-version-operator", "openshift-controller-manager", "openshift-route-controller-manager", "cluster-policy-controller",
	"cluster-network-operator", "dns-operator", "oauth-openshift", "openshift-oauth-apiserver", "ingress-operator",
	"cluster-image-registry-operator", "cluster-node-tuning-operator", "cluster-storage-operator", "csi-snapshot-controller-operator",
	"cloud-credential-operator", "redhat-operators-catalog", "certified-operators-catalog", "community-operators-catalog",
}

// followed returns what a component has waited for, which it no longer says once it has rolled out. It serves the timeline alone.
func followed(name string) []string {
	switch {
	case slices.Contains(afterOpenShiftAPI, name):
		return []string{"openshift-apiserver"}
	case name == "router", name == "ignition-server-proxy":
		return []string{"ignition-server"}
	}
	return nil
}

// earlyGate names the gate before P5 that stands for a component, if one does.
func earlyGate(name string) string {
	switch {
	case name == "etcd", strings.HasPrefix(name, "etcd-"):
		return "etcd"
	case name == featureGates:
		return "featuregate"
	case name == apiServer:
		return apiServer
	}
	return ""
}

// needsOf names the gates that may stand for components.
func needsOf(names ...string) (needs []string) {
	for _, name := range names {
		if early := earlyGate(name); early != "" {
			needs = append(needs, gateID(early))
		}
		needs = append(needs, gateID("component:"+name))
	}
	return needs
}

// settle gives a gate the state of a component.
func (k *cluster) settle(g *analyzer.Gate, p component, f *analyzer.Fault) {
	if f == nil {
		g.Needs(needsOf(followed(p.name)...)...).Pass(p.changed())
		return
	}
	g.Began(p.workload.Created()).Began(k.hcp.Get("status.controlPlaneVersion.history.0.startedTime").Time())
	g.Unmet(f)
	for _, name := range p.dependencies() {
		// A dependency that still serves holds up an update, and does not explain a fault of the pods that run.
		if !k.c.Explains(f) || k.component(name).workload.Get("status.readyReplicas").Int() == 0 {
			g.Needs(needsOf(name)...)
		}
	}
	if p.record == nil || p.record.Get("status.version").Exists() {
		k.since(g, p.changed())
	}
	if !slices.Contains(operatorsOwn, p.name) {
		k.unlessExplained(g, f, gateID("operator:"+controlPlaneOperator), gateID("component:"+controlPlaneOperator))
	}
}
