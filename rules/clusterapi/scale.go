package clusterapi

import (
	"cmp"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/capi"
	"github.com/firstgate/firstgate/rules/internal/kinds"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

// Scaling returns why a MachineDeployment or MachineSet does not create its machines, if it says.
func Scaling(c *analyzer.Context, o *bundle.Object) *analyzer.Fault {
	if o == nil {
		return nil
	}
	for _, set := range append(o.Owned(kinds.MachineSet), o) {
		// A set that a rollout has emptied keeps its last conditions.
		if replicas := set.Get("spec.replicas"); set != o && replicas.Exists() && replicas.Int() == 0 {
			continue
		}
		var f *analyzer.Fault
		if created := capi.Condition(set, "MachinesCreated"); created.False() {
			f = c.ConditionFault("clusterapi/scale-up-blocked", set, created)
		} else if scaling := capi.Condition(set, "ScalingUp"); scaling.True() && strings.Contains(scaling.Message, "blocked") {
			f = c.ConditionFault("clusterapi/scale-up-blocked", set, scaling)
		}
		if f = cmp.Or(f, kubernetes.Warning(c, set)); f != nil {
			return f.Under(o, "")
		}
	}
	return nil
}

// resumeLag is how long the condition Paused may outlive its pause.
const resumeLag = 2 * time.Minute

// Paused returns the pause that holds an object: its own annotation, its Cluster's spec, or else what its controller says.
func Paused(c *analyzer.Context, o *bundle.Object) *analyzer.Fault {
	// clusterctl pauses a cluster for as long as it takes to write it out.
	if o == nil || o.Layout() == "clusterctl-move" {
		return nil
	}
	if mark := o.Annotation("cluster.x-k8s.io/paused"); mark.Exists() {
		return c.Fault("clusterapi/paused", o, "", mark.Cite())
	}
	name := capi.ClusterName(o)
	if o.Kind == kinds.Cluster {
		name = o.Name
	}
	if cluster := o.Graph().Get(kinds.Cluster, o.Namespace, name); cluster.Get("spec.paused").Bool() {
		return c.Fault("clusterapi/paused", cluster, "", cluster.Get("spec.paused").Cite())
	} else if paused := capi.Condition(o, "Paused"); paused.True() && (cluster == nil || c.Now().Sub(paused.Since) > resumeLag && !capi.Stale(cluster) && c.Now().Sub(cluster.Edited()) > resumeLag) {
		return c.ConditionFault("clusterapi/paused", o, paused)
	}
	return nil
}
