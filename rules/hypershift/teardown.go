package hypershift

import (
	"cmp"
	"slices"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/clusterapi"
	"github.com/firstgate/firstgate/rules/internal/kinds"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

// teardown takes the place of every startup gate: a cluster that is being deleted keeps its last conditions, Available included.
func (k *cluster) teardown() {
	step := func(name string, on *bundle.Object) *analyzer.Gate {
		return k.Gate(gateID(name), cmp.Or(on, k.root)).Began(k.root.Deleted()).Began(on.Deleted())
	}
	k.Reached("teardown", "Deletion requested", k.root.Deleted())
	judged := map[*bundle.Object]bool{}
	for _, p := range k.pools {
		p.teardown()
		for _, m := range slices.Concat(p.machines, p.leaving) {
			judged[m.Object] = true
		}
	}
	for _, machine := range k.list(kinds.Machine) {
		if !judged[machine] {
			k.machineTeardown(clusterapi.Resolve(machine, k.guest))
		}
	}
	k.cloudResources(step("cloud-resources-deleted", k.hcp))
	if r := k.hosted("AWSDefaultSecurityGroupDeleted"); r.False() {
		step("security-group-deleted", r.on).Unmet(k.fault(r))
	} else if r.True() {
		step("security-group-deleted", r.on).Pass(r.Since)
	}
	gone := func(name string, objects ...*bundle.Object) {
		var faults []*analyzer.Fault
		for _, o := range objects {
			faults = append(faults, k.held(o))
		}
		if f := k.worst(faults...); f != nil {
			step(name, cmp.Or(objects...)).About(objects...).Unmet(f)
		} else {
			step(name, nil).Pass(time.Time{})
		}
	}
	capi := k.get(kinds.Cluster, k.spec("infraID").String())
	gone("control-plane-deleted", k.hcp, capi.Get("spec.infrastructureRef").Follow(), capi)
	gone("endpoints-deleted", slices.Concat(k.list(endpointServiceKind), k.list(privateLinkKind))...)
	if k.hc != nil {
		k.released(step("cluster-released", k.hc))
	}
}

func (p *pool) teardown() {
	for _, m := range slices.Concat(p.machines, p.leaving) {
		p.k.machineTeardown(m, p.Name)
	}
	g := p.k.Gate(gateID("pool-deleted"), p.Object, p.Name).About(p.workload).Began(p.k.root.Deleted()).Began(p.Deleted())
	g.Unmet(p.k.c.Follow(p.k.held(p.Object), p.k.held(p.workload)))
	if len(p.leaving) == 0 && !p.k.g.Complete(kinds.Machine, p.k.home) {
		p.k.Missing(p.k.lacksControlPlane())
	}
}

func (k *cluster) machineTeardown(m clusterapi.Machine, scope ...string) {
	k.Gate(gateID("machine-deleted"), m.Object, append(scope, m.Name)...).About(m.Infrastructure).
		Began(k.root.Deleted()).Began(m.Deleted()).Unmet(k.machineDeletion(m))
}

// machineDeletion prefers a controller that is gone or paused to the last thing that it wrote.
func (k *cluster) machineDeletion(m clusterapi.Machine) *analyzer.Fault {
	if m.Deleted().IsZero() {
		return k.worst(k.unserved(m.Object, k.home, capiManager), clusterapi.Paused(k.c, m.Object), k.held(m.Object))
	}
	holders := []*analyzer.Fault{k.unserved(m.Object, k.home, capiManager), clusterapi.Paused(k.c, m.Object)}
	step := m.Deletion(k.c)
	if m.Infrastructure.Deleted().IsZero() {
		return cmp.Or(k.explaining(append(holders, step, k.held(m.Object))...), step)
	}
	holders = append(holders, k.unserved(m.Infrastructure, k.home, capiProvider).Under(m.Object, "deleting"))
	held := k.held(m.Infrastructure).Under(m.Object, "deleting")
	if k.c.Weight(step) == analyzer.Wait && step.Object == m.Infrastructure {
		step = held // it says more than that a machine on its way out is not ready
	}
	return cmp.Or(k.explaining(append(holders, step, held)...), step)
}

func (k *cluster) cloudResources(g *analyzer.Gate) {
	r := k.hosted("CloudResourcesDestroyed")
	switch {
	case r.True():
		g.Pass(r.Since)
	case r.Reason == "CloudResourcesCleanupSkipped", r.Reason == "CloudResourcesDeletionTimedOut":
		g.Skip("The control plane has given up on them.")
		k.Note(k.c.ConditionFault("hypershift/resources-leak", r.on, r.Condition))
	case r.False() && k.hcp != nil:
		k.unlessExplained(g, k.held(k.hcp), gateID("machine-deleted:*"))
		g.Unmet(cmp.Or(k.explaining(k.held(k.hcp)), k.fault(r)))
	default:
		g.Skip("Their clean-up has not been asked for, or has not begun.")
	}
	// Without a working identity the operator strips the finalizers, and leaves what they guard.
	for _, name := range []string{"ValidAWSIdentityProvider", "ValidOIDCConfiguration"} {
		if r := read(k.hc, name); k.platform() == "AWS" && (r.False() || r.Reason == "AWSError") {
			k.Note(k.c.ConditionFault("hypershift/resources-leak", k.hc, r.Condition))
			break
		}
	}
}

// released is the last step, which is unmet for as long as the HostedCluster exists.
func (k *cluster) released(g *analyzer.Gate) {
	if grace := read(k.hc, "HostedClusterDestroyed"); grace.True() {
		g.Indefinite().Unmet(k.c.ConditionFault("hypershift/waiting", k.hc, grace.Condition))
		return
	}
	// Whatever is left in the namespace holds that, and so the cluster.
	var left []*analyzer.Fault
	for _, kind := range k.g.Kinds(k.home) {
		if kind == kinds.Event {
			continue
		}
		for _, o := range k.list(kind) {
			switch {
			case o.Deleted().IsZero():
			case kind == kinds.Pod && !o.Get("metadata.finalizers").Exists():
				left = append(left, kubernetes.Pod(k.c, o))
			default:
				left = append(left, k.held(o))
			}
		}
	}
	own := k.held(k.hc)
	g.Unmet(cmp.Or(k.explaining(own), k.c.Follow(own, k.worst(left...))))
}
