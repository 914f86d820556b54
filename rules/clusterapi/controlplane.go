package clusterapi

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/controlplane"
	"github.com/firstgate/firstgate/rules/internal/capi"
	"github.com/firstgate/firstgate/rules/internal/kinds"
)

// planeScope holds the gates of the control plane's machines.
const planeScope = "control-plane"

func (k *cluster) inPlane(m Machine) bool {
	return m.Get("metadata.labels").Key(capi.ControlPlaneLabel).Exists() || k.planeOwns(m)
}

func (k *cluster) planeOwns(m Machine) bool {
	return slices.ContainsFunc(m.Get("metadata.ownerReferences").Items(), func(owner bundle.Field) bool {
		return strings.HasSuffix(owner.Get("kind").String(), "ControlPlane")
	})
}

func (k *cluster) joined() bool {
	return slices.ContainsFunc(k.machines, func(m Machine) bool { return m.Get("status.nodeRef.name").Exists() })
}

// starved reports that the cluster has workers, and that none of them has got its bootstrap data.
func (k *cluster) starved() bool {
	workers := k.in(asPool)
	for _, m := range k.machines {
		if !k.inPlane(m) {
			workers = append(workers, m.Object)
		}
	}
	return len(workers) > 0 && !slices.ContainsFunc(workers, func(o *bundle.Object) bool {
		return o.Get(specOf(o)+"bootstrap.dataSecretName").String() != "" || o.Get("status.nodeRef").Or(o.Get("status.nodeRefs")).Exists()
	})
}

// handover are the checks by which the Cluster learns that its control plane is initialized. Its machines go by the Cluster.
var handover = []string{"controlplane/contract:C4", "controlplane/contract:C5", "controlplane/contract:copy"}

// hosted control planes say that they are initialized before there is any API server.
func (k *cluster) hosted() bool {
	return k.object.Get("spec.controlPlaneRef.kind").String() == kinds.HostedControlPlane.Name
}

// initialized reports whether the API server has answered once. What came later outweighs a condition that was never updated.
func (k *cluster) initialized() bool {
	if k.joined() || capi.Condition(k.object, "RemoteConnectionProbe").True() || k.plane.Get("status.ready").Bool() {
		return true
	}
	if k.hosted() {
		return capi.Condition(k.plane, "Available").True() || (k.plane == nil && capi.Condition(k.object, "ControlPlaneAvailable", "ControlPlaneReady").True())
	}
	return capi.Initialized(k.object) || capi.Initialized(k.plane) || k.object.Get("status.controlPlaneReady").Bool() ||
		capi.Condition(k.plane, "Initialized", "Available").True() || capi.Condition(k.object, "ControlPlaneReady").True()
}

// controlPlane is G3 to G6, and the control plane's health from then on.
func (k *cluster) controlPlane() {
	own := &group{Object: k.plane, k: k, scope: planeScope, machines: slices.DeleteFunc(slices.Clone(k.machines), func(m Machine) bool { return !k.inPlane(m) })}
	named := k.plane != nil || k.object.Get("spec.controlPlaneRef").Exists()
	var contract []string
	if named {
		parties := controlplane.Parties{Cluster: k.object, Plane: k.plane, Joined: k.joined(), Starved: k.starved(), Pause: k.pause(k.plane), Stalled: k.controllers.down(k.object)}
		for _, m := range own.machines {
			if k.planeOwns(m) {
				parties.Machines = append(parties.Machines, m.Object)
			}
		}
		k.Check(func() { contract = controlplane.Check(k.c, k.Subject, parties) })
	}
	for _, m := range own.machines {
		k.Check(func() { k.machine(m, planeScope) })
	}
	switch {
	case k.object == nil && k.plane == nil:
	case k.object == nil && !k.plane.Deleted().IsZero():
		k.removal("control-plane-deleted", k.plane).Needs(gateID("machine-deleted"))
	default:
		k.initialization(own, contract)
		k.connection(contract)
		if named {
			k.planeHealth(own, contract)
			own.rollout()
		}
	}
}

// planeFault is what the control plane, or else the Cluster's mirror of it, says is wrong.
func (k *cluster) planeFault(mirror bundle.Condition) *analyzer.Fault {
	var own *analyzer.Fault
	if unmet(mirror) {
		own = unready(k.c, k.object, mirror)
	}
	if k.plane == nil {
		if parts := capi.Condition(k.object, "ControlPlaneMachinesReady"); unmet(parts) && !k.c.Explains(own) {
			own = unready(k.c, k.object, parts)
		}
		if own != nil && own.Rule() == "clusterapi/provider-waiting" {
			own.Summary = "The control plane of " + k.object.String() + " is not ready yet"
		}
		k.misnamed(own, k.object, "spec.controlPlaneRef")
		return k.controllers.behindAbsent(own, k.object, "spec.controlPlaneRef")
	}
	if k.hosted() {
		return k.c.Fault("clusterapi/provider-waiting", k.plane, "", capi.Condition(k.plane, "Available").Cite())
	}
	own = cmp.Or(own, k.c.Fault("clusterapi/provider-waiting", k.plane, "", k.plane.Cite()))
	f := k.descend(own, k.object, k.plane)
	if blocked := k.scaling(k.plane); k.c.Explains(blocked) && f.Severity < analyzer.Lasting {
		f = blocked.Under(k.object, "")
	}
	// Its conditions repeat those of its machines.
	f.Symptom = f.Symptom || (strings.Contains(f.Detail+f.State, "Machine") && !strings.Contains(f.State, "MachinesCreated") && f.Rule() == "clusterapi/provider-error")
	return f
}

