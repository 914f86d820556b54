package topology

import (
	"cmp"
	"fmt"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/printer"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// level orders states from the least to the most alarming.
type level int

const (
	silent level = iota // it has no status, or is not in the bundle
	healthy
	unknown
	waiting
	failing
)

// health is the worst that an object says of itself.
type health struct {
	level          level
	state, message string
	since          time.Time
}

func (t *builder) healthOf(o *bundle.Object) health {
	h := t.worstCondition(o)
	if summary, ok := summarize(o); ok {
		if h.level >= waiting {
			summary.level, summary.message, summary.since = max(summary.level, h.level), cmp.Or(summary.message, h.message), h.since
			if o.Kind != view.PodKind && o.Kind != jobKind {
				summary.state += ", " + h.state
			}
		}
		h = summary
	}
	if h.level == silent {
		h.state = o.Get("status.phase").String()
	}
	if deleted := o.Deleted(); !deleted.IsZero() && h.level < failing {
		return health{level: waiting, state: "being deleted", since: deleted, message: o.Condition("Deleting").Message}
	}
	return h
}

// worstCondition asks the packs' catalogue. Besides, only Ready, Available and Degraded count: they mean the same on every kind.
func (t *builder) worstCondition(o *bundle.Object) (worst health) {
	var worstRank int
	for _, c := range o.Get("status.v1beta2.conditions").Or(o.Get("status.conditions")).Conditions() {
		severity := t.judge.Weigh(o, c)
		overall := c.Type == "Ready" || c.Type == "Available"
		var own level
		switch {
		case severity > analyzer.Wait, severity == 0 && c.Type == "Degraded" && c.True():
			own = failing
		case severity == analyzer.Wait, overall && c.False() && c.Reason != "PodCompleted":
			own = waiting
		case overall && c.True():
			own = healthy
		case overall && !c.False():
			own = unknown
		default:
			continue
		}
		// At one level a lasting error goes first, then one that gives a reason, then one that is no summary of others.
		rank := int(own)
		for _, first := range []bool{severity == analyzer.Lasting, c.Reason != "AsExpected", !overall} {
			if rank *= 2; first {
				rank++
			}
		}
		if rank > worstRank {
			worst, worstRank = ofCondition(own, c), rank
		}
	}
	return worst
}

func ofCondition(l level, c bundle.Condition) health {
	h := health{level: l, state: c.Type + "=" + c.Status, since: c.Since}
	if l != healthy {
		if h.message = c.Message; c.Reason != "" {
			h.state += " (" + c.Reason + ")"
		}
	}
	return h
}

// summarize reads the kinds that tell their state in other fields than conditions.
func summarize(o *bundle.Object) (h health, ok bool) {
	counted := func(ready, wanted string) health {
		return stated(fmt.Sprintf("%d/%d ready", o.Get(ready).Int(), o.Get(wanted).Int()), o.Get(ready).Int() >= o.Get(wanted).Int())
	}
	switch phase := o.Get("status.phase").String(); o.Kind.String() {
	case "Pod":
		return ofPod(o), true
	case "Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "MachineSet.cluster.x-k8s.io":
		return counted("status.readyReplicas", "spec.replicas"), true
	case "NodePool.hypershift.openshift.io":
		return counted("status.replicas", "spec.replicas"), o.Get("spec.replicas").Exists()
	case "MachineConfigPool.machineconfiguration.openshift.io":
		return counted("status.readyMachineCount", "status.machineCount"), true
	case "DaemonSet.apps":
		return counted("status.numberReady", "status.desiredNumberScheduled"), true
	case "Job.batch":
		status := printer.JobStatus(o)
		if h = stated(status, status == "Complete"); status == "Failed" {
			h.level, h.message = failing, o.Condition("Failed").Message
		}
		return h, true
	case "PersistentVolumeClaim":
		return stated(phase, phase == "Bound"), true
	case "Service":
		if o.Get("status.loadBalancer.ingress.0").Exists() {
			return stated("has a load balancer", true), true
		}
		return stated("waits for a load balancer", false), o.Get("spec.type").String() == "LoadBalancer"
	case "CertificateSigningRequest.certificates.k8s.io":
		status := printer.RequestStatus(o)
		return stated(status, status == "Approved,Issued"), true
	}
	if ready := o.Get("status.ready").Or(o.Get("status.initialization.provisioned")); ready.Exists() && len(o.Conditions()) == 0 {
		return stated("ready: "+ready.String(), ready.Bool()), true
	}
	return health{}, false
}

func stated(state string, well bool) health {
	if well {
		return health{level: healthy, state: state}
	}
	return health{level: waiting, state: state}
}

func ofPod(pod *bundle.Object) health {
	summary, phase := printer.SummarizePod(pod), pod.Get("status.phase").String()
	if phase == "Succeeded" {
		return stated(summary.Status, true)
	}
	h := stated(fmt.Sprintf("%d/%d %s", summary.Ready, summary.Containers, summary.Status), phase == "Running" && summary.Ready == summary.Containers)
	if scheduled := pod.Condition("PodScheduled"); scheduled.False() {
		h.message = scheduled.Message
	}
	if phase == "Failed" {
		h.level, h.message = failing, pod.Get("status.message").String()
	}
	// The kubelet gives a waiting container a message only when something went wrong.
	if trouble := pod.Get("status.initContainerStatuses.#.state.waiting.message|0").Or(pod.Get("status.containerStatuses.#.state.waiting.message|0")); trouble.Exists() {
		h.level, h.message = failing, trouble.String()
	}
	return h
}
