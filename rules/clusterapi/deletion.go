package clusterapi

import (
	"strings"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

// Deletion returns the step at which the deletion of the machine stands.
func (m Machine) Deletion(c *analyzer.Context) *analyzer.Fault {
	step := Condition(m.Object, "Deleting")
	at := func(reason, oldType string) bool {
		if old := Condition(m.Object, oldType); !step.True() && old.False() {
			step = old
			return true
		}
		return step.Reason == reason
	}
	switch {
	case at("WaitingForPreDrainHook", "PreDrainDeleteHookSucceeded"), at("WaitingForPreTerminateHook", "PreTerminateDeleteHookSucceeded"):
		f := c.ConditionFault("clusterapi/deletion-hook", m.Object, step)
		for _, name := range m.Get("metadata.annotations").Keys() {
			if strings.Contains(name, ".delete.hook.machine.cluster.x-k8s.io") {
				f.Detail, f.Evidence = name, append(f.Evidence, m.Annotation(name).Cite())
			}
		}
		return f
	case at("DrainingNode", "DrainingSucceeded"):
		return c.Follow(c.ConditionFault("clusterapi/drain-blocked", m.Object, step), m.silentNode(c))
	case at("WaitingForVolumeDetach", "VolumeDetachSucceeded"):
		return c.Follow(c.ConditionFault("clusterapi/volume-attached", m.Object, step), m.silentNode(c))
	}
	own := c.Fault("clusterapi/deleting", m.Object, "", m.Get("metadata.deletionTimestamp").Cite())
	if own.State = "deleting"; step.True() {
		own.State, own.Evidence = step.Reason, []bundle.Citation{step.Cite()}
	}
	if m.Infrastructure.Deleted().IsZero() {
		return c.Follow(own, kubernetes.Warning(c, m.Object))
	}
	return c.Follow(own, provider(c, m.Infrastructure))
}

func (m Machine) silentNode(c *analyzer.Context) *analyzer.Fault {
	if m.Node.Condition("Ready").Status != "Unknown" {
		return nil
	}
	return kubernetes.Node(c, m.Node)
}