// initialization is G5.
func (k *cluster) initialization(own *group, contract []string) {
	g, reported := k.gate("initialized", cmp.Or(k.plane, k.object)), capi.Condition(k.object, "ControlPlaneInitialized")
	if k.initialized() {
		var since time.Time
		if at := capi.Condition(k.plane, "Initialized"); reported.True() || at.True() {
			since = cmp.Or(at.Since, reported.Since)
		}
		g.Pass(since)
		return
	}
	f := k.planeFault(capi.Condition(k.object, "ControlPlaneAvailable", "ControlPlaneReady", "ControlPlaneInitialized"))
	switch {
	case f == nil && len(own.machines) == 0 && !k.root.Graph().Complete(kinds.Machine, k.namespace):
		g.Unknown(k.lacks("any report on the control plane"))
		return
	case len(own.machines) > 0 && !k.c.Explains(f):
		f = k.firstBoot(slices.MinFunc(own.machines, func(a, b Machine) int { return a.Created().Compare(b.Created()) }), reported)
	case f == nil:
		f = k.c.Fault("clusterapi/provider-waiting", k.object, k.object.String()+" has no control plane yet", k.object.Cite())
	case k.hosted() && k.plane != nil:
		g.Indefinite() // the HostedControlPlane is a subject of its own
	}
	if len(own.machines) == 0 && !k.root.Graph().Complete(kinds.Machine, k.namespace) && k.plane.Get("status.replicas").Int() > 0 {
		k.Missing(k.lacks("the control plane's Machines"))
	}
	k.settle(g, f, time.Time{}, contract...)
}

// firstBoot is the wait for the API server on a machine whose instance runs.
func (k *cluster) firstBoot(m Machine, reported bundle.Condition) *analyzer.Fault {
	if own := capi.Condition(k.plane, "Initialized", "Available"); own.Exists() {
		reported = own
	}
	f := k.c.Fault("clusterapi/not-initialized", m.Object, "", capi.Cite(reported)...)
	f.State = "has an instance"
	return k.c.Follow(f, k.bootLog(m)).Under(k.plane, "not initialized")
}

// connection is G6, which only new-style conditions show.
func (k *cluster) connection(contract []string) {
	probe := capi.Condition(k.object, "RemoteConnectionProbe")
	if !probe.Exists() {
		return
	}
	g := k.gate("connection", k.object).Needs(contract...).Needs(gateID("infrastructure"), gateID("instance:"+planeScope))
	if probe.True() {
		g.Pass(probe.Since)
		return
	}
	if !k.initialized() {
		g.Unmet()
		return
	}
	g.Began(probe.Since).Unmet(k.c.ConditionFault("clusterapi/connection-down", k.object, probe))
}

// planeHealth reads the conditions, since the Cluster's flag is latched.
func (k *cluster) planeHealth(own *group, contract []string) {
	mirror := capi.Condition(k.object, "ControlPlaneAvailable", "ControlPlaneReady")
	g := k.gate("control-plane", cmp.Or(k.plane, k.object)).Began(own.lastMove())
	var down, reported bool
	for _, condition := range capi.Current(k.plane) {
		if slices.Contains([]string{"Available", "Ready", "EtcdClusterHealthy", "ControlPlaneComponentsHealthy"}, condition.Type) {
			down, reported = down || !condition.True(), true
		}
	}
	switch ready := k.plane.Get("status.ready"); {
	case k.plane == nil:
		down = unmet(mirror) || (len(own.machines) == 0 && unmet(capi.Condition(k.object, "ControlPlaneMachinesReady")))
	case troubled(k.c, k.plane), own.short(), !reported && !ready.Bool() && (ready.Exists() || unmet(mirror)):
		down = true
	}
	if !down && k.initialized() {
		g.Pass(cmp.Or(capi.Condition(k.plane, "Available", "Ready").Since, mirror.Since))
		return
	}
	f := k.planeFault(mirror)
	if f != nil && f.Severity == analyzer.Wait && f.Detail == "" && own.short() {
		f = own.shortfall()
	}
	if k.hosted() && k.plane != nil {
		g.Indefinite()
	}
	if k.plane == nil {
		g.Began(capi.LastChange(k.object))
	}
	if f == nil {
		g.Unknown(k.lacks("any report on the control plane"))
		return
	}
	own.unseen(g, f).Needs(own.needs()...)
	k.settle(g, f, time.Time{}, append(contract, gateID("connection"), gateID("infrastructure"))...)
}
