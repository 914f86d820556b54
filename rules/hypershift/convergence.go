package hypershift

import (
	"regexp"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/rules/internal/kinds"
)

// operatorsOwn are the components that the HyperShift operator deploys, whatever the release.
var operatorsOwn = []string{controlPlaneOperator, capiManager, capiProvider, "karpenter-operator"}

// beforeAPIServer are those that start without it.
var beforeAPIServer = []string{controlPlaneOperator, capiManager, "karpenter-operator", "karpenter", "router", "ignition-server", "ignition-server-proxy"}

// components is P5: a gate for each component that no earlier gate stands for.
func (k *cluster) components() {
	var names []string
	for _, record := range k.list(componentKind) {
		names = append(names, record.Name)
	}
	recorded := slices.Contains(names, apiServer)
	if !recorded {
		for _, deployment := range k.list(kinds.Deployment) {
			names = append(names, deployment.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if earlyGate(name) == "" || (name == apiServer && !k.apiServerDown()) {
			k.componentGate(k.component(name), recorded)
		}
	}
	if !k.g.Complete(kinds.Deployment, k.home) && !slices.Contains(names, apiServer) {
		k.gate("components-collected", nil).Unknown(k.lacksControlPlane())
	}
}

func (k *cluster) componentGate(p component, recorded bool) {
	g, f := k.gate("component", p.object(), p.name), k.unrolled(p)
	if k.probesMTU(p) {
		f = k.fault(p.rollout())
		if g.Needs(gateID("node-joined:*"), gateID("machines-created:*"), gateID("machine-workload:*")); !slices.ContainsFunc(k.pools, (*pool).provisions) {
			g.Indefinite()
		}
	}
	if lacksKubeconfig(f) {
		f.Grace = remount
	}
	k.Review(p.record)
	k.settle(g, p, f)
	if slices.Contains(operatorsOwn, p.name) {
		if g.Needs(gateID("operator:" + p.name)); p.name == capiManager && k.established() {
			k.unlessExplained(g, f, gateID("kube-apiserver"))
		}
	} else {
		// The control-plane operator stops at either before its loop over the components, which freezes their status.
		k.unlessExplained(g, f, gateID("endpoints"))
		if k.hosted("AWSDefaultSecurityGroupCreated").False() {
			k.unlessExplained(g, f, gateID("security-group"))
		}
	}
	if f != nil && strings.HasPrefix(f.Rule(), "hypershift/prober-") {
		g.Needs(needsOf("cluster-version-operator", "hosted-cluster-config-operator")...) // they write what it waits for
	}
	if !slices.Contains(beforeAPIServer, p.name) {
		g.Needs(gateID("kube-apiserver"))
	}
	if !recorded {
		k.unlessExplained(g, f, needsOf(followed(p.name)...)...)
	}
}

// probesMTU reports whether a component is the network operator, waiting for a first node. Off the
// large clouds it measures the MTU there before it creates its operands.
func (k *cluster) probesMTU(p component) bool {
	return p.name == "cluster-network-operator" && p.rollout().Reason == "WaitingForOperands" &&
		slices.Contains([]string{"KubeVirt", "OpenStack", "Agent", "None"}, k.platform()) &&
		k.get(kinds.Deployment, "ovnkube-control-plane") == nil && !k.hasNodes()
}

var (
	degradedName = regexp.MustCompile(`([a-z0-9-]+) deployment has`)
	// An identity provider is called from the workers' network.
	throughWorkers = regexp.MustCompile(`(?i)konnectivity|dial |timeout|deadline`)
)

// availability is the rest of P5: what the control plane says of itself.
func (k *cluster) availability() {
	k.optional("release-info", k.hosted("ValidReleaseInfo"), nil)
	providers := k.hosted("ValidIDPConfiguration")
	if g := k.optional("identity-providers", providers, nil); throughWorkers.MatchString(providers.Message) {
		g.Needs(needsWorkers...)
	}

	r := k.available()
	g := k.gate("available", r.on)
	switch copied, degraded := read(k.hc, "Available"), k.hosted("Degraded"); {
	case r.False() && !r.Stale() && !strings.HasSuffix(r.Reason, "ComponentsNotAvailable"):
		k.since(g, r.Since).Unmet() // it repeats an earlier gate
	case !r.True() || r.Stale():
		k.judge(g, r, func() *analyzer.Fault {
			var faults []*analyzer.Fault
			for _, match := range degradedName.FindAllStringSubmatch(degraded.Message, -1) {
				faults = append(faults, k.restarted(match[1]))
			}
			return k.worst(faults...)
		})
	case copied.Exists() && !copied.True():
		g.Began(r.Since).Unmet(k.c.Fault("hypershift/waiting", k.hc, "The HostedCluster has not yet copied that its control plane is available", copied.Cite()))
	case copied.Exists() && copied.Stale():
		g.Unknown(stale(k.hc))
	case degraded.True() && len(k.list(kinds.Deployment))+len(k.list(componentKind)) == 0:
		// Available no longer looks at the components once it is true.
		k.Missing(k.lacksControlPlane())
		g.Began(degraded.Since).Unmet(k.fault(degraded))
	default:
		g.Pass(r.Since)
	}
}

// controlPlaneVersion ends P5: every component was rolled out at the release that the spec asks for.
func (k *cluster) controlPlaneVersion() {
	on := k.hcp
	if on == nil {
		on = k.hc
	}
	g, status := k.gate("control-plane-version", on), on.Get("status.controlPlaneVersion")
	handed := k.hcp.Get("spec.controlPlaneReleaseImage").Or(k.hcp.Get("spec.releaseImage"))
	target := k.hc.Get("spec.controlPlaneRelease.image").Or(k.hc.Get("spec.release.image")).Or(handed)
	latest := status.Get("history.0")
	var f *analyzer.Fault
	switch {
	case handed.Exists() && handed.String() != target.String():
		f = k.c.Fault("hypershift/release-pending", k.hcp, "The HostedControlPlane has not been given the requested release", handed.Cite(), target.Cite())
		if progressing := k.hc.Condition("Progressing"); progressing.True() {
			g.Began(progressing.Since)
		} else {
			g.Began(k.asked(k.hc))
		}
		g.Needs(gateID("release"), gateID("configuration"), gateID("reconciled"))
	case !status.Exists():
		g.Skip("This release does not report a version for its control plane.")
		return
	case k.hcp != nil && !k.hcp.Observed(status.Get("observedGeneration")):
		g.Unknown(stale(k.hcp))
		return
	default:
		if f = k.unreached(on, "The control plane", status, target); f == nil {
			g.Pass(latest.Get("completionTime").Time())
			return
		}
	}
	g.Began(latest.Get("startedTime").Time()).Unmet(f)
}
