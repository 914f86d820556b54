package hypershift

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/kinds"
	"github.com/firstgate/firstgate/rules/kubernetes"
	"github.com/firstgate/firstgate/rules/openshift"
)

// hostedOperators are the guest's operators that run in the control plane, with their components.
var hostedOperators = map[string]string{
	"csi-snapshot-controller":            "csi-snapshot-controller-operator",
	"dns":                                "dns-operator",
	"image-registry":                     "cluster-image-registry-operator",
	"ingress":                            "ingress-operator",
	"network":                            "cluster-network-operator",
	"node-tuning":                        "cluster-node-tuning-operator",
	"operator-lifecycle-manager":         "olm-operator",
	"operator-lifecycle-manager-catalog": "catalog-operator",
	"storage":                            "cluster-storage-operator",
}

var needsWorkers = []string{gateID("pool-ready:*"), gateID("node-ready:*")}

// guestGate adds a gate of P9. Its wait has no end where nobody asked for the workers that it needs.
func (k *cluster) guestGate(name string, on *bundle.Object, scope ...string) *analyzer.Gate {
	g := k.Gate(gateID(name), cmp.Or(on, k.root), scope...).Began(k.version().Get("history.0.startedTime").Time())
	if k.noWorkersWanted() {
		g.Indefinite()
	}
	return g
}

// guestOperators opens P9.
func (k *cluster) guestOperators() {
	k.optional("config-operator", k.hosted("ConfigOperatorReconciliationSucceeded"), nil)
	operators := k.guest.List(kinds.ClusterOperator, "")
	if len(operators) == 0 {
		k.Gate(gateID("guest-collected"), k.root).Needs(needsWorkers...).Unknown(k.lacksGuest())
	}
	for _, operator := range operators {
		g := k.guestGate("guest-operator", operator, operator.Name)
		switch converged, since := openshift.Converged(operator); {
		case converged:
			for _, node := range k.ready {
				if node.since.Before(since) {
					g.Needs(node.gate) // for the timeline
				}
			}
			g.Pass(since)
		case len(operator.Conditions()) == 0 && completed(k.version().Get("history.0")):
			g.Skip("It has never reported, and the release completed without it.")
		case k.installed():
			k.unconverged(g.Began(since), operator)
		default:
			k.unconverged(g, operator)
		}
	}
}

// unconverged gives a guest operator's gate its fault, and the needs that may explain that.
func (k *cluster) unconverged(g *analyzer.Gate, operator *bundle.Object) {
	var hosted []*bundle.Object
	var upstream []string
	if name := hostedOperators[operator.Name]; name != "" {
		hosted, upstream = kubernetes.PodsOf(k.g, k.home, name), needsOf(name)
	}
	for _, name := range openshift.Upstream(operator) {
		upstream = append(upstream, gateID("guest-operator:"+name))
	}
	f := openshift.Operator(k.c, operator, hosted)
	if k.noWorkersWanted() {
		idle := k.c.Fault("hypershift/no-workers", operator, "", f.Evidence...)
		idle.State = "has no worker to run on"
		g.Unmet(idle, f)
		return
	}
	k.unlessExplained(g, f, slices.Concat(needsWorkers, upstream, []string{gateID("connectivity")})...)
	switch rule := f.Rule(); {
	case len(k.ready) == 0, rule == "kubernetes/unschedulable", strings.HasPrefix(rule, "kubernetes/node-"):
		g.Needs(needsWorkers...)
	case rule == "kubernetes/config-missing":
		g.Needs(upstream...) // its serving certificate comes from service-ca
	case rule == "openshift/operator-degraded" && slices.ContainsFunc(k.ready, func(node readyNode) bool { return !node.since.After(f.Since) }):
		// What an operator said for want of workers takes minutes to clear. What it says once it has them is news.
		f.Grace = 45 * time.Second
	}
	g.Unmet(f)
}

// mirrored reads the guest's ClusterVersion through the copies of its conditions.
func (k *cluster) mirrored() openshift.Version {
	on := k.hosted("ClusterVersionAvailable").on
	known := func(name string) (condition bundle.Condition) {
		if condition = on.Condition("ClusterVersion" + name); condition.Status == "Unknown" {
			return bundle.Condition{}
		}
		return condition
	}
	v := openshift.Version{On: on, Available: known("Available"), Progressing: known("Progressing"), Accepted: known("ReleaseAccepted")}
	if failing, succeeding := known("Failing"), known("Succeeding"); failing.True() {
		v.Failing = failing
	} else if succeeding.False() {
		v.Failing = succeeding
	}
	return v
}

// guestVersion ends P9: the guest has applied its release, and the cluster has recorded that it is the requested one.
func (k *cluster) guestVersion() {
	v, own := k.mirrored(), k.guest.Get(kinds.ClusterVersion, "", "version")
	if own != nil {
		v = openshift.VersionOf(own)
	}
	latest := k.version().Get("history.0")
	switch g, f := k.guestGate("guest-version", v.On), v.Fault(k.c); {
	case own != nil && !own.Observed(own.Get("status.observedGeneration")):
		g.Unknown(stale(own))
	case f == nil:
		g.Pass(time.Time{})
	case !v.Available.Exists() && !v.Failing.Exists() && (completed(latest) || !k.version().Exists() && k.established()):
		g.Unknown(k.lacksGuest())
	default:
		if completed(latest) {
			g.Began(f.Since)
		}
		if k.noWorkersWanted() && f.Severity == analyzer.Wait && v.Available.Exists() {
			f = k.c.Fault("hypershift/no-workers", v.On, "", f.Evidence...)
		}
		k.unlessExplained(g, f, needsWorkers...)
		g.Unmet(f)
	}

	// The operator is Progressing for as long as the requested release is not the desired one.
	progressing := read(k.hc, "Progressing")
	switch g, f := k.guestGate("release-complete", k.root), k.unreached(k.root, "The cluster", k.version(), k.spec("release.image").Or(k.spec("releaseImage"))); {
	case progressing.Exists() && progressing.Stale():
		g.Unknown(stale(k.hc))
	case !k.version().Exists() && k.established():
		g.Unknown(k.lacks("the cluster's version status"))
	case progressing.True():
		g.Began(progressing.Since).Unmet(cmp.Or(f, k.c.ConditionFault("hypershift/release-pending", k.hc, progressing.Condition)))
	case f != nil && completed(latest):
		g.Began(k.asked(k.root)).Unmet(f)
	case f != nil:
		g.Unmet(f)
	default:
		g.Pass(latest.Get("completionTime").Time())
	}

	switch {
	case k.installed() && (progressing.True() || !completed(latest)):
		k.Lead("An upgrade is in progress.")
	case k.noWorkersWanted() && k.available().True():
		k.Lead("The control plane is ready.")
	}
}
