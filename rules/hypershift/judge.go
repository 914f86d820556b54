package hypershift

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/kinds"
)

func gateID(name string) string { return "hypershift/" + name }

// reading is a condition with the object that it was read from.
type reading struct {
	bundle.Condition
	on *bundle.Object
}

func read(o *bundle.Object, name string) reading { return reading{o.Condition(name), o} }

// placeholder reports whether the HostedCluster only says that the control plane has no such condition.
func (r reading) placeholder() bool {
	return r.Status == "Unknown" && (strings.Contains(r.Message, "control plane is not found") || strings.Contains(r.Message, "not found in the HCP"))
}

// hosted reads a condition of the control plane, or else the HostedCluster's copy, which always looks fresh.
func (k *cluster) hosted(name string) reading {
	if r := read(k.hcp, name); r.Exists() {
		return r
	}
	if r := read(k.hc, name); r.Exists() && !r.placeholder() {
		return r
	}
	return reading{on: cmp.Or(k.hcp, k.root)}
}

// silent reports whether the control plane is known to have written no status yet.
func (k *cluster) silent() bool {
	if k.hcp != nil {
		return len(k.hcp.Conditions()) == 0
	}
	return len(k.hc.Conditions()) == 0 || read(k.hc, "InfrastructureReady").placeholder()
}

// established reports whether the control plane has been available, so that an unmet gate is a regression.
func (k *cluster) established() bool {
	return k.hc.Annotation(prefix+"HasBeenAvailable").Bool() || k.hosted("Available").True() || k.installed()
}

// writers names the controller that serves a gate, where that is not the control-plane operator.
var writers = map[string]string{
	"intake": hypershiftOperator, "configuration": hypershiftOperator, "release": hypershiftOperator, "oidc": hypershiftOperator,
	"proxy": hypershiftOperator, "credentials": hypershiftOperator, "reconciled": hypershiftOperator, "operator": hypershiftOperator,
	"control-plane-created": hypershiftOperator, "capi-cluster": hypershiftOperator, "endpoint-service": hypershiftOperator,
	"external-etcd": hypershiftOperator, "kubeconfig": hypershiftOperator, "config-operator": "hosted-cluster-config-operator",
}

// gate adds a gate of the control plane. By the time the guest reported its first version, all of them had been met.
func (k *cluster) gate(name string, on *bundle.Object, scope ...string) *analyzer.Gate {
	g := k.Gate(gateID(name), cmp.Or(on, k.root), scope...).HeldBy(k.pause)
	if writer := cmp.Or(writers[name], controlPlaneOperator); writer == hypershiftOperator {
		g.About(k.hc)
	} else {
		g.ServedBy(writer, bundle.Mention{Kind: kinds.HostedControlPlane.Name, Namespace: k.home, Name: k.root.Name})
	}
	if history := k.history(); len(history) > 0 && history[len(history)-1].Get("version").String() != "" {
		g.MetBy(history[len(history)-1].Get("startedTime").Time())
	}
	return g
}

// fault reports a condition that is not healthy, by the catalogue or else as a wait.
func (k *cluster) fault(r reading) *analyzer.Fault {
	if !r.Exists() {
		return nil
	}
	return cmp.Or(k.c.Unhealthy(r.on, r.Condition), k.c.ConditionFault("hypershift/waiting", r.on, r.Condition))
}

// judge settles a gate by a condition that must be true. deeper, if set, looks for the cause below it.
func (k *cluster) judge(g *analyzer.Gate, r reading, deeper func() *analyzer.Fault) {
	switch {
	case !r.Exists() && k.silent():
		g.Unmet()
	case !r.Exists() && k.hosted("Available").True():
		g.Pass(time.Time{})
	case !r.Exists():
		g.Unknown(k.lacksControlPlane())
	case r.Stale():
		g.Unknown(stale(r.on))
	case r.True():
		g.Pass(r.Since)
	default:
		f := k.fault(r)
		if deeper != nil {
			f = k.c.Follow(f, deeper())
		}
		k.since(g, r.Since).Unmet(f)
	}
}

// optional adds a gate for a condition that only some versions and settings have, and that is unknown where it does not apply.
func (k *cluster) optional(name string, r reading, deeper func() *analyzer.Fault) *analyzer.Gate {
	g := k.gate(name, r.on)
	switch {
	case r.True():
		g.Pass(r.Since) // several keep the generation at which they turned true
	case r.False():
		k.judge(g, r, deeper)
	default:
		g.Skip(cmp.Or(r.Message, "It is not reported for this cluster."))
	}
	return g
}

// since starts patience at a regression. In a first start a flap restarts nothing.
func (k *cluster) since(g *analyzer.Gate, regressed time.Time) *analyzer.Gate {
	if k.established() {
		g.Began(regressed)
	}
	return g
}

// unlessExplained adds needs that account for a wait or a symptom, but not for an error of the gate's own.
func (k *cluster) unlessExplained(g *analyzer.Gate, f *analyzer.Fault, needs ...string) {
	if !k.c.Explains(f) {
		g.Needs(needs...)
	}
}

// explaining returns the first fault that is an error of its own. Any may be nil.
func (k *cluster) explaining(faults ...*analyzer.Fault) *analyzer.Fault {
	if i := slices.IndexFunc(faults, k.c.Explains); i >= 0 {
		return faults[i]
	}
	return nil
}

// worst is explaining, or else the first fault.
func (k *cluster) worst(faults ...*analyzer.Fault) *analyzer.Fault {
	return cmp.Or(k.explaining(faults...), cmp.Or(faults...))
}

// asked is when an object's spec last changed. Where the bundle does not say, the wait may have only just begun.
func (k *cluster) asked(o *bundle.Object) time.Time {
	return cmp.Or(o.Edited(), k.c.Bundle().CapturedAt())
}
