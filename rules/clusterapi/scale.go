package clusterapi

import (
	"cmp"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/kinds"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

// Scaling returns why a MachineDeployment or MachineSet does not create its machines, if it says.
func Scaling(c *analyzer.Context, o *bundle.Object) *analyzer.Fault {
	if o == nil {
		return nil
	}
	for _, set := range append(o.Owned(kinds.MachineSet), o) {
		var f *analyzer.Fault
		if created := Condition(set, "MachinesCreated"); created.False() {
			f = c.ConditionFault("clusterapi/scale-up-blocked", set, created)
		} else if scaling := Condition(set, "ScalingUp"); scaling.True() && strings.Contains(scaling.Message, "blocked") {
			f = c.ConditionFault("clusterapi/scale-up-blocked", set, scaling)
		}
		if f = cmp.Or(f, kubernetes.Warning(c, set)); f != nil {
			return f.Under(o, "")
		}
	}
	return nil
}

// Paused returns the pause that holds an object: its own annotation, or its Cluster's spec.
func Paused(c *analyzer.Context, o *bundle.Object) *analyzer.Fault {
	if o == nil {
		return nil
	}
	if mark := o.Annotation("cluster.x-k8s.io/paused"); mark.Exists() {
		return c.Fault("clusterapi/paused", o, "", mark.Cite())
	}
	if cluster := o.Graph().Get(kinds.Cluster, o.Namespace, o.Get("spec.clusterName").String()); cluster.Get("spec.paused").Bool() {
		return c.Fault("clusterapi/paused", cluster, "", cluster.Get("spec.paused").Cite())
	}
	return nil
}
